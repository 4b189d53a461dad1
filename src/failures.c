#include "failures.h"

#include <string.h>

static const char *const state_names[] = {
    [DC_RECORD_FAILING] = "failing",
    [DC_RECORD_SUSPECT] = "suspect",
    [DC_RECORD_ASIDE] = "aside",
};

static dc_record_state state_named(const char *name)
{
    if (name == NULL) {
        return DC_RECORD_NONE;
    }
    return strcmp(name, state_names[DC_RECORD_ASIDE]) == 0     ? DC_RECORD_ASIDE
           : strcmp(name, state_names[DC_RECORD_SUSPECT]) == 0 ? DC_RECORD_SUSPECT
                                                               : DC_RECORD_FAILING;
}

static void count_charge(const dc_settings *settings, const dc_charge *charge, dc_record *record)
{
    bool death = charge->kind == DC_VERDICT_DEATH;
    record->attempts += !charge->unproven;
    record->deaths += death && !charge->unproven;

    bool exhausted = (death && record->deaths >= settings->max_deaths) ||
                     (charge->max_attempts > 0 && record->attempts >= charge->max_attempts);
    bool is_item = charge->item[0] != '\0';
    if (is_item && (exhausted || charge->kind == DC_VERDICT_UNREADABLE)) {
        record->state = DC_RECORD_ASIDE;
    } else {
        record->state = death ? DC_RECORD_SUSPECT : DC_RECORD_FAILING;
    }
}

/* The end of the item's pause. It is written down so that whoever finds a later lease knows of a claim. */
static long long due_time(const dc_settings *settings, const dc_charge *charge, const dc_record *record)
{
    long long pause = DC_MAX(dc_back_off(settings, charge->lease, record->attempts), charge->lease);
    /* The pause itself is written just after this, perhaps in the next second. */
    return charge->now == 0 ? 0 : charge->now + pause + 1;
}

/* Writes totals, not increments, so that sending it twice does no harm. */
static dc_status write_record(dc_db *db, const dc_charge *charge, const dc_record *record, long long due,
                              bool exists)
{
    const char *witness = charge->kind == DC_VERDICT_DEATH ? charge->owner : "";
    const char *const *values = DC_BIND(state_names[record->state], charge->error, witness,
                                        charge->fingerprint, charge->job, charge->item);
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

dc_status dc_failures_charge(dc_db *db, const dc_settings *settings, const dc_charge *charge,
                             dc_record *record)
{
    dc_result row;
    dc_status status = dc_db_select(db, &row, DC_BIND(charge->job, charge->item, charge->fingerprint),
                                    "SELECT attempts, deaths, state, witness FROM {drucron_failure} "
                                    "WHERE job = ? AND item = ? AND fingerprint = ?");
    *record = (dc_record){dc_result_number(&row, 0, 0), dc_result_number(&row, 0, 1),
                          state_named(dc_result_text(&row, 0, 2))};
    bool counted = dc_result_equals(&row, 0, 3, charge->owner);
    bool exists = record->state != DC_RECORD_NONE;
    dc_result_free(&row);
    if (status != DC_OK || counted) {
        return status;
    }
    count_charge(settings, charge, record);
    return write_record(db, charge, record, due_time(settings, charge, record), exists);
}

dc_status dc_failures_clear(dc_db *db, const char *job, const char *item)
{
    return dc_db_execute(db, NULL, DC_BIND(job, item),
                         "DELETE FROM {drucron_failure} WHERE job = ? AND item = ?");
}

dc_status dc_failures_exist(dc_db *db, const char *job, bool *exist)
{
    return dc_db_execute(db, exist, DC_BIND(job),
                         "SELECT item FROM {drucron_failure} WHERE job = ? AND item > '' LIMIT 1");
}

dc_status dc_failures_recall(dc_db *db, const char *job, dc_batch *batch)
{
    dc_sql sql = {0};
    dc_sql_add(&sql, "SELECT item, state, fingerprint FROM {drucron_failure} WHERE job = ? AND item IN (");
    dc_sql_bind(&sql, job);
    for (size_t i = 0; i < batch->count; i++) {
        dc_sql_add(&sql, "%s", i + 1 < batch->count ? "?," : "?)");
        dc_sql_bind(&sql, batch->items[i].key);
    }
    dc_result rows;
    dc_status status = dc_db_run(db, &sql, &rows);
    for (size_t row = 0; row < dc_result_rows(&rows); row++) {
        const char *key = dc_result_text(&rows, row, 0);
        for (size_t i = 0; key != NULL && i < batch->count; i++) {
            if (strcmp(batch->items[i].key, key) == 0 &&
                dc_result_equals(&rows, row, 2, batch->items[i].fingerprint)) {
                batch->items[i].record = state_named(dc_result_text(&rows, row, 1));
                break;
            }
        }
    }
    dc_result_free(&rows);
    return status;
}

dc_status dc_failures_suspect_jobs(dc_db *db, dc_result *jobs)
{
    return dc_db_select(db, jobs, NULL,
                        "SELECT job FROM {drucron_failure} WHERE item = '' ORDER BY failed, job");
}
