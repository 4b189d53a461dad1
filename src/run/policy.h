/* The scheduler's two policies, for scheduler.c alone. */
#ifndef DRUCRON_POLICY_H
#define DRUCRON_POLICY_H

#include "src/run/scheduler.h"

dc_step dc_one_run_next(dc_scheduler *scheduler, dc_time now, long long room);
void dc_one_run_report(dc_scheduler *scheduler, const dc_step *turn, const dc_turn_result *result, dc_time now);

dc_step dc_resident_next(dc_scheduler *scheduler, dc_time now, long long room);
void dc_resident_report(dc_scheduler *scheduler, const dc_step *turn, const dc_turn_result *result, dc_time now);

static inline bool dc_lane_has_room(const dc_lane *lane)
{
    return lane->running < lane->plan.concurrency && lane->hung < (lane->plan.is_queue ? DC_MOST_HUNG : 1);
}

#endif
