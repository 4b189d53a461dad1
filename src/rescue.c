#include "rescue.h"

#include "failures.h"
#include "lease.h"
#include "lock.h"
#include "recorder.h"

#include <string.h>

typedef struct {
    const dc_owner *rescuer;
    dc_db *db;
    dc_host *host;
} rescue;

enum { SURVEY_ID, SURVEY_BEAT, SURVEY_SILENT, SURVEY_HEARTBEAT, SURVEY_BEING_RESCUED, SURVEY_STUCK };
enum { BODY_JOB, BODY_ANNOUNCED, BODY_BATCH, BODY_LEASE, BODY_STOPPING, BODY_HOST, BODY_PID };

typedef enum { ALIVE, SILENT, GONE } condition;

static dc_status survey(const rescue *self, dc_result *owners)
{
    return dc_db_select(
        self->db, owners, NULL,
        "SELECT id, beat, CASE WHEN {now} - beat > patience THEN 1 ELSE 0 END, heartbeat, rescuer, "
        "CASE WHEN run_lock = 1 AND {now} - since > %lld THEN 1 ELSE 0 END "
        "FROM {drucron_owner}",
        self->rescuer->settings->lock_timeout / DC_MS);
}

static condition condition_of(const dc_result *owners, size_t row)
{
    condition by_silence = dc_result_number(owners, row, SURVEY_SILENT) != 0 ? SILENT : ALIVE;
    /* A rescuer signs with a fresh beat, and is then left to it unless it falls silent too. */
    if (dc_result_text(owners, row, SURVEY_BEING_RESCUED) != NULL) {
        return by_silence;
    }
    dc_flight flight;
    dc_shared_state recorder = dc_recorder_read(dc_result_text(owners, row, SURVEY_ID), &flight);
    if (recorder == DC_SHARED_ORPHANED) {
        return GONE;
    }
    /* A process that has a heartbeat and does not beat is frozen; one without is just busy. */
    return recorder == DC_SHARED_HELD && dc_result_number(owners, row, SURVEY_HEARTBEAT) == 0 ? ALIVE
                                                                                              : by_silence;
}

typedef struct {
    const char *id;
    dc_result row;
    const char *job;
    const char *batch; /* NULL for none */
    long long lease;
    char error[DC_ERROR_SIZE];
} body;

static dc_status charge(const rescue *self, const body *dead, const char *item, bool unproven)
{
    dc_charge death = {dead->job, item, DC_VERDICT_DEATH, dead->error, dead->id, unproven, 0};
    dc_record record;
    dc_status status = dc_failures_charge(self->db, self->rescuer->settings, &death, &record);
    if (status != DC_OK || record.state != DC_RECORD_ASIDE) {
        return status;
    }
    self->host->set_aside(self->host, dead->job, item, dead->error);
    if (dead->batch != NULL && dc_lease_is_id_list(item)) {
        status =
            dc_db_execute(self->db, NULL, NULL,
                          "UPDATE {queue} SET expire = %lld WHERE item_id IN (%s) AND expire IN (0, %lld)",
                          DC_ASIDE_EXPIRE, item, dead->lease);
    }
    return status;
}

/* Without a recorder there is only the batch. Its first unfinished item was the one in flight, unless
 * the worker is fast; so the queue is a suspect too, and goes one item at a time for a while. */
static dc_status charge_batch(const rescue *self, const body *dead, char *item)
{
    dc_result rows;
    dc_status status =
        dc_db_select(self->db, &rows, NULL,
                     "SELECT item_id FROM {queue} WHERE item_id IN (%s) AND expire IN (0, %lld) "
                     "ORDER BY created, item_id LIMIT 2",
                     dead->batch, dead->lease);
    size_t left = dc_result_rows(&rows);
    if (left > 0) {
        dc_format(item, DC_KEY_SIZE, "%lld", dc_result_number(&rows, 0, 0));
        status = charge(self, dead, item, left > 1);
    }
    dc_result_free(&rows);
    return status == DC_OK && left > 1 ? charge(self, dead, "", true) : status;
}

static dc_status assign_blame(const rescue *self, const body *dead)
{
    dc_flight flight;
    bool recorded = dc_recorder_read(dead->id, &flight) != DC_SHARED_ABSENT;
    bool stopping = flight.stopping != 0 || dc_result_number(&dead->row, 0, BODY_STOPPING) != 0;
    if (dead->job == NULL || stopping || (recorded && flight.in_call == 0)) {
        return DC_OK;
    }
    const char *announced = dc_result_text(&dead->row, 0, BODY_ANNOUNCED);
    char item[DC_KEY_SIZE];
    dc_format(item, sizeof item, "%s", recorded ? flight.item : announced != NULL ? announced : "");

    bool known = recorded || announced != NULL || dead->batch == NULL;
    dc_status status = known ? charge(self, dead, item, false) : charge_batch(self, dead, item);
    if (status == DC_OK) {
        self->host->died(self->host, dead->job, item, dead->error);
    }
    return status;
}

/* Each step bears repeating, so a rescuer that dies halfway is simply rescued after. */
static dc_status free_holdings(const rescue *self, const char *id, bool with_blame)
{
    body dead = {.id = id};
    dc_status status = dc_db_select(
        self->db, &dead.row, DC_BIND(id),
        "SELECT job, announced, batch, lease, stopping, host, pid FROM {drucron_owner} WHERE id = ?");
    const char *batch = dc_result_text(&dead.row, 0, BODY_BATCH);
    const char *host = dc_result_text(&dead.row, 0, BODY_HOST);
    dead.job = dc_result_text(&dead.row, 0, BODY_JOB);
    dead.batch = dc_lease_is_id_list(batch) ? batch : NULL;
    dead.lease = dc_result_number(&dead.row, 0, BODY_LEASE);
    dc_format(dead.error, sizeof dead.error, "Process %lld on %s was killed, crashed or stopped responding",
              dc_result_number(&dead.row, 0, BODY_PID), host == NULL ? "" : host);

    if (status == DC_OK && with_blame) {
        status = assign_blame(self, &dead);
    }
    if (status == DC_OK && dead.batch != NULL) {
        status = dc_db_execute(self->db, NULL, DC_BIND(id, self->rescuer->id),
                               "UPDATE {queue} SET expire = 0 WHERE item_id IN (%s) AND expire = "
                               "(SELECT lease FROM {drucron_owner} WHERE id = ? AND rescuer = ?)",
                               dead.batch);
    }
    dc_result_free(&dead.row);
    /* A dropped queue table leaves nothing to free, and must not leave the owner there for good. */
    if (status == DC_OK || status == DC_NO_TABLE) {
        status = dc_db_execute(self->db, NULL, DC_BIND(id), "DELETE FROM {drucron_owner} WHERE id = ?");
    }
    if (status != DC_OK) {
        return status;
    }
    dc_recorder_remove(id);
    return dc_gate_close_if_empty(self->db);
}

/* Signs the row, unless it has beaten since the survey or another rescuer came first. */
static dc_status rescue_owner(const rescue *self, const dc_result *owners, size_t row, bool forced,
                              long long *rescued)
{
    const char *id = dc_result_text(owners, row, SURVEY_ID);
    bool signed_row = false;
    dc_status status =
        dc_db_execute(self->db, &signed_row, DC_BIND(self->rescuer->id, id, self->rescuer->id),
                      "UPDATE {drucron_owner} SET rescuer = ?, beat = {now} + 1, patience = %lld "
                      "WHERE id = ? AND (beat %s %lld OR rescuer = ?)",
                      self->rescuer->settings->dead_after / DC_MS, forced ? ">=" : "=",
                      dc_result_number(owners, row, SURVEY_BEAT));
    if (status != DC_OK || !signed_row) {
        return status;
    }
    ++*rescued;
    return free_holdings(self, id, !forced);
}

/* The stuck owner keeps its job's slot, which is what makes the next run skip that job. */
static dc_status take_run_lock(const rescue *self, const char *id)
{
    return dc_db_execute(
        self->db, NULL, DC_BIND(id),
        "UPDATE {drucron_owner} SET run_lock = NULL, gate = 0 WHERE id = ? AND {now} - since > %lld",
        self->rescuer->settings->lock_timeout / DC_MS);
}

dc_status dc_rescue(const dc_owner *rescuer, dc_db *db, dc_host *host, const char *forced, long long *rescued)
{
    rescue self = {rescuer, db, host};
    dc_result owners;
    dc_status status = survey(&self, &owners);
    bool paused = false;

    for (size_t row = 0; row < dc_result_rows(&owners) && status == DC_OK; row++) {
        const char *id = dc_result_text(&owners, row, SURVEY_ID);
        if (id == NULL) {
            continue;
        }
        condition found = condition_of(&owners, row);
        bool by_force = found == ALIVE && forced != NULL && strcmp(id, forced) == 0;
        /* The database may just have come back, and a live owner's thread be about to beat. */
        if (found == SILENT && dc_result_number(&owners, row, SURVEY_HEARTBEAT) != 0 && !paused) {
            paused = true;
            dc_time until = dc_monotonic() + DC_MAX(rescuer->settings->dead_after / 8, DC_SECOND);
            while (dc_monotonic() < until) {
                dc_sleep(until - dc_monotonic());
            }
        }
        if (found != ALIVE || by_force) {
            status = rescue_owner(&self, &owners, row, by_force, rescued);
        } else if (rescuer->mode == DC_LOCK_EXCLUSIVE && dc_result_number(&owners, row, SURVEY_STUCK) != 0) {
            status = take_run_lock(&self, id);
        }
    }
    dc_result_free(&owners);
    return status;
}
