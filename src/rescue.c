#include "rescue.h"

#include "failures.h"
#include "host_lock.h"
#include "lease.h"
#include "lock.h"
#include "recorder.h"

#include <string.h>

typedef struct {
    const dc_owner *rescuer;
    dc_db *db;
    dc_host *host;
} rescue;

enum {
    SURVEY_ID,
    SURVEY_BEAT,
    SURVEY_SILENCE,
    SURVEY_PATIENCE,
    SURVEY_HEARTBEAT,
    SURVEY_RESCUER,
    SURVEY_STUCK
};
enum {
    BODY_JOB,
    BODY_ANNOUNCED,
    BODY_FINGERPRINT,
    BODY_HELD_UNTIL,
    BODY_BATCH,
    BODY_LEASE,
    BODY_NEWEST,
    BODY_LOCK_UNTIL,
    BODY_STOPPING,
    BODY_HOST,
    BODY_PID
};

typedef enum { ALIVE, SILENT, GONE } condition;

static dc_status survey(const rescue *self, dc_result *owners)
{
    /* A beat from the future was written while the clock was wrong, and is as good as none. */
    return dc_db_select(self->db, owners, NULL,
                        "SELECT id, beat, ABS({now} - beat), patience, heartbeat, rescuer, "
                        "CASE WHEN run_lock = 1 AND {now} - since > %lld THEN 1 ELSE 0 END "
                        "FROM {drucron_owner}",
                        self->rescuer->settings->lock_timeout / DC_MS);
}

static condition condition_of(const rescue *self, const dc_result *owners, size_t row)
{
    long long patience = dc_result_number(owners, row, SURVEY_PATIENCE);
    condition by_silence = dc_result_number(owners, row, SURVEY_SILENCE) > patience ? SILENT : ALIVE;
    /* A rescuer signs with a fresh beat, and is then left to it unless it falls silent too. */
    if (dc_result_text(owners, row, SURVEY_RESCUER) != NULL) {
        return by_silence;
    }
    dc_flight flight;
    dc_shared_state recorder =
        dc_recorder_read(dc_result_text(owners, row, SURVEY_ID), self->rescuer->settings->site, &flight);
    if (recorder != DC_SHARED_HELD) {
        return recorder == DC_SHARED_ORPHANED ? GONE : by_silence;
    }
    /* It exists. Without a heartbeat, silence is just a long job; with one, its thread may be awake still. */
    bool frozen = dc_result_number(owners, row, SURVEY_HEARTBEAT) != 0 &&
                  dc_monotonic() - flight.awake_at > patience * DC_MS;
    return frozen ? by_silence : ALIVE;
}

typedef struct {
    const char *id;
    dc_result row;
    const char *job;
    const char *batch; /* NULL for none */
    long long lease;
    dc_announcement announced;
    char error[DC_ERROR_SIZE];
} body;

static dc_status charge(const rescue *self, const body *dead, const dc_announcement *culprit, bool unproven)
{
    dc_charge death = {.job = dead->job,
                       .item = culprit->item,
                       .fingerprint = culprit->fingerprint,
                       .kind = DC_VERDICT_DEATH,
                       .error = dead->error,
                       .owner = dead->id,
                       .unproven = unproven};
    dc_record record;
    dc_status status = dc_failures_charge(self->db, self->rescuer->settings, &death, &record);
    if (status != DC_OK || record.state != DC_RECORD_ASIDE) {
        return status;
    }
    self->host->set_aside(self->host, dead->job, culprit->item, dead->error);
    if (dead->batch != NULL && dc_lease_is_id_list(culprit->item)) {
        status =
            dc_db_execute(self->db, NULL, DC_BIND(culprit->fingerprint),
                          "UPDATE {queue} SET expire = %lld WHERE item_id IN (%s) AND expire IN (0, %lld) "
                          "AND " DC_FINGERPRINT " = ?",
                          DC_ASIDE_EXPIRE, culprit->item, dead->lease);
    }
    return status;
}

static dc_announcement name_item(const char *item, const char *fingerprint)
{
    dc_announcement named = {0};
    dc_format(named.item, DC_KEY_SIZE, "%s", item == NULL ? "" : item);
    dc_format(named.fingerprint, DC_KEY_SIZE, "%s", item == NULL || fingerprint == NULL ? "" : fingerprint);
    return named;
}

/* Without a recorder there is only the batch. Its first unfinished item was the one in flight, unless
 * the worker is fast; so the queue is a suspect too, and goes one item at a time for a while. */
static dc_status charge_batch(const rescue *self, const body *dead, dc_announcement *culprit)
{
    dc_result rows;
    dc_status status =
        dc_db_select(self->db, &rows, NULL,
                     "SELECT item_id, " DC_FINGERPRINT " FROM {queue} WHERE item_id IN (%s) "
                     "AND expire IN (0, %lld) AND created <= %lld ORDER BY created, item_id LIMIT 2",
                     dead->batch, dead->lease, dc_result_number(&dead->row, 0, BODY_NEWEST));
    size_t left = dc_result_rows(&rows);
    if (left > 0) {
        *culprit = name_item(dc_result_text(&rows, 0, 0), dc_result_text(&rows, 0, 1));
        status = charge(self, dead, culprit, left > 1);
    }
    dc_result_free(&rows);
    return status == DC_OK && left > 1 ? charge(self, dead, &(dc_announcement){0}, true) : status;
}

static dc_status assign_blame(const rescue *self, const body *dead)
{
    dc_flight flight;
    bool recorded = dc_recorder_read(dead->id, self->rescuer->settings->site, &flight) != DC_SHARED_ABSENT;
    bool stopping = flight.stopping != 0 || dc_result_number(&dead->row, 0, BODY_STOPPING) != 0;
    if (dead->job == NULL || stopping || (recorded && flight.in_call == 0)) {
        return DC_OK;
    }
    dc_announcement culprit = recorded ? name_item(flight.item, flight.fingerprint) : dead->announced;
    bool known = recorded || culprit.item[0] != '\0' || dead->batch == NULL;
    dc_status status = known ? charge(self, dead, &culprit, false) : charge_batch(self, dead, &culprit);
    if (status == DC_OK) {
        self->host->died(self->host, dead->job, culprit.item, dead->error);
    }
    return status;
}

static dc_status read_body(const rescue *self, body *dead)
{
    dc_status status = dc_db_select(self->db, &dead->row, DC_BIND(dead->id),
                                    "SELECT job, announced, fingerprint, held_until, batch, lease, newest, "
                                    "lock_until, stopping, host, pid FROM {drucron_owner} WHERE id = ?");
    const dc_result *row = &dead->row;
    const char *batch = dc_result_text(row, 0, BODY_BATCH);
    const char *host = dc_result_text(row, 0, BODY_HOST);
    dead->job = dc_result_text(row, 0, BODY_JOB);
    dead->batch = dc_lease_is_id_list(batch) ? batch : NULL;
    dead->lease = dc_result_number(row, 0, BODY_LEASE);
    dead->announced =
        name_item(dc_result_text(row, 0, BODY_ANNOUNCED), dc_result_text(row, 0, BODY_FINGERPRINT));
    dead->announced.held_until = dc_result_number(row, 0, BODY_HELD_UNTIL);
    dc_format(dead->error, sizeof dead->error, "Process %lld on %s was killed, crashed or stopped responding",
              dc_result_number(row, 0, BODY_PID), host == NULL ? "" : host);
    return status;
}

/* The row goes, unless the host cannot give its item back now. Then all of it goes but that item. */
static dc_status remove_row(const rescue *self, const body *dead)
{
    bool holds_item = dead->job != NULL && dead->announced.held_until > 0;
    if (holds_item && !self->host->give_back(self->host, dead->job, &dead->announced)) {
        return dc_db_execute(
            self->db, NULL, DC_BIND(dead->id),
            "UPDATE {drucron_owner} SET pid = 0, beat = 0, heartbeat = 0, stopping = 1, "
            "run_lock = NULL, gate = 0, lock_until = 0, slot = NULL, batch = NULL WHERE id = ?");
    }
    return dc_db_execute(self->db, NULL, DC_BIND(dead->id), "DELETE FROM {drucron_owner} WHERE id = ?");
}

/* Each step bears repeating, so a rescuer that dies halfway is simply rescued after. */
static dc_status free_holdings(const rescue *self, const char *id, bool with_blame)
{
    body dead = {.id = id};
    dc_status status = read_body(self, &dead);
    if (status == DC_OK) {
        status = dc_host_lock_bequeath(self->db, dc_result_number(&dead.row, 0, BODY_LOCK_UNTIL));
    }
    if (status == DC_OK && with_blame) {
        status = assign_blame(self, &dead);
    }
    if (status == DC_OK && dead.batch != NULL) {
        status = dc_db_execute(self->db, NULL, DC_BIND(id, self->rescuer->id),
                               "UPDATE {queue} SET expire = 0 WHERE item_id IN (%s) AND expire = "
                               "(SELECT lease FROM {drucron_owner} WHERE id = ? AND rescuer = ?)",
                               dead.batch);
    }
    /* A dropped queue table leaves nothing to free, and must not leave the owner there for good. */
    if (status == DC_OK || status == DC_NO_TABLE) {
        status = remove_row(self, &dead);
    }
    dc_result_free(&dead.row);
    if (status != DC_OK) {
        return status;
    }
    dc_recorder_remove(id, self->rescuer->settings->site);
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

/* The database may just have come back, or its clock have jumped: a live owner gets time for its next beat.
 */
static void await_next_beat(dc_time surveyed_at, dc_time patience)
{
    dc_time until = surveyed_at + patience / DC_BEATS_PER_PATIENCE + DC_SECOND;
    while (dc_monotonic() < until) {
        dc_sleep(until - dc_monotonic());
    }
}

dc_status dc_rescue(const dc_owner *rescuer, dc_db *db, dc_host *host, const char *forced, long long *rescued)
{
    rescue self = {rescuer, db, host};
    dc_result owners;
    dc_status status = survey(&self, &owners);
    dc_time surveyed_at = dc_monotonic();

    for (size_t row = 0; row < dc_result_rows(&owners) && status == DC_OK; row++) {
        const char *id = dc_result_text(&owners, row, SURVEY_ID);
        if (id == NULL) {
            continue;
        }
        condition found = condition_of(&self, &owners, row);
        bool by_force = found == ALIVE && forced != NULL && strcmp(id, forced) == 0;
        if (found == SILENT && dc_result_number(&owners, row, SURVEY_HEARTBEAT) != 0) {
            await_next_beat(surveyed_at, dc_result_number(&owners, row, SURVEY_PATIENCE) * DC_MS);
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
