/* The loop of one run: asks the scheduler for each step, and has an executor carry it out. */
#ifndef DRUCRON_EXECUTOR_H
#define DRUCRON_EXECUTOR_H

#include "src/liveness/session.h"
#include "src/run/scheduler.h"

typedef struct {
    dc_scheduler *scheduler;
    dc_session *session;
    bool ends_at_finish; /* what goes last is left to others */

    void *context;
    /* Before each step: whether to go on, and how many turns may start. */
    dc_status (*check)(void *context, long long *room);
    /* Reports to the scheduler, now or during a later wait. */
    dc_status (*start_turn)(void *context, const dc_step *turn);
    /* Needed unless the scheduler has the queues from the start. */
    void (*list_queues)(void *context);
    /* For at most so long. */
    dc_status (*wait)(void *context, dc_time span);
} dc_executor;

/* DC_OK when the run completed; otherwise why it did not. */
dc_status dc_execute(const dc_executor *executor);

#endif
