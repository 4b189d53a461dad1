#include "src/liveness/estate.h"

#include "src/liveness/host_lock.h"
#include "src/liveness/lock.h"
#include "src/liveness/recorder.h"
#include "src/run/failures.h"
#include "src/run/history.h"
#include "src/store/lease.h"

#define COLUMNS                                                                                              \
    "job, COALESCE(announced, CASE WHEN held_until > 0 THEN item END), fingerprint, fair, held_until, "      \
    "batch, lease, newest, lock_until, stopping, host, pid, "                                                \
    "job_since, stack, memory, lock_id"
enum {
    JOB,
    ANNOUNCED,
    FINGERPRINT,
    FAIR,
    HELD_UNTIL,
    BATCH,
    LEASE,
    NEWEST,
    LOCK_UNTIL,
    STOPPING,
    HOSTNAME,
    PID,
    JOB_SINCE,
    STACK,
    MEMORY,
    LOCK_ID
};

typedef struct {
    const dc_owner *rescuer;
    dc_db *db;
    dc_host *host;

    const char *owner;
    long long last_beat;
    dc_result row;
    const char *job;   /* NULL for none */
    const char *batch; /* NULL for none */
    dc_announcement announced;
    bool recorded; /* it ran on this machine */
    dc_flight flight;
    char error[DC_ERROR_SIZE];
    long long item_free_from; /* the Unix time until which the item in flight pauses; 0 for not at all */
} estate;

static long long number(const estate *self, size_t column)
{
    return dc_result_number(&self->row, 0, column);
}

static const char *text(const estate *self, size_t column)
{
    return dc_result_text(&self->row, 0, column);
}

static dc_announcement name_item(const char *item, const char *fingerprint, bool fair)
{
    dc_announcement named = {.fair = fair};
    dc_format(named.item, DC_KEY_SIZE, "%s", item == NULL ? "" : item);
    dc_format(named.fingerprint, DC_KEY_SIZE, "%s", item == NULL || fingerprint == NULL ? "" : fingerprint);
    return named;
}

static dc_status read_estate(estate *self)
{
    dc_status status = dc_db_select(self->db, &self->row, DC_BIND(self->owner),
                                    "SELECT " COLUMNS " FROM {drucron_owner} WHERE id = ?");
    self->job = text(self, JOB);
    self->batch = dc_lease_is_id_list(text(self, BATCH)) ? text(self, BATCH) : NULL;
    self->announced = name_item(text(self, ANNOUNCED), text(self, FINGERPRINT), number(self, FAIR) != 0);
    self->announced.held_until = number(self, HELD_UNTIL);
    self->recorded =
        dc_recorder_read(self->owner, self->rescuer->settings->site, &self->flight) != DC_SHARED_ABSENT;
    if (self->flight.over_limit != 0) {
        dc_describe_overrun(self->error, self->job == NULL ? "" : self->job, self->flight.time_limit, true);
    } else {
        dc_format(self->error, sizeof self->error, "Process %lld on %s %s", number(self, PID),
                  text(self, HOSTNAME) == NULL ? "" : text(self, HOSTNAME),
                  self->flight.stopping != 0 || number(self, STOPPING) != 0
                      ? "was asked to stop, and was killed before it had"
                      : "was killed, crashed or stopped responding");
    }
    return status;
}

/* Without a recorder there is only the batch. Its first unfinished item was the one in flight, unless the
 * worker is fast. */
static dc_status guess_item(const estate *self, dc_announcement *culprit, bool *guessed)
{
    dc_result rows;
    dc_status status =
        dc_db_select(self->db, &rows, NULL,
                     "SELECT item_id, " DC_FINGERPRINT " FROM {queue} WHERE item_id IN (%s) "
                     "AND expire IN (0, %lld) AND created <= %lld ORDER BY created, item_id LIMIT 2",
                     self->batch, number(self, LEASE), number(self, NEWEST));
    *culprit = name_item(dc_result_text(&rows, 0, 0), dc_result_text(&rows, 0, 1), false);
    *guessed = dc_result_rows(&rows) > 1;
    dc_result_free(&rows);
    return status;
}

/* A call that was ended for its time limit has failed like any other, but its job goes last. */
static dc_status charge_overrun(estate *self, dc_charge *charge, dc_record *record)
{
    const dc_settings *settings = self->rescuer->settings;
    dc_status status = DC_OK;
    if (charge->item[0] != '\0') {
        charge->now = self->host->now(self->host);
        charge->lease = self->flight.lease;
        charge->backoff = &self->flight.backoff;
        status = dc_failures_charge(self->db, settings, charge, DC_VERDICT_FAILURE, 0, record);
        long long pause = record->wait > 0 ? record->wait : charge->lease;
        self->item_free_from = DC_MAX(self->item_free_from, charge->now + pause);
    }
    return status == DC_OK ? dc_failures_charge_job(self->db, charge, DC_JOB_SUSPECT) : status;
}

static dc_time time_in_job(const estate *self)
{
    return self->recorded ? self->flight.awake_at - self->flight.job_started_at
                          : (self->last_beat - number(self, JOB_SINCE)) * DC_MS;
}

/* A web server ends a request that is over its time with a signal, and no such limit is under a second. Of a
 * process on another machine, it is taken that it served the web if its rescuer does. */
static bool outgrew_web(const estate *self)
{
    bool on_web = self->recorded ? self->flight.on_web != 0 : self->host->on_web;
    return on_web && time_in_job(self) >= DC_SECOND / 2;
}

static dc_status report_death(const estate *self, const char *item)
{
    const dc_flight *flight = &self->flight;
    bool has_stack = flight->stack[0] != '\0';
    dc_death death = {.job = self->job,
                      .item = item,
                      .error = self->error,
                      .hostname = text(self, HOSTNAME),
                      .stack = has_stack ? flight->stack : text(self, STACK),
                      .memory = has_stack ? flight->memory : number(self, MEMORY),
                      .started_at = number(self, JOB_SINCE) * DC_MS,
                      .took = DC_MAX(time_in_job(self), 0),
                      .succeeded = flight->succeeded,
                      .over_limit = flight->over_limit != 0};
    self->host->died(self->host, self->job, item, self->error);
    dc_status status = dc_history_add_death(self->db, self->rescuer->settings, &death);
    self->host->rescued(self->host, &death);
    return status;
}

static dc_status assign_blame(estate *self)
{
    const dc_flight *flight = &self->flight;
    if (self->job == NULL || number(self, PID) == 0 || (self->recorded && flight->in_call == 0)) {
        return DC_OK;
    }
    dc_announcement culprit =
        self->recorded ? name_item(flight->item, flight->fingerprint, flight->fair != 0) : self->announced;
    dc_charge charge = {.job = self->job,
                        .item = culprit.item,
                        .fingerprint = culprit.fingerprint,
                        .error = self->error,
                        .owner = self->owner,
                        .max_attempts = flight->max_attempts,
                        .fair = culprit.fair,
                        .outgrew_web = outgrew_web(self),
                        .stopping = flight->stopping != 0 || number(self, STOPPING) != 0};
    dc_status status = DC_OK;
    if (!self->recorded && culprit.item[0] == '\0' && self->batch != NULL) {
        charge.fair = false;
        status = guess_item(self, &culprit, &charge.item_guessed);
    }
    dc_record record = {0};
    if (status == DC_OK) {
        status = flight->over_limit != 0
                     ? charge_overrun(self, &charge, &record)
                     : dc_failures_charge_death(self->db, self->rescuer->settings, &charge, &record);
    }
    if (status != DC_OK) {
        return status;
    }
    char error[DC_ERROR_SIZE];
    dc_format(self->error, sizeof self->error, "%s", dc_failures_describe_death(&charge, &record, error));
    bool aside = record.state == DC_RECORD_ASIDE;
    if (aside) {
        self->host->set_aside(self->host, self->job, culprit.item, self->error);
    }
    if ((aside || self->item_free_from > 0) && self->batch != NULL && dc_lease_is_id_list(culprit.item)) {
        /* Never the batch's own expiry, whose items are about to be freed. */
        long long expire =
            aside ? DC_EXPIRE_ASIDE : self->item_free_from + (self->item_free_from == number(self, LEASE));
        status =
            dc_db_execute(self->db, NULL, DC_BIND(culprit.fingerprint),
                          "UPDATE {queue} SET expire = %lld WHERE item_id IN (%s) AND expire IN (0, %lld) "
                          "AND " DC_FINGERPRINT " = ?",
                          expire, culprit.item, number(self, LEASE));
    }
    dc_status reported = report_death(self, culprit.item);
    return status == DC_OK ? reported : status;
}

/* Before its item is free: a worker that finds its lock taken may skip the work, and have the item deleted.
 */
static dc_status free_locks(estate *self)
{
    long long wait = 0;
    dc_status status = dc_host_lock_free_all(self->db, self->host, text(self, LOCK_ID), &wait);
    self->item_free_from = wait > 0 ? self->host->now(self->host) + wait : 0;
    return status;
}

/* The list goes in the same statement. Whoever takes the items next may get the very same expiry, and a
 * repeat would free that lease too. */
static dc_status free_batch(const estate *self)
{
    return dc_db_execute(self->db, NULL, DC_BIND(self->owner, self->rescuer->id),
                         "UPDATE {drucron_owner} o LEFT JOIN {queue} q FORCE INDEX (PRIMARY) "
                         "ON q.item_id IN (%s) AND q.expire = o.lease SET q.expire = 0, o.batch = NULL "
                         "WHERE o.id = ? AND o.rescuer = ? AND o.batch IS NOT NULL",
                         self->batch);
}

/* The row goes, unless the host cannot give its item back now. Then all of it goes but that item. */
static dc_status remove_row(const estate *self)
{
    bool holds_item = self->job != NULL && self->announced.held_until > 0;
    if (holds_item && !self->host->give_back(self->host, self->job, &self->announced, self->item_free_from)) {
        return dc_db_execute(
            self->db, NULL, DC_BIND(self->owner),
            "UPDATE {drucron_owner} SET pid = 0, beat = 0, heartbeat = 0, run_lock = NULL, "
            "cron_lock = 0, lock_until = 0, slot = NULL, batch = NULL, lock_id = NULL WHERE id = ?");
    }
    return dc_db_execute(self->db, NULL, DC_BIND(self->owner), "DELETE FROM {drucron_owner} WHERE id = ?");
}

dc_status dc_estate_settle(const dc_owner *rescuer, dc_db *db, dc_host *host, const char *owner,
                           long long last_beat, bool with_blame)
{
    estate *self =
        &(estate){.rescuer = rescuer, .db = db, .host = host, .owner = owner, .last_beat = last_beat};
    dc_status status = read_estate(self);
    if (status == DC_OK) {
        status = dc_host_lock_pass_on(db, number(self, LOCK_UNTIL));
    }
    if (status == DC_OK) {
        status = free_locks(self);
    }
    if (status == DC_OK && with_blame) {
        status = assign_blame(self);
    }
    if (status == DC_OK && self->batch != NULL) {
        status = free_batch(self);
    }
    /* A dropped queue table leaves nothing to free, and must not leave the owner there for good. */
    if (status == DC_OK || status == DC_NO_TABLE) {
        status = remove_row(self);
    }
    dc_result_free(&self->row);
    if (status != DC_OK) {
        return status;
    }
    dc_recorder_remove(owner, rescuer->settings->site);
    return dc_cron_lock_release_if_unused(db);
}
