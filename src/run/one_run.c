/* One run: hooks, queues within their budgets, the finish, and last whatever has ended a process. */
#include "src/run/policy.h"

/* Under a time limit, the longest that one queue keeps the others waiting. */
#define SHARED_SLICE DC_SECOND
/* Time enough to start one item. */
#define LEAST_SLICE (10 * DC_MS)
/* A trial works the items ahead of its suspect for no longer than this. */
#define TRIAL_SLICE DC_SECOND
/* A queue that suspends again and again without a delay is not revisited at once for ever. */
#define PROMPT_REVISITS 5
#define LEAST_DELAY DC_SECOND
/* Deaths in a row that name no item, or give it no fair try, and so would go on for ever. */
#define MOST_SETBACKS 2

/* Lower goes first. Each rank of suspects has two: its plain turns, then its trials. */
enum { STAGE_EARLY_TRIAL, STAGE_OWED, STAGE_HOOKS, STAGE_QUEUES, STAGE_LAST };

/* A turn that a lane would like. */
typedef struct {
    dc_lane *lane;
    dc_turn_kind kind;
    size_t stage;
    dc_time ready_at;
} wish;

/* The wishes on one side of the finish. */
typedef struct {
    wish best;             /* of those that can be granted now; without a lane for none */
    dc_time wake_at;       /* when the next of the others can */
    size_t queues;         /* that wish for a plain turn */
    dc_time round_free_at; /* as in dc_round */
} wishes;

static bool wants_plain_turn(const dc_scheduler *scheduler, const dc_lane *lane)
{
    /* Hooks and earlier queues add items, which core works in the same run. */
    bool drained =
        lane->drained_at != 0 && lane->drained_at >= DC_MAX(scheduler->hooks_ended_at, lane->fed_at);
    bool full = lane->plan.item_limit > 0 && lane->succeeded >= lane->plan.item_limit;
    return !lane->closed && !drained && !full && (!lane->plan.is_queue || lane->spent < lane->plan.budget);
}

static bool wants_trial(const dc_lane *lane)
{
    return !lane->closed && lane->trials.waiting > 0 && lane->trials.spent < lane->plan.budget &&
           lane->trials.setbacks < MOST_SETBACKS &&
           (lane->plan.item_limit == 0 || lane->succeeded < lane->plan.item_limit);
}

bool dc_lane_is_over(const dc_scheduler *scheduler, const dc_lane *lane)
{
    return lane->running == 0 && !wants_plain_turn(scheduler, lane) && !wants_trial(lane);
}

/* Whether the run has given no turn to the job, or to its suspects. */
static bool is_left_out(const dc_lane *lane)
{
    return (lane->first_given_at == 0 && !lane->closed) || (wants_trial(lane) && lane->trials.spent == 0);
}

bool dc_lane_is_owed(const dc_scheduler *scheduler, const dc_lane *lane)
{
    /* Nobody joins the waiting list until all who are on it have had a turn. */
    bool others_wait = false;
    for (size_t i = 0; i < scheduler->lane_count && !lane->plan.owed; i++) {
        others_wait |= scheduler->lanes[i]->plan.owed && scheduler->lanes[i]->first_given_at == 0;
    }
    return scheduler->cut_short && is_left_out(lane) && !others_wait &&
           !(lane->plan.owed && lane->first_given_at != 0);
}

static size_t stage_of(const dc_lane *lane, dc_turn_kind kind)
{
    bool is_first = lane->first_given_at == 0;
    if (kind == DC_TURN_TRIAL) {
        return lane->plan.trial_first && is_first ? STAGE_EARLY_TRIAL
                                                  : STAGE_LAST + 2 * lane->plan.suspect_rank + 1;
    }
    if (lane->plan.owed && is_first) {
        return STAGE_OWED;
    }
    return lane->plan.suspect_rank > 0 ? STAGE_LAST + 2 * lane->plan.suspect_rank
           : lane->plan.is_queue       ? STAGE_QUEUES
                                       : STAGE_HOOKS;
}

bool dc_suspects_wait(const dc_scheduler *scheduler, const dc_lane *besides)
{
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        const dc_lane *lane = scheduler->lanes[i];
        if (wants_trial(lane) ||
            (lane != besides && lane->plan.suspect_rank > 0 && lane->first_given_at == 0)) {
            return true;
        }
    }
    return false;
}

/* When the time limit ends a wish. Backlogs leave a quarter to the suspects, or would starve them. */
static dc_time deadline_of(const dc_scheduler *scheduler, const wish *wish)
{
    if (scheduler->time_limit == 0) {
        return DC_FOREVER;
    }
    bool yields =
        wish->lane->plan.is_queue && wish->kind == DC_TURN_PLAIN && dc_suspects_wait(scheduler, wish->lane);
    return scheduler->started_at + scheduler->time_limit - (yields ? scheduler->time_limit / 4 : 0);
}

static void weigh(dc_scheduler *scheduler, wishes *all, wish wish, dc_time now)
{
    const dc_lane *lane = wish.lane;
    if (DC_MAX(now, wish.ready_at) >= deadline_of(scheduler, &wish) && scheduler->has_given) {
        scheduler->cut_short = true;
        return;
    }
    all->queues += lane->plan.is_queue && wish.kind == DC_TURN_PLAIN;
    /* A turn that has gone on for a while shows that there is enough work to share. */
    bool shares = wish.kind == DC_TURN_PLAIN && lane->plan.item_limit == 0 && lane->item_time > 0;
    if (lane->running > 0 && !shares) {
        return;
    }
    if (!dc_lane_has_room(lane)) {
        return;
    }
    dc_time ready_at = lane->plan.in_round ? DC_MAX(wish.ready_at, all->round_free_at) : wish.ready_at;
    if (ready_at > now) {
        all->wake_at = DC_MIN(all->wake_at, ready_at);
        return;
    }
    const dc_lane *best = all->best.lane;
    if (best == NULL || wish.stage < all->best.stage ||
        (wish.stage == all->best.stage &&
         DC_MAX(lane->given_at, lane->ready_at) < DC_MAX(best->given_at, best->ready_at))) {
        all->best = wish;
    }
}

static wishes gather(dc_scheduler *scheduler, dc_time now)
{
    wishes all = {.wake_at = DC_FOREVER, .round_free_at = dc_round_of(scheduler).free_at};
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        dc_lane *lane = scheduler->lanes[i];
        for (dc_turn_kind kind = DC_TURN_PLAIN; kind <= DC_TURN_TRIAL; kind++) {
            bool wants = kind == DC_TURN_PLAIN ? wants_plain_turn(scheduler, lane) : wants_trial(lane);
            size_t stage = stage_of(lane, kind);
            if (wants && (stage >= STAGE_LAST) == scheduler->finished) {
                weigh(scheduler, &all, (wish){lane, kind, stage, lane->ready_at}, now);
            }
        }
    }
    return all;
}

static dc_step grant(dc_scheduler *scheduler, const wishes *all, dc_time now)
{
    const wish *wish = &all->best;
    dc_lane *lane = wish->lane;
    dc_time slice = wish->kind == DC_TURN_TRIAL ? TRIAL_SLICE : lane->plan.budget - lane->spent;
    if (scheduler->time_limit > 0) {
        dc_time share = (deadline_of(scheduler, wish) - now) / (dc_time)DC_MAX(all->queues, 1);
        share = DC_MIN(share, DC_MIN(SHARED_SLICE, scheduler->time_limit / 4));
        slice = DC_MIN(slice, DC_MAX(share, LEAST_SLICE));
    }
    scheduler->has_given = true;
    long long item_limit = lane->plan.item_limit;
    return (dc_step){.kind = DC_STEP_TURN,
                     .lane = lane,
                     .shares = wish->kind == DC_TURN_PLAIN && lane->plan.suspect_rank == 0,
                     .orders = {.kind = wish->kind,
                                .slice = slice,
                                .item_limit = item_limit > 0 ? item_limit - lane->succeeded : 0,
                                .suspect_rest = now - scheduler->started_at,
                                .run_began_at = scheduler->started_at}};
}

/* Queues that used up the run's time have had their budget, which completes a run. Hooks that were left
 * out do not, unless the run has caught up with the one before. */
static bool is_complete(const dc_scheduler *scheduler)
{
    bool hook_left = false;
    bool any_owed = false;
    bool owed_left = false;
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        const dc_lane *lane = scheduler->lanes[i];
        bool left = lane->first_given_at == 0 && !lane->closed && lane->plan.suspect_rank == 0;
        hook_left |= left && !lane->plan.is_queue;
        any_owed |= lane->plan.owed;
        owed_left |= left && lane->plan.owed;
    }
    return !hook_left || (any_owed && !owed_left);
}

dc_step dc_one_run_next(dc_scheduler *scheduler, dc_time now, long long room)
{
    wishes all = gather(scheduler, now);
    if (all.best.lane != NULL && room > 0) {
        return grant(scheduler, &all, now);
    }
    bool busy = all.best.lane != NULL || all.wake_at < DC_FOREVER;
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        busy |= scheduler->lanes[i]->running > 0;
    }
    if (busy) {
        return (dc_step){.kind = DC_STEP_WAIT, .time = all.wake_at};
    }
    if (scheduler->finished || !is_complete(scheduler)) {
        return (dc_step){.kind = DC_STEP_END};
    }
    scheduler->finished = scheduler->has_queues;
    return (dc_step){.kind = scheduler->has_queues ? DC_STEP_FINISH : DC_STEP_LIST_QUEUES};
}

static bool revisit_after_suspension(const dc_scheduler *scheduler, dc_lane *lane,
                                     const dc_turn_result *result, dc_time now)
{
    const dc_settings *settings = scheduler->settings;
    dc_time delay = result->delay;
    if (delay < 0 || delay >= settings->suspend_max_wait) {
        return false;
    }
    if (dc_counts_moved(&result->counts) > 0 || lane->setbacks == 0) {
        lane->idle_since = now;
        lane->setbacks = 0;
    }
    lane->ready_at = now + (++lane->setbacks > PROMPT_REVISITS ? DC_MAX(delay, LEAST_DELAY) : delay);
    return lane->ready_at - lane->idle_since <= settings->suspend_max_wait &&
           lane->ready_at - scheduler->started_at < settings->suspend_deadline;
}

/* Whether the queue may have more turns. */
static bool goes_on(const dc_scheduler *scheduler, const dc_step *turn, const dc_turn_result *result,
                    dc_time now)
{
    dc_lane *lane = turn->lane;
    bool is_trial = turn->orders.kind == DC_TURN_TRIAL;
    switch (result->stop) {
    case DC_STOP_EMPTY:
        lane->drained_at = turn->time;
        return true;
    case DC_STOP_DIED:
        if (is_trial) {
            lane->trials.setbacks = result->fair ? 0 : lane->trials.setbacks + 1;
            return true;
        }
        lane->drained_at = 0;
        lane->setbacks = result->in_item || dc_counts_moved(&result->counts) > 0 ? 0 : lane->setbacks + 1;
        return lane->setbacks < MOST_SETBACKS;
    case DC_STOP_BUDGET:
    case DC_STOP_EXHAUSTED:
        lane->drained_at = is_trial ? lane->drained_at : 0;
        return true;
    case DC_STOP_SUSPENDED:
        return revisit_after_suspension(scheduler, lane, result, now);
    case DC_STOP_THROTTLED:
        /* Its budget is then the time for which the run stays for it. */
        lane->ready_at = now + result->delay;
        return lane->ready_at - lane->first_given_at < lane->plan.budget;
    default:
        return false;
    }
}

void dc_one_run_report(dc_scheduler *scheduler, const dc_step *turn, const dc_turn_result *result,
                       dc_time now)
{
    dc_lane *lane = turn->lane;
    if (!lane->plan.is_queue) {
        lane->closed = true;
        scheduler->hooks_ended_at = scheduler->finished ? scheduler->hooks_ended_at : now;
        return;
    }
    lane->ready_at = DC_MAX(lane->ready_at, now);
    if (dc_counts_moved(&result->counts) > 0 && !scheduler->finished) {
        for (size_t i = scheduler->lane_count - 1; scheduler->lanes[i] != lane; i--) {
            dc_lane *later = scheduler->lanes[i];
            /* After a suspension, core has the queue go last. */
            later->fed_at = lane->idle_since == 0 || later->plan.follows_all ? now : later->fed_at;
        }
    }
    if (result->stop == DC_STOP_LOCKED && lane->running > 0) {
        /* Other machines have the other slots. */
        lane->plan.concurrency = lane->running;
    } else if (!goes_on(scheduler, turn, result, now)) {
        lane->closed = true;
    }
}
