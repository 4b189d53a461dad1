#include "src/run/failures.h"

#include "src/os/os.h"

#include <string.h>

/* A job's deaths in a row after which a suspect item goes first, for want of a fair try otherwise. */
#define DEATHS_BEFORE_TRIAL 3

static const char *const item_states[] = {
    [DC_RECORD_FAILING] = "failing",
    [DC_RECORD_SUSPECT] = "suspect",
    [DC_RECORD_ASIDE] = "aside",
};

static const char *const job_states[] = {
    [DC_JOB_SUSPECT] = "suspect",
    [DC_JOB_SEARCH] = "search",
    [DC_JOB_TRIAL] = "trial",
    [DC_JOB_GREEDY] = "greedy",
};

static dc_record_state item_state(const dc_result *rows, size_t row, size_t column)
{
    return dc_result_text(rows, row, column) == NULL                             ? DC_RECORD_NONE
           : dc_result_equals(rows, row, column, item_states[DC_RECORD_ASIDE])   ? DC_RECORD_ASIDE
           : dc_result_equals(rows, row, column, item_states[DC_RECORD_SUSPECT]) ? DC_RECORD_SUSPECT
                                                                                 : DC_RECORD_FAILING;
}

/* *counted tells whether the record has this owner's death already. */
static dc_status read_record(dc_db *db, const dc_charge *charge, dc_record *record, bool *counted)
{
    dc_result row;
    dc_status status = dc_db_select(db, &row, DC_BIND(charge->job, charge->item, charge->fingerprint),
                                    "SELECT attempts, deaths, state, witness FROM {drucron_failure} "
                                    "WHERE job = ? AND item = ? AND fingerprint = ?");
    *record = (dc_record){dc_result_number(&row, 0, 0), dc_result_number(&row, 0, 1), item_state(&row, 0, 2)};
    *counted = dc_result_equals(&row, 0, 3, charge->owner);
    dc_result_free(&row);
    return status;
}

/* Writes totals, not increments, so that sending it twice does no harm. */
static dc_status write_record(dc_db *db, const dc_charge *charge, const dc_record *record, const char *state,
                              long long due, bool exists)
{
    const char *const *values =
        DC_BIND(state, charge->error, charge->owner, charge->fingerprint, charge->job, charge->item);
    dc_status status = DC_DUPLICATE;
    if (!exists) {
        status =
            dc_db_execute(db, NULL, values,
                          "INSERT INTO {drucron_failure} (state, error, witness, fingerprint, job, item, "
                          "attempts, deaths, due, failed) VALUES (?, ?, ?, ?, ?, ?, %lld, %lld, %lld, {now})",
                          record->attempts, record->deaths, due);
    }
    if (status == DC_DUPLICATE) {
        status =
            dc_db_execute(db, NULL, values,
                          "UPDATE {drucron_failure} SET state = ?, error = ?, witness = ?, fingerprint = ?, "
                          "attempts = %lld, deaths = %lld, due = %lld, failed = {now} "
                          "WHERE job = ? AND item = ?",
                          record->attempts, record->deaths, due);
    }
    return status;
}

static bool is_out_of_attempts(const dc_charge *charge, const dc_record *record)
{
    return charge->max_attempts > 0 && record->attempts >= charge->max_attempts;
}

dc_status dc_failures_charge(dc_db *db, const dc_settings *settings, const dc_charge *charge, bool unreadable,
                             dc_record *record)
{
    bool counted = false;
    dc_status status = read_record(db, charge, record, &counted);
    if (status != DC_OK) {
        return status;
    }
    bool exists = record->state != DC_RECORD_NONE;
    record->attempts++;
    record->state = unreadable || is_out_of_attempts(charge, record) ? DC_RECORD_ASIDE : DC_RECORD_FAILING;
    /* The end of its pause is written down, so that whoever finds a later lease knows of a claim. The pause
     * itself is written just after this, perhaps in the next second. */
    long long due =
        charge->now + DC_MAX(dc_back_off(settings, charge->lease, record->attempts), charge->lease) + 1;
    dc_charge failure = *charge;
    failure.owner = "";
    return write_record(db, &failure, record, item_states[record->state], due, exists);
}

dc_status dc_failures_charge_job(dc_db *db, const dc_charge *charge, dc_job_state state)
{
    dc_charge whole = {
        .job = charge->job, .item = "", .fingerprint = "", .error = charge->error, .owner = charge->owner};
    dc_record record;
    bool counted = false;
    dc_status status = read_record(db, &whole, &record, &counted);
    if (status != DC_OK || counted) {
        return status;
    }
    record.attempts = record.deaths = state == DC_JOB_GREEDY ? 0 : record.deaths + 1;
    state = state == DC_JOB_TRIAL && record.deaths < DEATHS_BEFORE_TRIAL ? DC_JOB_SUSPECT : state;
    return write_record(db, &whole, &record, job_states[state], 0, record.state != DC_RECORD_NONE);
}

void dc_failures_judge_death(const dc_settings *settings, const dc_charge *charge, dc_record *record)
{
    bool proves = charge->fair && !charge->stopping && !charge->item_guessed;
    record->attempts += proves;
    record->deaths += proves;
    bool convicted = proves && (record->deaths >= settings->max_deaths || is_out_of_attempts(charge, record));
    record->state = convicted ? DC_RECORD_ASIDE : DC_RECORD_SUSPECT;
}

dc_status dc_failures_charge_death(dc_db *db, const dc_settings *settings, const dc_charge *charge,
                                   dc_record *record)
{
    *record = (dc_record){0};
    bool counted = charge->item[0] == '\0';
    dc_status status = counted ? DC_OK : read_record(db, charge, record, &counted);
    bool lacks_fair_try = record->state == DC_RECORD_SUSPECT && !charge->fair && !charge->stopping;
    if (status == DC_OK && !counted) {
        bool exists = record->state != DC_RECORD_NONE;
        dc_failures_judge_death(settings, charge, record);
        status = write_record(db, charge, record, item_states[record->state], 0, exists);
    }
    dc_job_state state = charge->item_guessed ? DC_JOB_SEARCH
                         : lacks_fair_try     ? DC_JOB_TRIAL
                                              : DC_JOB_SUSPECT;
    return status == DC_OK ? dc_failures_charge_job(db, charge, state) : status;
}

dc_status dc_failures_clear(dc_db *db, const char *job, const char *const *items, size_t count)
{
    dc_sql sql = {0};
    dc_sql_add(&sql, "DELETE FROM {drucron_failure} WHERE job = ? AND item IN (");
    dc_sql_bind(&sql, job);
    for (size_t i = 0; i < count; i++) {
        dc_sql_add(&sql, "%s", i + 1 < count ? "?," : "?)");
        dc_sql_bind(&sql, items[i]);
    }
    return dc_db_run(db, &sql, NULL);
}

dc_status dc_failures_exist(dc_db *db, const char *job, bool *exist)
{
    return dc_db_execute(db, exist, DC_BIND(job),
                         "SELECT item FROM {drucron_failure} WHERE job = ? AND item > '' LIMIT 1");
}

dc_status dc_failures_recall(dc_db *db, const char *job, dc_batch *batch, dc_time since)
{
    dc_sql sql = {0};
    dc_sql_add(&sql,
               "SELECT item, state, fingerprint, CASE WHEN deaths > 1 THEN ABS({now} - failed) ELSE -1 END "
               "FROM {drucron_failure} WHERE job = ? AND item IN (");
    dc_sql_bind(&sql, job);
    for (size_t i = 0; i < batch->count; i++) {
        dc_sql_add(&sql, "%s", i + 1 < batch->count ? "?," : "?)");
        dc_sql_bind(&sql, batch->items[i].key);
    }
    dc_result rows;
    dc_status status = dc_db_run(db, &sql, &rows);
    /* Measured after the answer, so that a slow one makes no death look older than it is. */
    long long rest_ms = (dc_monotonic() - since) / DC_MS + 1;
    size_t at = 0;
    for (size_t row = 0; row < dc_result_rows(&rows); row++) {
        /* The rows mostly come in the items' order, so the search goes on from the last one found. */
        for (size_t tried = 0; tried < batch->count && !dc_result_equals(&rows, row, 0, batch->items[at].key);
             tried++) {
            at = (at + 1) % batch->count;
        }
        dc_item *item = &batch->items[at];
        if (dc_result_equals(&rows, row, 0, item->key) &&
            dc_result_equals(&rows, row, 2, item->fingerprint)) {
            item->record = item_state(&rows, row, 1);
            long long age_ms = dc_result_number(&rows, row, 3);
            bool rests = item->record == DC_RECORD_SUSPECT && age_ms >= 0 && age_ms <= rest_ms;
            item->record = rests ? DC_RECORD_RESTING : item->record;
        }
    }
    dc_result_free(&rows);
    return status;
}

dc_status dc_failures_last_jobs(dc_db *db, dc_result *jobs)
{
    return dc_db_select(db, jobs, NULL,
                        "SELECT job, state FROM {drucron_failure} WHERE item = '' ORDER BY failed, job");
}

size_t dc_failures_rank(const dc_result *jobs, const char *job, dc_job_state *state)
{
    *state = DC_JOB_SUSPECT;
    for (size_t row = 0; row < dc_result_rows(jobs); row++) {
        if (dc_result_equals(jobs, row, 0, job)) {
            while (*state < DC_JOB_GREEDY && !dc_result_equals(jobs, row, 1, job_states[*state])) {
                ++*state;
            }
            return row + 1;
        }
    }
    return 0;
}
