#include "tether.h"

#include "os.h"

#include <stdlib.h>

#define LOOK_INTERVAL (250 * DC_MS)

struct dc_tether {
    long long parent;
    dc_time grace;
    long long pid;
    dc_thread *thread;

    dc_monitor *monitor; /* guards the rest */
    dc_time cut_at;
    bool quit;
};

static void watch_parent(void *argument)
{
    dc_tether *tether = argument;
    dc_monitor_lock(tether->monitor);
    while (!tether->quit) {
        if (tether->cut_at == 0 && dc_parent_pid() != tether->parent) {
            tether->cut_at = dc_monotonic();
        }
        if (tether->cut_at != 0 && dc_monotonic() - tether->cut_at >= tether->grace) {
            dc_exit_now(1);
        }
        dc_monitor_wait(tether->monitor, LOOK_INTERVAL);
    }
    dc_monitor_unlock(tether->monitor);
}

dc_tether *dc_tether_start(long long parent, dc_time grace)
{
    dc_tether *tether = dc_alloc(1, sizeof *tether);
    *tether = (dc_tether){.parent = parent, .grace = grace, .pid = dc_pid(), .monitor = dc_monitor_new()};
    tether->thread = dc_thread_start(watch_parent, tether);
    if (tether->thread == NULL) {
        dc_monitor_free(tether->monitor);
        free(tether);
        return NULL;
    }
    return tether;
}

bool dc_tether_is_cut(dc_tether *tether)
{
    /* A forked child has no thread, and may have inherited the mutex locked. */
    if (tether->pid != dc_pid()) {
        return false;
    }
    dc_monitor_lock(tether->monitor);
    bool cut = tether->cut_at != 0;
    dc_monitor_unlock(tether->monitor);
    return cut;
}

void dc_tether_stop(dc_tether *tether)
{
    if (tether->pid != dc_pid()) {
        return;
    }
    dc_monitor_lock(tether->monitor);
    tether->quit = true;
    dc_monitor_notify(tether->monitor);
    dc_monitor_unlock(tether->monitor);
    dc_thread_join(tether->thread);
    dc_monitor_free(tether->monitor);
    free(tether);
}
