/* The hooks without a schedule: one at a time and in order, as core runs them. */
#include "src/run/policy.h"

/* Due times are whole seconds, but each has been carried over to this clock by itself. */
#define SAME_TIME (DC_SECOND / 2)
/* How long a slow hook holds up the finish. */
#define FINISH_PATIENCE (60 * DC_SECOND)

/* When the hook started that is under way, here or under another supervisor; else 0. */
static dc_time running_since(const dc_lane *hook)
{
    return hook->running > 0 ? hook->given_at : hook->elsewhere_since;
}

/* 0 if none is under way. */
static dc_time latest_start(const dc_scheduler *scheduler)
{
    dc_time latest = 0;
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        const dc_lane *lane = scheduler->lanes[i];
        if (lane->plan.in_round && running_since(lane) != 0) {
            latest = latest == 0 ? running_since(lane) : DC_MAX(latest, running_since(lane));
        }
    }
    return latest;
}

/* A hook that fails before it starts stays due, and must not keep its place ahead of the others. */
static dc_time place_of(const dc_lane *hook)
{
    return hook->failed_to_start ? DC_MAX(hook->plan.due_at, hook->ready_at + DC_SECOND) : hook->plan.due_at;
}

/* The rest of one round goes before the start of the next. */
static bool goes_before(const dc_lane *one, const dc_lane *other)
{
    dc_time lead = place_of(other) - place_of(one);
    return lead > SAME_TIME || (lead >= -SAME_TIME && one->plan.position < other->plan.position);
}

dc_round dc_round_of(const dc_scheduler *scheduler)
{
    dc_time started = latest_start(scheduler);
    dc_round round = {.free_at = started == 0 ? 0 : started + scheduler->settings->slow_after};
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        const dc_lane *lane = scheduler->lanes[i];
        bool waits =
            lane->plan.in_round && !lane->plan.retired && lane->hung == 0 && running_since(lane) == 0;
        if (waits && (round.next == NULL || goes_before(lane, round.next))) {
            round.next = lane;
        }
    }
    return round;
}

bool dc_round_is_over(const dc_scheduler *scheduler, dc_time now)
{
    dc_time started = latest_start(scheduler);
    if (started != 0 && now - started < FINISH_PATIENCE) {
        return false;
    }
    /* Where rounds follow each other without a break, the order starts again. */
    const dc_lane *next = dc_round_of(scheduler).next;
    return next == NULL || next->plan.due_at > now || next->failed_to_start ||
           next->plan.position < scheduler->round_reached;
}

bool dc_round_goes_on(const dc_scheduler *scheduler, dc_time now)
{
    dc_round round = dc_round_of(scheduler);
    return round.next != NULL && round.next->plan.position >= scheduler->round_reached &&
           DC_MAX(round.free_at, DC_MAX(round.next->ready_at, round.next->plan.due_at)) <= now;
}

bool dc_scheduler_needs_hooks_elsewhere(const dc_scheduler *scheduler, dc_time now)
{
    bool needs = false;
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        const dc_lane *lane = scheduler->lanes[i];
        needs |= lane->plan.in_round && lane->running + lane->hung == 0 &&
                 (lane->plan.due_at <= now || lane->elsewhere_since != 0);
    }
    return needs;
}
