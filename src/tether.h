/* Ties a worker process to the process that started it, so that a killed supervisor leaves no orphans. */
#ifndef DRUCRON_TETHER_H
#define DRUCRON_TETHER_H

#include "base.h"

typedef struct dc_tether dc_tether;

/* Once parent is no longer the parent, the process has grace to end by itself. NULL without a thread. */
dc_tether *dc_tether_start(long long parent, dc_time grace);
bool dc_tether_is_cut(dc_tether *tether);
void dc_tether_stop(dc_tether *tether);

#endif
