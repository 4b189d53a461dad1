/* The scheduler's two policies, for scheduler.c alone. */
#ifndef DRUCRON_POLICY_H
#define DRUCRON_POLICY_H

#include "src/run/scheduler.h"

dc_step dc_one_run_next(dc_scheduler *scheduler, dc_time now, long long room);
void dc_one_run_report(dc_scheduler *scheduler, const dc_step *turn, const dc_turn_result *result,
                       dc_time now);

dc_step dc_resident_next(dc_scheduler *scheduler, dc_time now, long long room);
void dc_resident_report(dc_scheduler *scheduler, const dc_step *turn, const dc_turn_result *result,
                        dc_time now);

static inline bool dc_lane_has_room(const dc_lane *lane)
{
    /* With items this quick the table sets the pace, and more processes would only get in each other's way.
     */
    bool is_quick = lane->item_time > 0 && lane->item_time < DC_MS / 10;
    return lane->running < (is_quick ? 1 : lane->plan.concurrency) &&
           lane->hung < (lane->plan.is_queue ? DC_MOST_HUNG : 1);
}

#endif
