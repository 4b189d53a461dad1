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

/* Where the hooks without a schedule stand. */
typedef struct {
    const dc_lane *next; /* the only one that may start; NULL for none */
    dc_time free_at;     /* when those under way count as slow, and no longer hold it up */
} dc_round;

dc_round dc_round_of(const dc_scheduler *scheduler);
/* Hooks read the time of the last finish as that of their last run, so it must not move between them. */
bool dc_round_is_over(const dc_scheduler *scheduler, dc_time now);

static inline bool dc_lane_has_room(const dc_lane *lane)
{
    /* With items this quick the table sets the pace, and more processes would only get in each other's way.
     */
    bool is_quick = lane->item_time > 0 && lane->item_time < DC_MS / 10;
    return lane->running < (is_quick ? 1 : lane->plan.concurrency) &&
           lane->hung < (lane->plan.is_queue ? DC_MOST_HUNG : 1);
}

#endif
