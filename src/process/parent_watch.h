/* Ties a worker process to the process that started it, so that a killed supervisor leaves no orphans. */
#ifndef DRUCRON_PARENT_WATCH_H
#define DRUCRON_PARENT_WATCH_H

#include "src/base.h"

typedef struct dc_parent_watch dc_parent_watch;

/* Once parent is no longer the parent, the process has grace to end by itself. NULL without a thread. */
dc_parent_watch *dc_parent_watch_start(long long parent, dc_time grace);
bool dc_parent_watch_is_orphaned(dc_parent_watch *watch);
void dc_parent_watch_stop(dc_parent_watch *watch);

#endif
