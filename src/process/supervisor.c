#include "src/process/supervisor.h"

#include <stdlib.h>

#define COUNT_LIFETIME (250 * DC_MS) /* of the database's connections */
#define REPORT_INTERVAL (100 * DC_MS)
/* An exit that takes longer is shown to operators. */
#define SLOW_EXIT DC_SECOND
/* A turn that has lasted this long shows how quick its items are. */
#define SAMPLE_TIME (50 * DC_MS)
/* By then, the process of a slow item has given back the items behind it. */
#define GIVEN_BACK_AFTER (1500 * DC_MS)
#define LONGEST_START_PAUSE (10 * DC_SECOND)
#define LONGEST_PAUSE_OF_A_SITE (60 * DC_SECOND)
/* These last about 25 s, in which a cache server can restart. */
#define MOST_FAILED_STARTS 9

dc_lane *dc_supervisor_add(dc_supervisor *self, const dc_planned_job *job)
{
    dc_planned_job *own = dc_alloc(1, sizeof *own);
    *own = *job;
    return dc_scheduler_add(&self->scheduler, own, job->plan);
}

void dc_supervisor_remove(dc_supervisor *self, size_t index)
{
    dc_planned_job *job = self->scheduler.lanes[index]->job;
    free(job->job.error);
    free(job);
    dc_scheduler_remove(&self->scheduler, index);
}

void dc_supervisor_free(dc_supervisor *self)
{
    while (self->scheduler.lane_count > 0) {
        dc_supervisor_remove(self, self->scheduler.lane_count - 1);
    }
    dc_scheduler_free(&self->scheduler);
    dc_glance_forget(&self->glance);
}

dc_lane *dc_supervisor_find(const dc_supervisor *self, const char *job, size_t *from)
{
    const dc_scheduler *scheduler = &self->scheduler;
    for (size_t tried = 0; tried < scheduler->lane_count; tried++) {
        size_t index = (*from + tried) % scheduler->lane_count;
        if (strcmp(((dc_planned_job *)scheduler->lanes[index]->job)->job.id, job) == 0) {
            *from = index;
            return scheduler->lanes[index];
        }
    }
    return NULL;
}

dc_time dc_supervisor_time_of(long long unix_time)
{
    return dc_monotonic() + DC_MIN(unix_time, DC_FOREVER / DC_SECOND / 2) * DC_SECOND - dc_wall_clock();
}

void dc_supervisor_note_failed_start(dc_supervisor *self, const dc_child *child)
{
    char how[DC_ERROR_SIZE] = "";
    if (child != NULL) {
        dc_pool_describe_end(child, how, sizeof how);
    }
    if (self->pool->error[0] != '\0') {
        dc_format(self->error, sizeof self->error, "No job process could be started. %s", self->pool->error);
    } else {
        dc_format(self->error, sizeof self->error, "A job process %s before it had booted", how);
    }
    /* Processes that fail together count once. */
    dc_time now = dc_monotonic();
    if (now >= self->start_at) {
        dc_time longest = self->is_one_of_many ? LONGEST_PAUSE_OF_A_SITE : LONGEST_START_PAUSE;
        self->start_at = now + DC_MIN((100 * DC_MS) << DC_MIN(self->failed_starts, 10), longest);
        self->failed_starts++;
        self->overseer->notice(self->overseer, self->error);
    }
}

bool dc_supervisor_gives_up(const dc_supervisor *self)
{
    return self->failed_starts >= (self->scheduler.resident ? MOST_FAILED_STARTS : MOST_FAILED_STARTS / 3);
}

static bool waits(const dc_supervisor *self, const dc_child *child)
{
    return child->supervisor == self && child->is_free && !child->sheet->dismissed;
}

static void dismiss(const dc_child *child)
{
    child->sheet->dismissed = true;
    dc_sheet_wake(child->sheet);
}

void dc_supervisor_dismiss_waiting(dc_supervisor *self)
{
    for (size_t i = 0; i < self->pool->count; i++) {
        if (waits(self, self->pool->children[i])) {
            dismiss(self->pool->children[i]);
        }
    }
}

static void order_turn(dc_child *child, const dc_step *step)
{
    dc_sheet *sheet = child->sheet;
    child->step = *step;
    child->is_free = child->hung = false;
    memcpy(sheet->job, ((dc_planned_job *)step->lane->job)->job.id, DC_JOB_SIZE);
    sheet->orders = step->orders;
    sheet->may_stay = step->shares;
    sheet->began = sheet->answered = false;
    sheet->progress = (dc_turn_progress){0};
    sheet->due_at = 0;
    sheet->error[0] = '\0';
    dc_sheet_set_marks(sheet, &step->lane->marks);
}

dc_child *dc_supervisor_start(dc_supervisor *self, dc_task task, const dc_step *step)
{
    for (size_t i = 0; i < self->pool->count && task == DC_TASK_TURN && step->shares; i++) {
        dc_child *child = self->pool->children[i];
        if (waits(self, child)) {
            order_turn(child, step);
            dc_sheet_wake(child->sheet);
            return child;
        }
    }
    dc_child *child = dc_pool_add(self->pool);
    if (child == NULL) {
        dc_supervisor_note_failed_start(self, NULL);
        if (task == DC_TASK_TURN) {
            dc_scheduler_take_back(step);
        }
        return NULL;
    }
    dc_sheet *sheet = child->sheet;
    child->supervisor = self;
    child->step.time = dc_monotonic();
    sheet->task = task;
    sheet->end_by = dc_monotonic() + DC_BOOT_LIMIT;
    sheet->memory_cap = self->memory_cap;
    sheet->memory_limit = self->memory_limit;
    if (task == DC_TASK_TURN) {
        order_turn(child, step);
    }
    self->overseer->write_orders(self->overseer, sheet);
    dc_pool_start(self->pool, child);
    return child;
}

long long dc_supervisor_workers(dc_supervisor *self)
{
    dc_pool *pool = self->pool;
    const dc_connection_plan *plan = &pool->connections;
    bool counts = !pool->has_no_database && dc_monotonic() >= plan->noted_at + COUNT_LIFETIME;
    if (counts) {
        dc_pool_note_connections(pool, dc_connections_of(self->session.host, self->session.db));
    }
    /* A count from while processes were booting is a guess, and the notice is given only once. */
    bool is_known = counts || (pool->has_no_database && plan->noted_at != 0);
    if (is_known && plan->workers <= dc_pool_booted(pool) && plan->workers < self->workers &&
        pool->told_of_limit != plan->limit) {
        char text[DC_ERROR_SIZE];
        dc_format(
            text, sizeof text,
            "The database allows %lld connections, and a third are left to the website. That has room for "
            "%lld of the %lld workers, beside %lld other connections.",
            plan->limit, plan->workers, self->workers, plan->others);
        self->overseer->notice(self->overseer, text);
        pool->told_of_limit = plan->limit;
    }
    return DC_MIN(dc_pool_most(pool), self->workers);
}

long long dc_supervisor_most_sites(const dc_supervisor *self)
{
    return DC_MIN(2 * self->workers - 1, dc_pool_most(self->pool)) + 1;
}

size_t dc_supervisor_children(const dc_supervisor *self)
{
    size_t count = 0;
    for (size_t i = 0; i < self->pool->count; i++) {
        count += self->pool->children[i]->supervisor == self;
    }
    return count;
}

static bool has_waited_for_other_sites(const dc_supervisor *self, dc_time now)
{
    double sites = 0;
    for (size_t i = 0; i < self->pool->count; i++) {
        const dc_child *child = self->pool->children[i];
        if (child->supervisor == self || now - child->born_at < DC_SITE_PATIENCE) {
            return false;
        }
        sites += child->hung ? 0 : 1.0 / (double)dc_supervisor_children(child->supervisor);
    }
    return sites + 0.5 < (double)dc_supervisor_most_sites(self);
}

long long dc_supervisor_room(dc_supervisor *self)
{
    dc_time now = dc_monotonic();
    long long turns = 0;
    long long slow = 0;
    bool has_waiting = false;
    for (size_t i = 0; i < self->pool->count; i++) {
        const dc_child *child = self->pool->children[i];
        bool counts = (child->sheet->task == DC_TASK_TURN || self->is_one_of_many) && !child->hung &&
                      !waits(self, child);
        turns += counts;
        has_waiting |= waits(self, child);
        /* Not the age of its call: a process can hang before, between and after those. */
        dc_time standing = now - child->step.time - child->sheet->progress.result.took;
        slow += counts && standing > self->session.settings.slow_after;
    }
    /* Slow jobs never use up the last process of a supervisor that stays. */
    bool adds_one = self->scheduler.resident && (slow == turns || has_waited_for_other_sites(self, now));
    /* A site keeps its place, also where there are more processes than room. Or they would stall. */
    adds_one |= self->is_one_of_many && has_waiting && dc_supervisor_children(self) == 1;
    /* The first always starts, so an idle supervisor has nothing to ask. */
    long long workers = turns > 0 && turns < self->workers ? dc_supervisor_workers(self) : self->workers;
    return now < self->start_at ? 0 : DC_MAX(workers - turns, adds_one);
}

static void report(dc_supervisor *self, const dc_child *child, const dc_turn_result *result, char *error)
{
    const dc_sheet *sheet = child->sheet;
    dc_job turn = {.started = result->started,
                   .is_queue = dc_is_queue_id(sheet->job),
                   .native = !sheet->portable,
                   .error = error};
    memcpy(turn.id, sheet->job, DC_JOB_SIZE);
    dc_job_add_turn(&turn, DC_TURN_PLAIN, result);
    self->overseer->report(self->overseer, sheet->pid, &turn, child->is_free);
}

/* Adds a turn to its job's results, and tells of it. */
static void record(dc_supervisor *self, const dc_child *child, dc_job *job, const dc_turn_result *result,
                   char *error)
{
    dc_job_add_result(job, child->step.orders.kind, result, child->sheet->portable, error);
    report(self, child, result, error[0] != '\0' ? error : NULL);
}

void dc_supervisor_read_death(const dc_settings *settings, const dc_child *child, dc_turn_result *result,
                              char error[DC_ERROR_SIZE])
{
    const dc_sheet *sheet = child->sheet;
    char how[DC_ERROR_SIZE];
    dc_pool_describe_end(child, how, sizeof how);
    dc_format(error, DC_ERROR_SIZE, "Process %lld %s", (long long)sheet->pid, how);
    result->stop = DC_STOP_DIED;
    result->took += dc_sheet_call_age(child->sheet, dc_monotonic());
    result->counts.failed += result->in_item;
    if (child->ending.exit_status == DC_EXIT_OVER_LIMIT) {
        dc_describe_overrun(error, sheet->job, dc_limit_outside_calls(settings, sheet->progress.time_limit),
                            true);
        /* It has failed, and pauses like any failed item. */
        result->stop = result->in_item ? DC_STOP_BUDGET : DC_STOP_ERROR;
    }
}

static void end_turn(dc_supervisor *self, dc_child *child)
{
    dc_sheet *sheet = child->sheet;
    dc_lane *lane = child->step.lane;
    child->is_free = true;
    if (!sheet->began) {
        dc_scheduler_take_back(&child->step);
        self->saw_refusal |= sheet->declined;
        if (!sheet->declined && !sheet->dismissed && !dc_stop_signalled()) {
            dc_supervisor_note_failed_start(self, child);
        }
        return;
    }
    self->failed_starts = 0;
    self->has_had_turn = true;
    dc_turn_result result = sheet->progress.result;
    char error[DC_ERROR_SIZE];
    dc_format(error, sizeof error, "%.*s", DC_ERROR_SIZE - 1, sheet->error);
    if (sheet->answered) {
        dc_sheet_get_marks(sheet, &lane->marks);
    } else {
        dc_supervisor_read_death(&self->session.settings, child, &result, error);
        self->saw_death = true;
    }
    /* Another supervisor has had the hook, and one survey tells how far that has got in the round. */
    bool is_behind = self->scheduler.resident && lane->plan.in_round && result.stop == DC_STOP_NOT_DUE;
    self->saw_refusal |= result.stop == DC_STOP_INTERRUPTED || is_behind;
    if (is_behind) {
        dismiss(child);
    }
    if (lane->plan.scheduled && (sheet->due_at != 0 || result.started)) {
        /* If it did not say, the next survey does. */
        lane->plan.due_at = sheet->due_at != 0 ? dc_supervisor_time_of(sheet->due_at) : DC_FOREVER;
        self->saw_death |= sheet->due_at == 0;
    }
    if (child->hung) {
        dc_scheduler_unhang(&child->step);
        lane->ready_at = DC_MAX(lane->ready_at, dc_monotonic());
    } else {
        dc_scheduler_report(&self->scheduler, &child->step, &result, dc_monotonic());
    }
    record(self, child, lane->job, &result, error);
}

/* Its turns are done, so only operators need to know. */
static void note_overdue_exit(dc_supervisor *self, const dc_child *child)
{
    char error[DC_ERROR_SIZE];
    dc_format(error, sizeof error, "Process %lld did not exit after its turn, and was ended",
              (long long)child->sheet->pid);
    dc_lane *lane = dc_supervisor_find(self, child->sheet->job, &(size_t){0});
    if (lane != NULL) {
        record(self, child, lane->job, &(dc_turn_result){.stop = DC_STOP_DIED}, error);
    }
}

static void note_item_time(const dc_child *child, dc_time now)
{
    const dc_turn_result *so_far = &child->sheet->progress.result;
    dc_time took = so_far->took + dc_sheet_call_age(child->sheet, now);
    if (took > SAMPLE_TIME) {
        child->step.lane->item_time =
            DC_MAX(took / (dc_counts_moved(&so_far->counts) + so_far->counts.requeued + 1), 1);
    }
}

/* A queue that another process has found empty may have items again. */
static void note_slow_call(dc_child *child, dc_time now)
{
    dc_time age = dc_sheet_call_age(child->sheet, now);
    if (age > GIVEN_BACK_AFTER && child->slow_call != now - age) {
        child->slow_call = now - age;
        child->step.lane->drained_at = 0;
    }
}

void dc_supervisor_keep_deadline(const dc_supervisor *self, dc_child *child, dc_time now)
{
    const dc_sheet *sheet = child->sheet;
    if (!child->ended && !child->overdue &&
        dc_deadline_has_passed(&child->deadline, sheet, self->session.db)) {
        child->overdue = true;
    }
    if (child->overdue) {
        dc_pool_kill(child);
    }
    dc_time left_at = sheet->left_at;
    bool lingers = !child->ended && left_at != 0 && (child->overdue || now - left_at > SLOW_EXIT);
    bool is_shown = sheet->task == DC_TASK_TURN || (child->is_own && sheet->job[0] != '\0');
    if (lingers && child->stand_in == NULL && is_shown) {
        child->stand_in = dc_stand_in_open(&self->session, sheet);
    } else if (child->ended && child->stand_in != NULL) {
        dc_stand_in_close(child->stand_in, child->overdue);
        child->stand_in = NULL;
    }
}

static void follow_turn(dc_supervisor *self, dc_child *child, dc_time now)
{
    note_item_time(child, now);
    note_slow_call(child, now);
    dc_time patience = child->step.orders.apart ? 0 : self->session.settings.lock_timeout;
    if (child->ended || child->sheet->waits) {
        end_turn(self, child);
    } else if (!child->hung && dc_sheet_call_age(child->sheet, now) > patience) {
        child->hung = true;
        dc_scheduler_hang(&self->scheduler, &child->step, now);
    } else if (!self->scheduler.resident && child->sheet->began &&
               now - child->reported_at >= REPORT_INTERVAL) {
        child->reported_at = now;
        dc_turn_result so_far = child->sheet->progress.result;
        report(self, child, &so_far, NULL);
    }
}

void dc_supervisor_listen(dc_pool *pool, dc_time span)
{
    dc_pool_listen(pool, pool->count > 0 ? DC_MIN(span, REPORT_INTERVAL) : span);
    dc_time now = dc_monotonic();
    for (size_t i = pool->count; i-- > 0;) {
        dc_child *child = pool->children[i];
        const dc_sheet *sheet = child->sheet;
        dc_supervisor *self = child->supervisor;
        self->is_stirred = true;
        dc_supervisor_keep_deadline(self, child, now);
        if (sheet->task != DC_TASK_TURN) {
            continue;
        }
        if (!child->is_free) {
            follow_turn(self, child, now);
        }
        if (child->ended && child->overdue && sheet->answered) {
            note_overdue_exit(self, child);
        }
        if (child->ended) {
            /* It may have died between two turns, or after its last. */
            bool is_in_run = sheet->end_by == DC_FOREVER;
            self->saw_death |= is_in_run || (child->overdue && sheet->answered);
            dc_pool_remove(pool, child);
        }
    }
}

void dc_supervisor_wind_up(dc_pool *pool, bool dismisses)
{
    dc_time dismissed_at = 0;
    while (pool->count > 0) {
        dc_host *host = pool->children[0]->supervisor->session.host;
        dismisses |= dc_stop_signalled() || host->wants_stop(host);
        dismissed_at = dismissed_at == 0 && dismisses ? dc_monotonic() : dismissed_at;
        for (size_t i = pool->count; i-- > 0 && dismissed_at != 0;) {
            dc_child *child = pool->children[i];
            dismiss(child);
            bool is_survey = child->sheet->task == DC_TASK_SURVEY && child->sheet->answered;
            if (is_survey || (dc_stop_signalled_twice() && dc_monotonic() - dismissed_at > DC_NOTICE_TIME)) {
                dc_pool_kill(child);
            }
            if (child->ended && child->sheet->task != DC_TASK_TURN) {
                dc_pool_remove(pool, child);
            }
        }
        for (size_t i = 0; i < pool->count; i++) {
            dc_supervisor_dismiss_waiting(pool->children[i]->supervisor);
        }
        dc_supervisor_listen(pool, pool->count > 0 ? REPORT_INTERVAL : 0);
    }
}
