#include "src/process/parent_watch.h"

#include "src/liveness/ticker.h"
#include "src/os/os.h"
#include "src/os/programs.h"

#include <stdlib.h>

#define LOOK_INTERVAL (250 * DC_MS)

struct dc_parent_watch {
    long long parent;
    dc_time grace;
    long long pid;
    dc_ticker *ticker;
    _Atomic dc_time orphaned_at;
};

static dc_time tick(void *context)
{
    dc_parent_watch *watch = context;
    if (watch->orphaned_at == 0 && dc_parent_pid() != watch->parent) {
        watch->orphaned_at = dc_monotonic();
    }
    if (watch->orphaned_at != 0 && dc_monotonic() - watch->orphaned_at >= watch->grace) {
        dc_programs_kill(0);
        dc_exit_now(1);
    }
    return LOOK_INTERVAL;
}

dc_parent_watch *dc_parent_watch_start(long long parent, dc_time grace)
{
    dc_parent_watch *watch = dc_alloc(1, sizeof *watch);
    *watch = (dc_parent_watch){.parent = parent, .grace = grace, .pid = dc_pid()};
    watch->ticker = dc_ticker_start((dc_ticker_setup){0, tick, NULL, watch});
    if (watch->ticker == NULL) {
        free(watch);
        return NULL;
    }
    return watch;
}

bool dc_parent_watch_is_orphaned(dc_parent_watch *watch)
{
    return watch->orphaned_at != 0 && watch->pid == dc_pid();
}

void dc_parent_watch_stop(dc_parent_watch *watch)
{
    /* A forked child has no thread. */
    if (watch->pid == dc_pid()) {
        dc_ticker_stop(watch->ticker);
        free(watch);
    }
}
