#include "src/process/parent_watch.h"

#include "src/os/os.h"
#include "src/os/programs.h"

#include <stdlib.h>

#define LOOK_INTERVAL (250 * DC_MS)

struct dc_parent_watch {
    long long parent;
    dc_time grace;
    long long pid;
    dc_thread *thread;

    dc_monitor *monitor; /* guards the rest */
    dc_time orphaned_at;
    bool quit;
};

static void watch_parent(void *argument)
{
    dc_parent_watch *watch = argument;
    dc_monitor_lock(watch->monitor);
    while (!watch->quit) {
        if (watch->orphaned_at == 0 && dc_parent_pid() != watch->parent) {
            watch->orphaned_at = dc_monotonic();
        }
        if (watch->orphaned_at != 0 && dc_monotonic() - watch->orphaned_at >= watch->grace) {
            dc_programs_kill(0);
            dc_exit_now(1);
        }
        dc_monitor_wait(watch->monitor, LOOK_INTERVAL);
    }
    dc_monitor_unlock(watch->monitor);
}

dc_parent_watch *dc_parent_watch_start(long long parent, dc_time grace)
{
    dc_parent_watch *watch = dc_alloc(1, sizeof *watch);
    *watch =
        (dc_parent_watch){.parent = parent, .grace = grace, .pid = dc_pid(), .monitor = dc_monitor_new()};
    watch->thread = dc_thread_start(watch_parent, watch);
    if (watch->thread == NULL) {
        dc_monitor_free(watch->monitor);
        free(watch);
        return NULL;
    }
    return watch;
}

bool dc_parent_watch_is_orphaned(dc_parent_watch *watch)
{
    /* A forked child has no thread, and may have inherited the mutex locked. */
    if (watch->pid != dc_pid()) {
        return false;
    }
    dc_monitor_lock(watch->monitor);
    bool cut = watch->orphaned_at != 0;
    dc_monitor_unlock(watch->monitor);
    return cut;
}

void dc_parent_watch_stop(dc_parent_watch *watch)
{
    if (watch->pid != dc_pid()) {
        return;
    }
    dc_monitor_lock(watch->monitor);
    watch->quit = true;
    dc_monitor_notify(watch->monitor);
    dc_monitor_unlock(watch->monitor);
    dc_thread_join(watch->thread);
    dc_monitor_free(watch->monitor);
    free(watch);
}
