#include "src/run/failures.h"

#include "src/os/os.h"

#include <stdlib.h>
#include <string.h>

/* A job's deaths in a row after which a suspect item goes first, for want of a fair try otherwise. */
#define DEATHS_BEFORE_TRIAL 3
/* The conflicts and lost connections that are excused before one counts. A slow conflict counts for several.
 */
#define MOST_CONFLICTS 10
#define SLOW_CONFLICT (10 * DC_SECOND)
/* So many ids in a row are quicker to walk than to look up. Ids are text here, so that a range of short ones
 * would also walk all longer ones that start like them. */
#define SHORTEST_RANGE 16
#define FEWEST_DIGITS 5
#define ROWS_AT_A_TIME 50
#define DELAY_ERROR "It keeps asking for a delay"

static const char *const item_states[] = {
    [DC_RECORD_DELAYED] = "delayed", [DC_RECORD_FOR_CLI] = "cli", [DC_RECORD_FAILING] = "failing",
    [DC_RECORD_SUSPECT] = "suspect", [DC_RECORD_ASIDE] = "aside",
};

static const char *const job_states[] = {
    [DC_JOB_SUSPECT] = "suspect",
    [DC_JOB_SEARCH] = "search",
    [DC_JOB_TRIAL] = "trial",
    [DC_JOB_GREEDY] = "greedy",
};

static dc_record_state item_state(const dc_result *rows, size_t row, size_t column)
{
    for (dc_record_state state = DC_RECORD_DELAYED; state <= DC_RECORD_ASIDE; state++) {
        if (item_states[state] != NULL && dc_result_equals(rows, row, column, item_states[state])) {
            return state;
        }
    }
    return dc_result_text(rows, row, column) == NULL ? DC_RECORD_NONE : DC_RECORD_FAILING;
}

/* *counted tells whether the record has this owner's death already. */
static dc_status read_record(dc_db *db, const dc_charge *charge, dc_record *record, bool *counted)
{
    dc_result row;
    dc_status status =
        dc_db_select(db, &row, DC_BIND(charge->job, charge->item, charge->fingerprint),
                     "SELECT attempts, deaths, state, witness, delays, conflicts FROM {drucron_failure} "
                     "WHERE job = ? AND item = ? AND fingerprint = ?");
    *record = (dc_record){.attempts = dc_result_number(&row, 0, 0),
                          .deaths = dc_result_number(&row, 0, 1),
                          .state = item_state(&row, 0, 2),
                          .delays = dc_result_number(&row, 0, 4),
                          .conflicts = dc_result_number(&row, 0, 5)};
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
                          "attempts, deaths, delays, conflicts, due, failed) "
                          "VALUES (?, ?, ?, ?, ?, ?, %lld, %lld, %lld, %lld, %lld, {now})",
                          record->attempts, record->deaths, record->delays, record->conflicts, due);
    }
    if (status == DC_DUPLICATE) {
        status = dc_db_execute(
            db, NULL, values,
            "UPDATE {drucron_failure} SET state = ?, error = ?, witness = ?, fingerprint = ?, "
            "attempts = %lld, deaths = %lld, delays = %lld, conflicts = %lld, due = %lld, failed = {now} "
            "WHERE job = ? AND item = ?",
            record->attempts, record->deaths, record->delays, record->conflicts, due);
    }
    return status;
}

static bool is_out_of_attempts(const dc_charge *charge, const dc_record *record)
{
    return charge->max_attempts > 0 && record->attempts >= charge->max_attempts;
}

/* Up to a quarter more, so that items which failed together do not all come back together. */
static long long with_jitter(long long seconds)
{
    return seconds + dc_random_below(seconds / 4 + 1);
}

/* Without waits of the queue's own: core's timing at first, which is the lease; then a delay that doubles. */
long long dc_failures_wait(const dc_settings *settings, const dc_charge *charge, long long attempts)
{
    const dc_waits *own = charge->backoff;
    if (own->count > 0) {
        return with_jitter(own->seconds[DC_MIN(DC_MAX(attempts, 1), (long long)own->count) - 1]);
    }
    if (attempts <= settings->prompt_attempts) {
        return 0;
    }
    dc_time delay = DC_MAX(settings->backoff_start, 2 * charge->lease * DC_SECOND);
    for (long long n = settings->prompt_attempts + 1; n < attempts && delay < settings->backoff_max; n++) {
        delay *= 2;
    }
    return DC_MAX(DC_MIN(delay, settings->backoff_max) / DC_SECOND, charge->lease);
}

/* The end of a pause is written down, so that whoever finds a later lease knows of a claim. The pause itself
 * is written apart from this, perhaps in the next second. A backend that cannot delay keeps the lease. */
static long long due_after(const dc_charge *charge, long long wait)
{
    return charge->now + DC_MAX(wait, charge->lease) + 1;
}

dc_status dc_failures_charge(dc_db *db, const dc_settings *settings, const dc_charge *charge,
                             dc_verdict_kind kind, dc_time took, dc_record *record)
{
    bool counted = false;
    dc_status status = read_record(db, charge, record, &counted);
    bool exists = record->state != DC_RECORD_NONE;
    dc_charge failure = *charge;
    failure.owner = "";
    if (status != DC_OK) {
        return status;
    }
    if (dc_verdict_may_be_innocent(kind) && record->conflicts < MOST_CONFLICTS) {
        bool is_conflict = kind == DC_VERDICT_CONFLICT;
        record->conflicts += 1 + (is_conflict ? took / SLOW_CONFLICT : 0);
        record->state = record->attempts > 0 ? DC_RECORD_FAILING : DC_RECORD_DELAYED;
        return write_record(db, &failure, record, item_states[record->state], is_conflict ? 0 : charge->now,
                            exists);
    }
    record->attempts++;
    record->conflicts = 0;
    bool is_final = kind == DC_VERDICT_UNREADABLE || kind == DC_VERDICT_PERMANENT;
    record->state = is_final || is_out_of_attempts(charge, record) ? DC_RECORD_ASIDE : DC_RECORD_FAILING;
    record->wait = dc_failures_wait(settings, charge, record->attempts);
    return write_record(db, &failure, record, item_states[record->state], due_after(charge, record->wait),
                        exists);
}

/* How many of the keys, from the first, are numbers of one length that follow each other. */
static size_t count_in_a_row(const char *const *keys, size_t count)
{
    size_t digits = strlen(keys[0]);
    long long first = strtoll(keys[0], NULL, 10);
    size_t in_a_row = 0;
    while (in_a_row < count && digits >= FEWEST_DIGITS && digits < DC_ID_SIZE - 3 &&
           strspn(keys[in_a_row], "0123456789") == digits && keys[in_a_row][digits] == '\0' &&
           strtoll(keys[in_a_row], NULL, 10) == first + (long long)in_a_row) {
        in_a_row++;
    }
    return in_a_row;
}

/* Ends a statement with the condition for some items of a job. */
static void add_where(dc_sql *sql, const char *job, const char *const *keys, size_t count)
{
    dc_sql_add(sql, " WHERE job = ? AND (");
    dc_sql_bind(sql, job);
    bool in_list = false;
    for (size_t at = 0; at < count;) {
        size_t in_a_row = count_in_a_row(keys + at, count - at);
        const char *opening = at == 0 ? "" : in_list ? ") OR " : " OR ";
        dc_sql_bind(sql, keys[at]);
        if (in_a_row >= SHORTEST_RANGE) {
            dc_sql_add(sql, "%s(item BETWEEN ? AND ? AND LENGTH(item) = %zu)", opening, strlen(keys[at]));
            dc_sql_bind(sql, keys[at + in_a_row - 1]);
        } else {
            dc_sql_add(sql, "%s%s", in_list ? "" : opening, in_list ? ",?" : "item IN (?");
        }
        in_list = in_a_row < SHORTEST_RANGE;
        at += in_list ? 1 : in_a_row;
    }
    dc_sql_add(sql, "%s", in_list ? "))" : ")");
}

static dc_status add_delay(dc_db *db, const dc_charge *charge, const dc_item *const *items, size_t count)
{
    dc_sql sql = {0};
    dc_sql_add(&sql,
               "UPDATE {drucron_failure} SET delays = delays + 1, conflicts = 0, due = %lld, "
               "error = CASE WHEN attempts = 0 THEN '" DELAY_ERROR "' ELSE error END, "
               "failed = CASE WHEN attempts = 0 THEN {now} ELSE failed END",
               due_after(charge, items[0]->delay));
    const char *keys[DC_BATCH_MAX];
    for (size_t i = 0; i < count; i++) {
        keys[i] = items[i]->key;
    }
    add_where(&sql, charge->job, keys, count);
    return dc_db_run(db, &sql, NULL);
}

/* Replaces what earlier items with their ids have left. */
static dc_status add_first_delay(dc_db *db, const dc_charge *charge, const dc_item *const *items,
                                 size_t count)
{
    dc_sql sql = {0};
    dc_sql_add(&sql,
               "INSERT INTO {drucron_failure} (job, item, fingerprint, state, error, delays, due, failed) "
               "VALUES ");
    for (size_t i = 0; i < count; i++) {
        dc_sql_add(&sql, "%s(?, ?, ?, '%s', '" DELAY_ERROR "', 1, %lld, {now})", i > 0 ? "," : "",
                   item_states[DC_RECORD_DELAYED], due_after(charge, items[i]->delay));
        dc_sql_bind(&sql, charge->job);
        dc_sql_bind(&sql, items[i]->key);
        dc_sql_bind(&sql, items[i]->fingerprint);
    }
    dc_status status = dc_db_run(db, &sql, NULL);
    if (status != DC_DUPLICATE) {
        return status;
    }
    status = DC_OK;
    for (size_t i = 0; i < count && status == DC_OK; i++) {
        dc_charge delay = {.job = charge->job,
                           .item = items[i]->key,
                           .fingerprint = items[i]->fingerprint,
                           .error = DELAY_ERROR,
                           .owner = ""};
        dc_record record;
        bool counted = false;
        status = read_record(db, &delay, &record, &counted);
        if (status == DC_OK && record.state == DC_RECORD_NONE) {
            record.delays = 1;
            status = write_record(db, &delay, &record, item_states[DC_RECORD_DELAYED],
                                  due_after(charge, items[i]->delay), false);
        }
    }
    return status;
}

static bool is_like(const dc_item *first, const dc_item *item)
{
    return first->record == DC_RECORD_NONE ? item->record == DC_RECORD_NONE
                                           : item->record != DC_RECORD_NONE && item->delay == first->delay;
}

dc_status dc_failures_count_delays(dc_db *db, const dc_charge *charge, const dc_item *const *items,
                                   size_t count)
{
    dc_status status = DC_OK;
    for (size_t first = 0, end = 1; first < count && status == DC_OK; first = end++) {
        while (end < count && is_like(items[first], items[end])) {
            end++;
        }
        status = (items[first]->record == DC_RECORD_NONE ? add_first_delay
                                                         : add_delay)(db, charge, items + first, end - first);
    }
    return status;
}

static dc_charge of_whole_job(const dc_charge *charge)
{
    return (dc_charge){
        .job = charge->job, .item = "", .fingerprint = "", .error = charge->error, .owner = charge->owner};
}

dc_status dc_failures_charge_job(dc_db *db, const dc_charge *charge, dc_job_state state)
{
    dc_charge whole = of_whole_job(charge);
    dc_record record;
    bool counted = false;
    dc_status status = read_record(db, &whole, &record, &counted);
    if (status != DC_OK || counted) {
        return status;
    }
    record.attempts = record.deaths = state == DC_JOB_GREEDY ? 0 : record.deaths + 1;
    return write_record(db, &whole, &record, job_states[state], 0, record.state != DC_RECORD_NONE);
}

void dc_failures_judge_death(const dc_settings *settings, const dc_charge *charge, dc_record *record)
{
    bool proves = charge->fair && !charge->stopping && !charge->item_guessed;
    record->attempts += proves;
    record->deaths += proves;
    /* One that was set aside before has been tried by hand. */
    bool convicted =
        record->state == DC_RECORD_ASIDE ||
        (proves && (record->deaths >= settings->max_deaths || is_out_of_attempts(charge, record)));
    bool was_for_cli = record->state == DC_RECORD_FOR_CLI;
    if (convicted && charge->outgrew_web) {
        /* The command line gives it as many tries again. */
        *record = (dc_record){.state = DC_RECORD_FOR_CLI};
    } else {
        record->state = convicted ? DC_RECORD_ASIDE : was_for_cli ? DC_RECORD_FOR_CLI : DC_RECORD_SUSPECT;
    }
}

const char *dc_failures_describe_death(const dc_charge *charge, const dc_record *record,
                                       char text[DC_ERROR_SIZE])
{
    bool is_kept = record->state == DC_RECORD_FOR_CLI && record->deaths == 0 && charge->outgrew_web;
    dc_format(text, DC_ERROR_SIZE, "%s%s",
              is_kept ? "It needs more time or memory than a web request has, and is kept for cron on the "
                        "command line. "
                      : "",
              charge->error);
    return text;
}

dc_status dc_failures_charge_death(dc_db *db, const dc_settings *settings, const dc_charge *charge,
                                   dc_record *record)
{
    *record = (dc_record){0};
    dc_charge whole = of_whole_job(charge);
    dc_record job;
    bool counted = false;
    dc_status status = read_record(db, &whole, &job, &counted);
    counted = charge->item[0] == '\0';
    status = counted || status != DC_OK ? status : read_record(db, charge, record, &counted);
    bool again =
        (record->state == DC_RECORD_SUSPECT || record->state == DC_RECORD_FOR_CLI) && !charge->stopping;
    /* Hooks leave few items a fair try on the web. So there all the job's deaths count, if the last is fair.
     */
    long long web_tries_left =
        again && charge->outgrew_web ? settings->max_deaths - job.deaths - 1 : DC_FOREVER;
    record->deaths = charge->fair && web_tries_left <= 0 ? settings->max_deaths : record->deaths;
    bool goes_first = charge->fair ? web_tries_left == 1
                                   : web_tries_left <= 1 || (again && job.deaths + 1 >= DEATHS_BEFORE_TRIAL);
    if (status == DC_OK && !counted) {
        bool exists = record->state != DC_RECORD_NONE;
        dc_failures_judge_death(settings, charge, record);
        char error[DC_ERROR_SIZE];
        dc_charge death = *charge;
        death.error = dc_failures_describe_death(charge, record, error);
        status = write_record(db, &death, record, item_states[record->state], 0, exists);
    }
    dc_job_state state = charge->item_guessed ? DC_JOB_SEARCH : goes_first ? DC_JOB_TRIAL : DC_JOB_SUSPECT;
    return status == DC_OK ? dc_failures_charge_job(db, charge, state) : status;
}

dc_status dc_failures_clear(dc_db *db, const char *job, const char *const *items, size_t count)
{
    dc_sql sql = {0};
    dc_sql_add(&sql, "DELETE FROM {drucron_failure}");
    add_where(&sql, job, items, count);
    return dc_db_run(db, &sql, NULL);
}

dc_status dc_failures_exist(dc_db *db, const char *job, bool *exist)
{
    return dc_db_execute(db, exist, DC_BIND(job),
                         "SELECT item FROM {drucron_failure} WHERE job = ? AND item > '' LIMIT 1");
}

dc_status dc_failures_recall(dc_db *db, const char *job, dc_batch *batch, dc_time since, bool on_web)
{
    dc_sql sql = {0};
    dc_sql_add(&sql,
               "SELECT item, state, fingerprint, CASE WHEN deaths > 1 THEN ABS({now} - failed) ELSE -1 END "
               "FROM {drucron_failure}");
    const char *keys[DC_BATCH_MAX];
    for (size_t i = 0; i < batch->count; i++) {
        keys[i] = batch->items[i].key;
    }
    add_where(&sql, job, keys, batch->count);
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
            dc_record_state state = item_state(&rows, row, 1);
            bool is_suspect = state == DC_RECORD_SUSPECT || state == DC_RECORD_FOR_CLI;
            long long age_ms = dc_result_number(&rows, row, 3);
            bool rests = (age_ms >= 0 && age_ms <= rest_ms) || (state == DC_RECORD_FOR_CLI && on_web);
            item->record = !is_suspect ? state : rests ? DC_RECORD_RESTING : DC_RECORD_SUSPECT;
        }
    }
    dc_result_free(&rows);
    return status;
}

/* A job's own record is the first of its rows. Reading on from job to job passes few of its items'. */
static dc_status list_jobs_with_record(dc_db *db, char ***jobs)
{
    char after[4 * DC_JOB_SIZE] = "";
    dc_status status = DC_OK;
    for (size_t found = ROWS_AT_A_TIME; status == DC_OK && found == ROWS_AT_A_TIME;) {
        dc_result rows;
        status =
            dc_db_select(db, &rows, DC_BIND(after),
                         "SELECT job, item FROM {drucron_failure} WHERE job > ? ORDER BY job, item LIMIT %d",
                         ROWS_AT_A_TIME);
        found = dc_result_rows(&rows);
        for (size_t row = 0; row < found; row++) {
            dc_format(after, sizeof after, "%s", dc_result_text(&rows, row, 0));
            *jobs = dc_result_equals(&rows, row, 1, "") ? dc_add_text(*jobs, after) : *jobs;
        }
        dc_result_free(&rows);
    }
    return status;
}

dc_status dc_failures_last_jobs(dc_db *db, dc_result *jobs)
{
    *jobs = (dc_result){0};
    char **ids = NULL;
    dc_status status = list_jobs_with_record(db, &ids);
    if (status == DC_OK && ids != NULL) {
        dc_sql sql = {0};
        dc_sql_add(&sql, "SELECT job, state FROM {drucron_failure} WHERE item = '' AND job IN (");
        for (char **id = ids; *id != NULL; id++) {
            dc_sql_add(&sql, "%s", id[1] != NULL ? "?," : "?) ORDER BY failed, job");
            dc_sql_bind(&sql, *id);
        }
        status = dc_db_run(db, &sql, jobs);
    }
    dc_free_texts(ids);
    return status;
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
