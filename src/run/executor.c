#include "src/run/executor.h"

/* Signals and lost locks are noticed between waits. */
#define LONGEST_WAIT (50 * DC_MS)

static bool all_lanes_are_over(const dc_scheduler *scheduler)
{
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        if (!dc_lane_is_over(scheduler, scheduler->lanes[i])) {
            return false;
        }
    }
    return true;
}

/* A run that has lost its lock must not claim to have completed. */
static dc_status finish(dc_session *session)
{
    dc_status status = session->registered ? dc_owner_confirm(&session->owner, session->db) : DC_OK;
    if (status == DC_OK) {
        session->host->finish(session->host);
    }
    return status;
}

dc_status dc_execute(const dc_executor *executor)
{
    dc_scheduler *scheduler = executor->scheduler;
    dc_status status = DC_OK;
    long long room = 0;
    while (status == DC_OK &&
           !(scheduler->finished && (executor->ends_at_finish || all_lanes_are_over(scheduler))) &&
           (status = executor->check(executor->context, &room)) == DC_OK) {
        dc_step step = dc_scheduler_next(scheduler, dc_monotonic(), room);
        if (step.kind == DC_STEP_END) {
            break;
        }
        if (step.kind == DC_STEP_TURN) {
            status = executor->start_turn(executor->context, &step);
        } else if (step.kind == DC_STEP_LIST_QUEUES) {
            executor->list_queues(executor->context);
        } else if (step.kind == DC_STEP_WAIT) {
            status = executor->wait(executor->context, DC_MIN(step.time - dc_monotonic(), LONGEST_WAIT));
        } else {
            status = finish(executor->session);
        }
    }
    return status == DC_OK && scheduler->cut_short ? DC_TIME_UP : status;
}
