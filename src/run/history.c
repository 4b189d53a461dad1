#include "src/run/history.h"

#include "src/os/os.h"

#include <stdlib.h>

/* The milliseconds within which a busy queue's older rows become one. */
#define MERGE_SPAN (3LL * 3600 * 1000)

typedef struct {
    const char *job;
    dc_time started_at; /* by the wall clock */
    dc_time took;
    const char *outcome;
    const char *hostname;
    const char *error;    /* this and the next three may be NULL */
    const char *stack;    /* where it was when last found slow */
    const char *store;    /* of a queue */
    const char *messages; /* what it logged */
    long long memory;     /* the most bytes in use */
    dc_counts counts;
    long long isolated; /* of the failures */
} entry;

static const char *or_empty(const char *text)
{
    return text == NULL ? "" : text;
}

static dc_status unless_missing(dc_status status)
{
    return status == DC_NO_TABLE ? DC_OK : status;
}

static dc_status add(dc_db *db, const entry *row)
{
    return unless_missing(dc_db_execute(
        db, NULL,
        DC_BIND(row->job, row->outcome, or_empty(row->hostname), or_empty(row->error), or_empty(row->stack),
                or_empty(row->store), or_empty(row->messages)),
        "INSERT INTO {drucron_history} (job, outcome, host, error, stack, store, messages, started, "
        "microseconds, "
        "memory, succeeded, failed, postponed, isolated) VALUES (?, ?, ?, NULLIF(?, ''), NULLIF(?, ''), "
        "NULLIF(?, ''), "
        "NULLIF(?, ''), %lld, %lld, %lld, %lld, %lld, %lld, %lld)",
        row->started_at / DC_MS, row->took, row->memory, row->counts.succeeded, row->counts.failed,
        row->counts.delayed + row->counts.passed_over, row->isolated));
}

/* A backlog whose batches keep doing nothing. */
static bool has_stalled(const dc_job *job)
{
    return job->is_backlog && job->error != NULL && dc_counts_moved(&job->counts) == 0;
}

/* The history knows only how a job that has started can end. */
static const char *name_outcome(const dc_job *job)
{
    switch (dc_job_outcome(job)) {
    case DC_OUTCOME_DIED:
        return "died";
    case DC_OUTCOME_FAILED:
        return "failed";
    case DC_OUTCOME_SUSPENDED:
        return "suspended";
    case DC_OUTCOME_INTERRUPTED:
        return "interrupted";
    case DC_OUTCOME_NOT_REACHED:
        return job->is_queue ? "succeeded" : "interrupted";
    default:
        return has_stalled(job) ? "failed" : "succeeded";
    }
}

/* The failures that are no sign of an outage: retries, those that a success has followed, and a last few
 * among many successes. */
static long long count_isolated(const dc_job *job)
{
    bool are_few = job->stop != DC_STOP_OUTAGE && job->streak < job->counts.succeeded / 100;
    return job->counts.failed - (are_few ? 0 : job->streak);
}

dc_status dc_history_add_job(dc_session *session, dc_job *job)
{
    if (session->settings.history_count == 0) {
        return DC_OK;
    }
    char hostname[256];
    dc_hostname(hostname, sizeof hostname);
    char *messages = session->host->messages(session->host, job);
    entry row = {.job = job->id,
                 .started_at = job->started_at,
                 .took = job->spent,
                 .outcome = name_outcome(job),
                 .hostname = hostname,
                 .error = job->error,
                 .stack = job->stack,
                 .store = !job->is_queue || job->is_backlog ? NULL
                          : dc_job_is_native(job)           ? "native"
                                                            : "portable",
                 .messages = messages,
                 .memory = session->host->resources(session->host).peak_memory,
                 .counts = job->counts,
                 .isolated = count_isolated(job)};
    bool had_trouble =
        job->stop == DC_STOP_DIED || job->stop == DC_STOP_ERROR || job->stop == DC_STOP_SUSPENDED;
    job->has_history = !job->is_queue || had_trouble || has_stalled(job) ||
                       dc_counts_moved(&job->counts) + (job->is_backlog ? 0 : job->counts.passed_over) > 0;
    dc_status status = job->has_history ? add(session->db, &row) : DC_OK;
    free(messages);
    return status;
}

dc_status dc_history_add_death(dc_db *db, const dc_settings *settings, const dc_death *death)
{
    entry row = {.job = death->job,
                 .started_at = death->started_at != 0 ? death->started_at : dc_wall_clock(),
                 .took = death->took,
                 .outcome = death->over_limit ? "failed" : "died",
                 .hostname = death->hostname,
                 .error = death->error,
                 .stack = death->stack,
                 .memory = death->memory,
                 .counts = {.succeeded = death->succeeded, .failed = death->item[0] != '\0'}};
    return settings->history_count == 0 ? DC_OK : add(db, &row);
}

/* When the job's row at that place from the newest started; 0 if it has none there. */
static dc_status start_of(dc_db *db, const char *job, long long place, long long *started)
{
    dc_result row;
    dc_status status = dc_db_select(
        db, &row, DC_BIND(job),
        "SELECT started FROM {drucron_history} WHERE job = ? ORDER BY started DESC LIMIT 1 OFFSET %lld",
        place - 1);
    *started = dc_result_number(&row, 0, 0);
    dc_result_free(&row);
    return status;
}

enum { OUTCOME, ROWS, KEPT_ID, FIRST, LAST, MICROSECONDS, SUCCEEDED, FAILED, POSTPONED, ISOLATED };

static dc_status merge_group(dc_db *db, const char *job, const dc_result *groups, size_t group)
{
    long long sums[ISOLATED + 1];
    for (size_t column = ROWS; column <= ISOLATED; column++) {
        sums[column] = dc_result_number(groups, group, column);
    }
    dc_result deleted;
    dc_status status = dc_db_select(db, &deleted, DC_BIND(job, dc_result_text(groups, group, OUTCOME)),
                                    "DELETE FROM {drucron_history} WHERE job = ? AND outcome = ? "
                                    "AND started BETWEEN %lld AND %lld AND id < %lld",
                                    sums[FIRST], sums[LAST], sums[KEPT_ID]);
    /* Of two processes that do this at once, one deletes, and so adds up. */
    bool adds_up = status == DC_OK && deleted.matched == sums[ROWS] - 1;
    dc_result_free(&deleted);
    return !adds_up
               ? status
               : dc_db_execute(
                     db, NULL, NULL,
                     "UPDATE {drucron_history} SET started = %lld, microseconds = %lld, "
                     "succeeded = %lld, failed = %lld, postponed = %lld, isolated = %lld WHERE id = %lld",
                     sums[FIRST], sums[MICROSECONDS], sums[SUCCEEDED], sums[FAILED], sums[POSTPONED],
                     sums[ISOLATED], sums[KEPT_ID]);
}

/* Adds up a queue's rows that ended alike, but for the newest few. */
static dc_status merge(dc_db *db, const char *job, long long spared)
{
    long long before = 0;
    dc_result groups = {0};
    dc_status status = start_of(db, job, spared, &before);
    if (status == DC_OK) {
        status =
            dc_db_select(db, &groups, DC_BIND(job),
                         "SELECT outcome, COUNT(*), MAX(id), MIN(started), MAX(started), SUM(microseconds), "
                         "SUM(succeeded), SUM(failed), SUM(postponed), SUM(isolated) FROM {drucron_history} "
                         "WHERE job = ? AND started < %lld "
                         "GROUP BY outcome, started - started %% %lld HAVING COUNT(*) > 1",
                         before, MERGE_SPAN);
    }
    for (size_t group = 0; status == DC_OK && group < dc_result_rows(&groups); group++) {
        status = merge_group(db, job, &groups, group);
    }
    dc_result_free(&groups);
    return status;
}

static dc_status trim_job(dc_db *db, const char *job, long long most)
{
    dc_status status = dc_is_queue_id(job) ? merge(db, job, (most + 3) / 4) : DC_OK;
    long long oldest_kept = 0;
    if (status == DC_OK) {
        /* A tenth more than is needed goes, so that most runs have nothing to drop. */
        status = start_of(db, job, most - most / 10, &oldest_kept);
    }
    return status != DC_OK
               ? status
               : dc_db_execute(db, NULL, DC_BIND(job),
                               "DELETE FROM {drucron_history} WHERE job = ? AND started < %lld", oldest_kept);
}

dc_status dc_history_trim(dc_db *db, const dc_settings *settings, const char *const *jobs, size_t count)
{
    if (count == 0) {
        return DC_OK;
    }
    dc_sql sql = {0};
    dc_sql_add(&sql, "SELECT job FROM {drucron_history} WHERE job IN (");
    for (size_t i = 0; i < count; i++) {
        dc_sql_add(&sql, "%s", i > 0 ? ", ?" : "?");
        dc_sql_bind(&sql, jobs[i]);
    }
    dc_sql_add(&sql, ") GROUP BY job HAVING COUNT(*) > %lld", settings->history_count);
    dc_result full;
    dc_status status = dc_db_run(db, &sql, &full);
    for (size_t row = 0; status == DC_OK && row < dc_result_rows(&full); row++) {
        status = trim_job(db, dc_result_text(&full, row, 0), settings->history_count);
    }
    dc_result_free(&full);
    return unless_missing(status);
}
