#include "src/liveness/rescue.h"

#include "src/liveness/estate.h"
#include "src/liveness/recorder.h"

#include <string.h>

typedef struct {
    const dc_owner *rescuer;
    dc_db *db;
    dc_host *host;
} rescue;

enum {
    ROW_ID,
    ROW_BEAT,
    ROW_SILENCE,
    ROW_PATIENCE,
    ROW_HEARTBEAT,
    ROW_RESCUER,
    ROW_STUCK,
    ROW_RUN_LOCK,
    ROW_JOB
};

static dc_status read_owners(const rescue *self, dc_result *owners)
{
    /* A beat from the future was written while the clock was wrong, and is as good as none. */
    return dc_db_select(
        self->db, owners, NULL,
        "SELECT id, beat, ABS({now} - beat), patience, heartbeat, rescuer, "
        "CASE WHEN {now} - since > %lld THEN 1 ELSE 0 END, run_lock, CASE WHEN slot IS NOT NULL THEN job END "
        "FROM {drucron_owner}",
        self->rescuer->settings->lock_timeout / DC_MS);
}

dc_condition dc_rescue_judge(const dc_pulse *pulse, dc_shared_state recorder, const dc_flight *flight)
{
    if (recorder == DC_SHARED_ORPHANED) {
        return DC_GONE;
    }
    if (pulse->silence <= pulse->patience) {
        return DC_ALIVE;
    }
    if (recorder == DC_SHARED_ABSENT) {
        return DC_SILENT;
    }
    /* It exists. Without a heartbeat, silence is just a long job; with one, its thread may be awake still. */
    return pulse->heartbeat && dc_monotonic() - flight->awake_at > pulse->patience ? DC_FROZEN : DC_ALIVE;
}

static dc_condition condition_of(const rescue *self, const dc_result *owners, size_t row)
{
    dc_pulse pulse = {.silence = dc_result_number(owners, row, ROW_SILENCE) * DC_MS,
                      .patience = dc_result_number(owners, row, ROW_PATIENCE) * DC_MS,
                      .heartbeat = dc_result_number(owners, row, ROW_HEARTBEAT) != 0};
    dc_flight flight;
    /* A rescuer signs with a fresh beat, and is then left to it unless it falls silent too. */
    dc_shared_state recorder =
        dc_result_text(owners, row, ROW_RESCUER) != NULL
            ? DC_SHARED_ABSENT
            : dc_recorder_read(dc_result_text(owners, row, ROW_ID), self->rescuer->settings->site, &flight);
    return dc_rescue_judge(&pulse, recorder, &flight);
}

/* Signs the row, unless it has beaten since it was read or another rescuer came first. */
static dc_status rescue_owner(const rescue *self, const dc_result *owners, size_t row, bool forced,
                              long long *rescued)
{
    const char *id = dc_result_text(owners, row, ROW_ID);
    bool signed_row = false;
    dc_status status =
        dc_db_execute(self->db, &signed_row, DC_BIND(self->rescuer->id, id, self->rescuer->id),
                      "UPDATE {drucron_owner} SET rescuer = ?, beat = {now} + 1, patience = %lld "
                      "WHERE id = ? AND (beat %s %lld OR rescuer = ?)",
                      self->rescuer->settings->dead_after / DC_MS, forced ? ">=" : "=",
                      dc_result_number(owners, row, ROW_BEAT));
    if (status != DC_OK || !signed_row) {
        return status;
    }
    ++*rescued;
    return dc_estate_settle(self->rescuer, self->db, self->host, id, dc_result_number(owners, row, ROW_BEAT),
                            !forced);
}

/* A run that has not moved on for the lock's timeout loses the run's lock to the next. It keeps the slot of
 * a hook, which others then skip. A queue's slot is freed for its other items, unless too many hang. */
static dc_status go_around(const rescue *self, const dc_result *owners, size_t row)
{
    const char *id = dc_result_text(owners, row, ROW_ID);
    const char *job = dc_result_text(owners, row, ROW_JOB);
    long long timeout = self->rescuer->settings->lock_timeout / DC_MS;
    dc_status status = DC_OK;
    if (self->rescuer->mode == DC_LOCK_EXCLUSIVE && dc_result_number(owners, row, ROW_RUN_LOCK) != 0) {
        status = dc_db_execute(
            self->db, NULL, DC_BIND(id),
            "UPDATE {drucron_owner} SET run_lock = NULL, cron_lock = 0 WHERE id = ? AND {now} - since > %lld",
            timeout);
    }
    if (status != DC_OK || job == NULL || !dc_is_queue_id(job)) {
        return status;
    }
    dc_result hung;
    status = dc_db_select(self->db, &hung, DC_BIND(job),
                          "SELECT id FROM {drucron_owner} WHERE job = ? AND slot IS NULL AND pid > 0");
    if (status == DC_OK && dc_result_rows(&hung) + 1 < DC_MOST_HUNG) {
        status = dc_db_execute(self->db, NULL, DC_BIND(id),
                               "UPDATE {drucron_owner} SET slot = NULL WHERE id = ? AND {now} - since > %lld",
                               timeout);
    }
    dc_result_free(&hung);
    return status;
}

/* The database may just have come back, or its clock have jumped: a live owner gets time for its next beat.
 */
static void await_next_beat(dc_time read_at, dc_time patience)
{
    dc_time until = read_at + patience / DC_BEATS_PER_PATIENCE + DC_SECOND;
    while (dc_monotonic() < until) {
        dc_sleep(until - dc_monotonic());
    }
}

dc_status dc_rescue(const dc_owner *rescuer, dc_db *db, dc_host *host, const char *forced, long long *rescued)
{
    rescue self = {rescuer, db, host};
    dc_result owners;
    dc_status status = read_owners(&self, &owners);
    dc_time read_at = dc_monotonic();

    for (size_t row = 0; row < dc_result_rows(&owners) && status == DC_OK; row++) {
        const char *id = dc_result_text(&owners, row, ROW_ID);
        if (id == NULL) {
            continue;
        }
        dc_condition found = condition_of(&self, &owners, row);
        bool by_force = found == DC_ALIVE && forced != NULL && strcmp(id, forced) == 0;
        if ((found == DC_SILENT || found == DC_FROZEN) &&
            dc_result_number(&owners, row, ROW_HEARTBEAT) != 0) {
            await_next_beat(read_at, dc_result_number(&owners, row, ROW_PATIENCE) * DC_MS);
        }
        if (found != DC_ALIVE || by_force) {
            status = rescue_owner(&self, &owners, row, by_force, rescued);
        } else if (dc_result_number(&owners, row, ROW_STUCK) != 0) {
            status = go_around(&self, &owners, row);
        }
    }
    dc_result_free(&owners);
    return status;
}

dc_status dc_rescue_is_due(const dc_owner *rescuer, dc_db *db, bool *due)
{
    rescue self = {rescuer, db, NULL};
    dc_result owners;
    dc_status status = read_owners(&self, &owners);
    *due = false;
    for (size_t row = 0; row < dc_result_rows(&owners); row++) {
        /* A row without a beat only keeps an item whose backend is out of reach. */
        *due |=
            dc_result_number(&owners, row, ROW_BEAT) != 0 && condition_of(&self, &owners, row) != DC_ALIVE;
    }
    dc_result_free(&owners);
    return status;
}
