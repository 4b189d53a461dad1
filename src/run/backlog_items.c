#include "src/run/backlog_items.h"

#include "src/run/call.h"
#include "src/run/failures.h"
#include "src/run/pace.h"

#include <stdlib.h>

#define FIRST_REST (60 * DC_SECOND)
/* Of the items that fail in a call beside others that succeed, more than these point to the service. */
#define MOST_BAD_ITEMS 10
/* What an item that is set aside is said to wait, in seconds. */
#define ASIDE_WAIT 86400

enum { KEY = DC_RECORD_KEY, ATTEMPTS, STATE, DUE, UNTIL_DUE, AGE };

static bool is_resident(const dc_job *job)
{
    return job->drain.orders.run_began_at == 0;
}

static bool has_backoff(const dc_job *job)
{
    return job->drain.options.backoff.count > 0;
}

/* The wait after so many failures: the job's own, or one that doubles. */
static dc_time wait_after(const dc_job *job, long long failures, dc_time first, dc_time most)
{
    const dc_waits *own = &job->drain.options.backoff;
    if (has_backoff(job)) {
        return own->seconds[DC_MIN(failures, (long long)own->count) - 1] * DC_SECOND;
    }
    while (--failures > 0 && first < most) {
        first *= 2;
    }
    return DC_MIN(first, most);
}

/* The Unix time of an item's next try. Between runs, one pace passes by itself. */
static long long due_after(dc_session *session, const dc_job *job, long long attempts)
{
    const dc_backlog *self = &job->backlog;
    /* Only beside successes does a failure say more of the item than of the service. */
    bool grows = has_backoff(job) || self->trouble.streak + self->trouble.rests == 0;
    dc_time wait =
        wait_after(job, grows ? attempts : 1, self->pace, DC_MAX(self->pace, session->settings.backoff_max));
    wait -= is_resident(job) || has_backoff(job) ? 0 : self->pace;
    return session->host->now(session->host) + (wait + DC_SECOND - 1) / DC_SECOND;
}

static void store(dc_session *session, dc_job *job, dc_trouble trouble)
{
    dc_backlog *self = &job->backlog;
    /* Only a turn that was forced can have got past a rest. */
    if (trouble.rests < self->stored.rests && session->settings.ignore_suspensions) {
        dc_backlog_check(job, dc_pace_suspend(session->db, job->id, 0));
    }
    if (memcmp(&trouble, &self->stored, sizeof trouble) != 0) {
        self->stored = trouble;
        dc_backlog_check(job, dc_pace_write_trouble(session->db, job->id, &trouble));
    }
}

void dc_backlog_rest(dc_session *session, dc_job *job, dc_stop stop)
{
    dc_backlog *self = &job->backlog;
    dc_turn_result *result = &job->drain.result;
    self->trouble = (dc_trouble){.rests = self->trouble.rests + 1};
    store(session, job, self->trouble);
    result->stop = stop;
    result->delay = -1;
    if (is_resident(job) || has_backoff(job)) {
        result->delay = wait_after(job, self->trouble.rests, FIRST_REST, self->pace);
        dc_backlog_check(job, dc_pace_suspend(session->db, job->id, result->delay));
    }
}

void dc_backlog_count_failures(dc_session *session, dc_job *job, long long count)
{
    dc_backlog *self = &job->backlog;
    self->trouble.streak += count;
    /* One failure never tells a bad item from an outage. */
    long long enough = DC_MAX(self->failures_before_rest / job->concurrency, 2);
    bool is_still_down = self->is_probe && self->trouble.rests > 0;
    if (count > 0 && self->failures_before_rest > 0 && (self->trouble.streak >= enough || is_still_down)) {
        dc_backlog_rest(session, job, DC_STOP_SUSPENDED);
    }
}

void dc_backlog_records(dc_session *session, dc_job *job, const char *key, dc_result *rows)
{
    dc_backlog_check(job, dc_db_select(session->db, rows, DC_BIND(job->id, key == NULL ? "" : key),
                                       "SELECT item, attempts, state, due, due - %lld, ABS({now} - failed) "
                                       "FROM {drucron_failure} WHERE job = ? AND item %s ?",
                                       session->host->now(session->host), key == NULL ? ">" : "="));
}

long long dc_backlog_wait(const dc_job *job, const dc_result *records, size_t row)
{
    if (dc_result_equals(records, row, STATE, "aside")) {
        return ASIDE_WAIT;
    }
    long long wait = dc_result_number(records, row, UNTIL_DUE);
    dc_time age = dc_result_number(records, row, AGE) * DC_MS;
    if (dc_result_number(records, row, DUE) == 0 || has_backoff(job)) {
        return wait;
    }
    /* The clock is read after the answer, so that a slow one makes no failure look older than it is. */
    return DC_MAX(wait, is_resident(job) ? (job->backlog.pace - age + DC_SECOND - 1) / DC_SECOND
                                         : age <= dc_monotonic() - job->drain.orders.run_began_at + DC_MS);
}

void dc_backlog_recall(dc_session *session, dc_job *job)
{
    dc_backlog *self = &job->backlog;
    self->is_probe = false;
    self->status = dc_pace_read_trouble(session->db, job->id, &self->stored);
    self->trouble = self->stored;
    dc_result dead;
    dc_backlog_check(job, dc_db_select(session->db, &dead, DC_BIND(job->id),
                                       "SELECT item, attempts FROM {drucron_failure} "
                                       "WHERE job = ? AND item > '' AND state = 'suspect'"));
    for (size_t row = 0; row < dc_result_rows(&dead); row++) {
        long long attempts = dc_result_number(&dead, row, 1) + 1;
        /* A first death may have had another cause, so the item is due at once. After
         * a later one it sits this run out, or it would end every run that has only one process. */
        long long due = attempts == 1 && self->trouble.suspects == 0 ? 0 : due_after(session, job, attempts);
        bool is_last = job->max_attempts > 0 && attempts >= job->max_attempts;
        dc_backlog_check(
            job,
            dc_db_execute(session->db, NULL,
                          DC_BIND(is_last ? "aside" : "failing", job->id, dc_result_text(&dead, row, 0)),
                          "UPDATE {drucron_failure} SET state = ?, attempts = %lld, deaths = deaths + 1, "
                          "due = %lld, failed = {now} WHERE job = ? AND item = ? AND state = 'suspect'",
                          attempts, due));
        self->trouble.suspects = DC_MIN(self->trouble.suspects, 0);
        self->is_probe = true;
        dc_backlog_count_failures(session, job, attempts == 1);
    }
    dc_result_free(&dead);
    dc_backlog_let_go(session, job);
}

/* Also for the recorder and a supervisor, so that a death is blamed on a single item. */
static void show_hand(dc_session *session, dc_job *job)
{
    dc_backlog *self = &job->backlog;
    self->shown->in_item = job->drain.result.in_item = self->in_hand > 0;
    if (session->call.job != NULL) {
        /* No death sets an item aside, since its module would have kept it. */
        session->recorder.flight->fair = session->call.fair = false;
        dc_recorder_enter(&session->recorder, self->in_hand == 1 ? self->hand->key : "", "");
    }
}

void dc_backlog_let_go(dc_session *session, dc_job *job)
{
    dc_backlog *self = &job->backlog;
    while (self->in_hand > 0) {
        free(self->hand[--self->in_hand].error);
    }
    free(self->hand);
    self->hand = NULL;
    self->is_probe = false;
    show_hand(session, job);
    store(session, job, self->trouble);
}

/* The trouble after a call of several items has failed. */
static dc_trouble after_failed_call(dc_trouble trouble, size_t count)
{
    trouble.suspects = trouble.suspects > 0 ? (long long)count : -(long long)count;
    return trouble;
}

static void blame(dc_session *session, dc_job *job, const char *key, const char *error)
{
    dc_item item = {0};
    dc_verdict verdict = {.kind = DC_VERDICT_FAILURE};
    dc_record record = {0};
    dc_format(item.key, sizeof item.key, "%s", key);
    dc_format(verdict.error, sizeof verdict.error, "%s", error);
    dc_backlog_check(job, dc_call_blame(session, job, &item, &verdict, &record));
    dc_backlog_check(job, dc_db_execute(session->db, NULL, DC_BIND(job->id, key),
                                        "UPDATE {drucron_failure} SET due = %lld WHERE job = ? AND item = ?",
                                        due_after(session, job, DC_MAX(record.attempts, 1))));
    job->drain.result.counts.failed++;
    job->drain.result.counts.set_aside += record.state == DC_RECORD_ASIDE;
}

/* Of an item that has not failed. */
static void acquit(dc_session *session, dc_job *job, const dc_taken *item)
{
    if (item->has_record) {
        dc_backlog_check(job, dc_failures_clear(session->db, job->id, DC_BIND(item->key), 1));
    }
    if (item->is_postponed) {
        dc_status status = dc_db_execute(session->db, NULL, DC_BIND(job->id, item->key),
                                         "INSERT INTO {drucron_failure} (job, item, state, due, failed) "
                                         "VALUES (?, ?, 'delayed', %lld, {now})",
                                         due_after(session, job, 1));
        dc_backlog_check(job, status == DC_DUPLICATE ? DC_OK : status);
    }
    job->drain.result.counts.delayed += item->is_postponed;
    job->backlog.batch.finished += !item->is_postponed;
    job->backlog.batch.had_setback |= item->is_postponed;
}

void dc_backlog_settle(dc_session *session, dc_job *job, const char *error)
{
    dc_backlog *self = &job->backlog;
    dc_trouble *trouble = &self->trouble;
    long long finished = self->batch.finished;
    size_t failed = 0;
    for (dc_taken *item = self->hand; item < self->hand + self->in_hand; item++) {
        if (error != NULL) {
            dc_replace_text(&item->error, error);
        }
        if (item->error == NULL) {
            acquit(session, job, item);
        } else {
            dc_replace_text(&job->error, item->error);
            failed++;
        }
    }
    finished = self->batch.finished - finished;
    if (finished > 0) {
        /* A failure before this success has explained the call of several. */
        bool goes_on = failed == 0 && (trouble->suspects > 0 || trouble->streak == 0);
        *trouble = (dc_trouble){.suspects = goes_on ? DC_MAX(llabs(trouble->suspects) - finished, 0) : 0};
    }
    self->batch.had_setback |= failed > 0;
    if (failed > (finished > 0 ? MOST_BAD_ITEMS : 1)) {
        *trouble = after_failed_call(*trouble, failed);
    } else if (failed > 0) {
        for (dc_taken *item = self->hand; item < self->hand + self->in_hand; item++) {
            if (item->error != NULL) {
                blame(session, job, item->key, item->error);
            }
        }
        trouble->suspects = DC_MIN(trouble->suspects, 0);
        dc_backlog_count_failures(session, job, finished == 0 && !self->is_retry);
    }
    dc_backlog_let_go(session, job);
}

static size_t find_record(const dc_result *records, const char *key)
{
    size_t row = 0;
    while (row < dc_result_rows(records) && !dc_result_equals(records, row, KEY, key)) {
        row++;
    }
    return row;
}

/* An item that has failed goes alone, so that it spoils no other's call. */
static size_t choose(dc_job *job, const dc_result *records, const char *const *keys, size_t count,
                     size_t size, size_t *chosen)
{
    dc_backlog *self = &job->backlog;
    const dc_trouble *trouble = &self->trouble;
    size_t untried = 0;
    size_t retry = count;
    for (size_t i = 0; i < count && untried < size; i++) {
        size_t row = find_record(records, keys[i]);
        bool is_due = dc_backlog_wait(job, records, row) <= 0;
        if (is_due && dc_result_number(records, row, ATTEMPTS) == 0) {
            chosen[untried++] = i;
        } else if (is_due) {
            retry = DC_MIN(retry, i);
        }
    }
    self->is_retry = retry < count && (untried == 0 || (trouble->rests == 0 && trouble->suspects == 0));
    self->is_probe =
        !self->is_retry && untried > 0 && size > 1 && (trouble->rests > 0 || trouble->suspects < 0);
    if (self->is_retry || self->is_probe) {
        /* From the end and from the middle, as bad items often lie together. */
        chosen[0] = self->is_retry
                        ? retry
                        : chosen[(trouble->streak + trouble->rests) % 2 ? (untried - 1) / 2 : untried - 1];
        return 1;
    }
    return trouble->suspects > 0 ? DC_MIN(untried, (size_t)DC_MAX(trouble->suspects / 2, 1)) : untried;
}

size_t dc_backlog_take(dc_session *session, dc_job *job, const char *const *keys, size_t count, size_t size,
                       size_t *chosen)
{
    dc_backlog *self = &job->backlog;
    dc_turn_result *result = &job->drain.result;
    dc_backlog_settle(session, job, NULL);
    /* After the items were read, so that none of a hook's gets past its hold. */
    if (count > 0 && result->stop == DC_STOP_NONE && !session->settings.ignore_suspensions) {
        dc_backlog_check(job, dc_pace_check(session->db, &session->settings, job->id, result));
    }
    long long room = self->batch.limit - self->batch.taken;
    if (count == 0 || room <= 0 || result->stop != DC_STOP_NONE) {
        return 0;
    }
    dc_result records;
    dc_backlog_records(session, job, count == 1 ? keys[0] : NULL, &records);
    size_t taken = self->status == DC_OK ? choose(job, &records, keys, count, size, chosen) : 0;
    self->in_hand = taken = DC_MIN(taken, (size_t)room);
    self->hand = dc_alloc(taken + 1, sizeof *self->hand);
    for (size_t i = 0; i < taken; i++) {
        dc_format(self->hand[i].key, DC_KEY_SIZE, "%s", keys[chosen[i]]);
        self->hand[i].has_record = find_record(&records, keys[chosen[i]]) < dc_result_rows(&records);
    }
    dc_result_free(&records);
    self->batch.taken += (long long)taken;
    if (taken > 1) {
        /* Beforehand, since the call may end the process. */
        store(session, job, after_failed_call(self->trouble, taken));
    }
    show_hand(session, job);
    return taken;
}

bool dc_backlog_fail(dc_job *job, const char *key, const char *error)
{
    for (size_t i = 0; i < job->backlog.in_hand; i++) {
        dc_taken *item = &job->backlog.hand[i];
        if (strcmp(item->key, key) == 0) {
            item->is_postponed = error == NULL;
            dc_replace_text(&item->error, error);
            return true;
        }
    }
    return false;
}
