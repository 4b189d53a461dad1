/* A scheduler that stays: jobs run as they come due and as items arrive, the longest-waiting first.
 *
 * It only has to be about right, since each turn asks again under its job's lock. */
#include "src/run/policy.h"

/* How long a queue keeps a process as a rule, and when the process may soon be needed elsewhere. */
#define LONG_SLICE (5 * DC_SECOND)
#define SHORT_SLICE DC_SECOND
/* Booting many processes would take a core. So a turn is this much longer for each that the queue has, up to
 * a limit, which also keeps them from ending together. */
#define SLICE_PER_PEER (250 * DC_MS)
#define CROWD_SLICE (60 * DC_SECOND)
/* How long a queue rests where core would leave it until the next run. */
#define REST (60 * DC_SECOND)
/* An item that has died twice waits this long, so that one bad moment does not set it aside. */
#define SUSPECT_REST (10 * DC_SECOND)
/* Stands for more items than there are processes. */
#define PLENTY 1000000
/* The first failures in a row that make an outage, and the most to which that grows. */
#define OUTAGE_STREAK 10
#define LONGEST_STREAK 1280
/* An outage this soon after the last one points to bad items, so twice as many are tried before the next. */
#define OUTAGE_MEMORY (600 * DC_SECOND)
#define FIRST_PROBE_AFTER (5 * DC_SECOND)
#define PROBE_INTERVAL (15 * DC_SECOND)

bool dc_lane_is_watched(const dc_lane *lane)
{
    return lane->plan.is_queue && !lane->plan.retired && (!lane->plan.scheduled || lane->started);
}

void dc_lane_see(dc_lane *lane, long long count, long long newest, bool exact, dc_time now)
{
    dc_sight *sight = &lane->sight;
    bool is_news = count != sight->count || newest != sight->newest || now >= sight->stale_until;
    sight->count = count;
    sight->newest = newest;
    if (is_news) {
        sight->waiting = exact ? count : DC_MAX(count, sight->waiting);
    }
}

static bool wants_trial(const dc_lane *lane, dc_time now)
{
    return lane->trials.waiting > 0 && now >= lane->trials.ready_at && dc_lane_is_watched(lane);
}

void dc_scheduler_replan(dc_scheduler *scheduler, dc_time now)
{
    scheduler->replanned_at = now;
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        scheduler->lanes[i]->held_until = 0;
    }
}

/* When the lane can have a turn, as things stand. */
static dc_time ready_time(const dc_lane *lane, const dc_round *round)
{
    bool is_alone = lane->running == 0;
    if (lane->plan.retired || !dc_lane_has_room(lane) || (lane->plan.in_round && lane != round->next)) {
        return DC_FOREVER;
    }
    dc_time ready_at = DC_MAX(lane->ready_at, lane->plan.in_round ? round->free_at : lane->held_until);
    if (!dc_lane_is_watched(lane)) {
        return is_alone ? DC_MAX(ready_at, lane->plan.due_at) : DC_FOREVER;
    }
    if (lane->sight.waiting > 0 && (is_alone || !lane->outage.on)) {
        return ready_at;
    }
    return lane->trials.waiting > 0 ? DC_MAX(ready_at, lane->trials.ready_at) : DC_FOREVER;
}

static dc_time usual_slice(const dc_lane *lane)
{
    return DC_MIN(LONG_SLICE + lane->running * SLICE_PER_PEER, CROWD_SLICE);
}

/* Whether hooks have every process that is not stuck in a slow item. */
static bool hooks_crowd_out_queues(const dc_scheduler *scheduler, dc_time now)
{
    bool hook_runs = false;
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        const dc_lane *lane = scheduler->lanes[i];
        if (lane->running > 0 && lane->plan.is_queue &&
            now - lane->given_at < usual_slice(lane) + scheduler->settings->slow_after) {
            return false;
        }
        hook_runs |= lane->running > 0 && !lane->plan.is_queue;
    }
    return hook_runs;
}

static dc_turn_orders orders_for(dc_lane *lane, dc_time slice, dc_time now)
{
    dc_outage *outage = &lane->outage;
    dc_turn_orders orders = {.slice = slice, .suspect_rest = SUSPECT_REST, .suspension = REST};
    if (lane->plan.scheduled) {
        orders.slice = DC_MIN(slice, lane->plan.budget - lane->spent);
    }
    /* Trials and plain turns alternate, so that neither starves the other. */
    lane->trials.was_last = wants_trial(lane, now) && (!lane->trials.was_last || lane->sight.waiting == 0);
    if (lane->trials.was_last) {
        orders.kind = DC_TURN_TRIAL;
        /* One at a time. */
        lane->trials.ready_at = now + SHORT_SLICE;
        return orders;
    }
    lane->sight.waiting -= lane->sight.waiting > 0;
    if (outage->on) {
        orders.kind = outage->probes++ % 2 == 0 ? DC_TURN_PROBE_TAIL : DC_TURN_PROBE_HEAD;
        return orders;
    }
    outage->limit =
        outage->ended_at != 0 && now - outage->ended_at < OUTAGE_MEMORY ? outage->limit : OUTAGE_STREAK;
    orders.streak_limit = DC_MAX(outage->limit - outage->streak, 1);
    return orders;
}

dc_step dc_resident_next(dc_scheduler *scheduler, dc_time now, long long room)
{
    if (now >= scheduler->finish_at && dc_round_is_over(scheduler, now)) {
        scheduler->finish_at = DC_FOREVER;
        scheduler->round_reached = 0;
        return (dc_step){.kind = DC_STEP_FINISH};
    }
    dc_round round = dc_round_of(scheduler);
    bool uses_spare = room <= 0 && scheduler->has_spare && hooks_crowd_out_queues(scheduler, now);
    dc_lane *next = NULL;
    long long ready = 0;
    long long unserved = 0;
    dc_time wake_at = scheduler->finish_at > now ? scheduler->finish_at : DC_FOREVER;
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        dc_lane *lane = scheduler->lanes[i];
        dc_time ready_at = ready_time(lane, &round);
        if (ready_at > now) {
            wake_at = DC_MIN(wake_at, ready_at);
        } else if (lane->plan.is_queue || !uses_spare) {
            ready++;
            unserved += lane->running == 0;
            next = next == NULL || lane->given_at < next->given_at ? lane : next;
        }
    }
    if (next == NULL || (room <= 0 && !uses_spare)) {
        return (dc_step){.kind = DC_STEP_WAIT, .time = wake_at};
    }
    if (now >= next->marks_until) {
        dc_id_map_erase_value(&next->marks, DC_MARK_IDLE);
    }
    /* One process comes back soon, for whatever turns up meanwhile. All do while a job has none. */
    bool has_brief_turn = scheduler->brief_turn_at != 0 && now - scheduler->brief_turn_at < SHORT_SLICE;
    bool is_brief = room <= ready && (!has_brief_turn || unserved > (next->running == 0));
    scheduler->brief_turn_at = is_brief ? now : scheduler->brief_turn_at;
    dc_time slice = is_brief ? SHORT_SLICE : usual_slice(next);
    return (dc_step){.kind = DC_STEP_TURN,
                     .lane = next,
                     .orders = orders_for(next, slice, now),
                     .shares = next->plan.in_round};
}

/* A span that doubles with each setback. */
static dc_time growing(dc_time first, int setbacks, dc_time most)
{
    return setbacks == 0 ? 0 : DC_MIN(first << DC_MIN(setbacks - 1, 20), most);
}

/* Returns how long the queue waits for its next probe, or 0 outside an outage. */
static dc_time follow_outage(dc_outage *outage, const dc_turn_result *result, dc_time now)
{
    outage->streak = result->streak + (result->counts.succeeded > 0 ? 0 : outage->streak);
    if (outage->on && result->counts.succeeded > 0) {
        *outage = (dc_outage){.limit = DC_MIN(2 * outage->limit, LONGEST_STREAK), .ended_at = now};
    }
    if (!outage->on && outage->streak >= DC_MAX(outage->limit, OUTAGE_STREAK)) {
        outage->on = true;
        return FIRST_PROBE_AFTER;
    }
    return outage->on && result->counts.failed > 0 ? PROBE_INTERVAL : 0;
}

static dc_time pause_after(const dc_lane *lane, const dc_step *turn, const dc_turn_result *result)
{
    switch (result->stop) {
    case DC_STOP_SUSPENDED:
        return lane->setbacks > 0 ? DC_SECOND : 0;
    case DC_STOP_ERROR:
        /* A backlog has its rest in the database, where it can be ended. */
        return lane->plan.is_queue && result->delay <= 0
                   ? growing(4 * DC_SECOND, DC_MAX(lane->setbacks, 1), REST)
                   : 0;
    case DC_STOP_DIED:
        /* A death in an item gets that item out of the way, so those behind it need not wait long. */
        return turn->orders.kind == DC_TURN_TRIAL ? 0
               : result->in_item                  ? growing(50 * DC_MS, lane->setbacks, 2 * DC_SECOND)
                                 : growing(DC_SECOND, lane->setbacks - (lane->setbacks > 0), REST);
    case DC_STOP_LOCKED:
        /* It may run elsewhere for hours, and each look costs a boot. */
        return growing(DC_SECOND, lane->plan.apart ? lane->setbacks : 1, REST);
    case DC_STOP_PAUSED:
    case DC_STOP_NOT_DUE:
        return DC_SECOND;
    default:
        return 0;
    }
}

/* A rate and a suspension are kept in the database, so asking again too soon only costs a turn. */
static void note_hold(const dc_scheduler *scheduler, const dc_step *turn, const dc_turn_result *result,
                      dc_time now)
{
    bool is_held = result->stop == DC_STOP_THROTTLED || result->stop == DC_STOP_SUSPENDED;
    if (is_held && turn->time >= scheduler->replanned_at) {
        turn->lane->held_until = now + (result->delay < 0 ? REST : result->delay);
    }
}

static void note_items(dc_lane *lane, const dc_turn_result *result, dc_time now)
{
    if (result->counts.passed_over > 0) {
        lane->marks_until = now + REST;
    }
    if (result->stop != DC_STOP_EMPTY) {
        lane->sight.waiting = DC_MAX(lane->sight.waiting, result->stop == DC_STOP_BUDGET ? PLENTY : 1);
        return;
    }
    /* What is still in sight cannot be claimed: it is passed over, or another consumer's. */
    lane->sight.waiting = 0;
    dc_time most = result->delay > 0 ? DC_MIN(result->delay, REST) : REST;
    lane->sight.stale_until = now + (result->stuck ? growing(DC_SECOND, lane->setbacks, most)
                                                   : growing(DC_SECOND / 8, lane->setbacks, 4 * DC_SECOND));
}

void dc_resident_report(dc_scheduler *scheduler, const dc_step *turn, const dc_turn_result *result,
                        dc_time now)
{
    dc_lane *lane = turn->lane;
    bool died = result->stop == DC_STOP_DIED;
    scheduler->brief_turn_at = turn->time == scheduler->brief_turn_at ? 0 : scheduler->brief_turn_at;
    /* The item that a process dies in is counted as failed. */
    long long progress = died ? result->counts.succeeded : dc_counts_moved(&result->counts);
    if (turn->orders.kind == DC_TURN_TRIAL) {
        lane->trials.setbacks = died ? lane->trials.setbacks + 1 : 0;
        lane->trials.ready_at = now + growing(50 * DC_MS, lane->trials.setbacks, 5 * DC_SECOND);
    } else {
        bool was_idle = result->stop == DC_STOP_EMPTY && !result->stuck && lane->sight.count == 0;
        bool fruitful = lane->plan.is_queue ? progress > 0 || was_idle : result->started && !died;
        lane->setbacks = fruitful ? 0 : lane->setbacks + 1;
    }
    dc_time pause = pause_after(lane, turn, result);
    if (lane->plan.is_queue) {
        note_hold(scheduler, turn, result, now);
        note_items(lane, result, now);
        dc_time until_probe = follow_outage(&lane->outage, result, now);
        pause = DC_MAX(pause, until_probe);
    }
    lane->ready_at = DC_MAX(lane->ready_at, now + pause);

    bool has_more = lane->plan.is_queue && (result->stop != DC_STOP_EMPTY || lane->trials.waiting > 0) &&
                    result->stop != DC_STOP_SUSPENDED && lane->spent < lane->plan.budget;
    if (!lane->plan.scheduled || !has_more) {
        lane->started = false;
        lane->spent = 0;
    }
    lane->failed_to_start = !result->started && (died || result->stop == DC_STOP_ERROR);
    if (lane->plan.in_round && result->started) {
        scheduler->round_reached = lane->plan.position + 1;
        scheduler->finish_at = now;
    }
}
