#include "src/liveness/rescue.h"

#include "src/liveness/estate.h"
#include "src/liveness/recorder.h"

#include <stdlib.h>

/* How often a rescuer writes to a silent owner's row, and the longest gap that still shows a working
 * database. */
#define DOUBT_INTERVAL (200 * DC_MS)
#define LONGEST_GAP DC_SECOND

typedef struct {
    const dc_owner *rescuer;
    dc_db *db;
    dc_host *host;
    dc_time watched; /* since the rows were read: the time in which the database was seen to take writes */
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
    ROW_JOB,
    ROW_LOCK_ID,
    ROW_DOUBT_AGE
};

static dc_status read_owners(const rescue *self, dc_result *owners)
{
    /* A beat from the future was written while the clock was wrong, and is as good as none. */
    return dc_db_select(self->db, owners, NULL,
                        "SELECT id, beat, ABS({now} - beat), patience, heartbeat, rescuer, "
                        "CASE WHEN {now} - since > %lld THEN 1 ELSE 0 END, run_lock, CASE WHEN slot IS NOT "
                        "NULL THEN job END, "
                        "lock_id, ABS({now} - doubted) FROM {drucron_owner}",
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

/* Silence proves nothing while the database takes no writes, and it may just have come back or had its clock
 * jump. So the rescuer writes to the row itself, until the owner has had time for a beat or has beaten. */
static dc_status watch_silence(rescue *self, const dc_result *owners, size_t row, bool *stayed_silent)
{
    dc_time needed = dc_result_number(owners, row, ROW_PATIENCE) * DC_MS / DC_BEATS_PER_PATIENCE + DC_SECOND;
    dc_status status = DC_OK;
    /* One watcher is enough, except for a whole run, which the owner's lock would keep out. */
    *stayed_silent = self->rescuer->mode == DC_LOCK_EXCLUSIVE ||
                     dc_result_number(owners, row, ROW_DOUBT_AGE) * DC_MS > LONGEST_GAP;
    while (status == DC_OK && *stayed_silent && self->watched < needed) {
        dc_time from = dc_monotonic();
        dc_sleep(DOUBT_INTERVAL);
        status = dc_db_execute(self->db, stayed_silent, DC_BIND(dc_result_text(owners, row, ROW_ID)),
                               "UPDATE {drucron_owner} SET doubted = {now} WHERE id = ? AND beat = %lld",
                               dc_result_number(owners, row, ROW_BEAT));
        dc_time gap = dc_monotonic() - from;
        self->watched += gap <= LONGEST_GAP ? gap : DOUBT_INTERVAL;
    }
    return status;
}

/* An owner without a heartbeat is silent all through a long item. If its connection is seen, it gets a beat.
 */
static dc_status look_for_connection(const rescue *self, const dc_result *owners, size_t row, bool *is_dead)
{
    const char *lock_id = dc_result_text(owners, row, ROW_LOCK_ID);
    *is_dead = lock_id == NULL || dc_result_text(owners, row, ROW_RESCUER) != NULL ||
               !self->host->is_connected(self->host, lock_id);
    return *is_dead ? DC_OK
                    : dc_db_execute(self->db, NULL, DC_BIND(dc_result_text(owners, row, ROW_ID)),
                                    "UPDATE {drucron_owner} SET beat = {now} WHERE " DC_OWN_ROW);
}

static dc_status make_sure(rescue *self, const dc_result *owners, size_t row, bool *is_dead)
{
    dc_status status = dc_result_number(owners, row, ROW_HEARTBEAT) != 0
                           ? watch_silence(self, owners, row, is_dead)
                           : look_for_connection(self, owners, row, is_dead);
    /* One that was frozen may have woken meanwhile. */
    *is_dead = *is_dead && condition_of(self, owners, row) != DC_ALIVE;
    return status;
}

static dc_status attend_to(rescue *self, const dc_result *owners, size_t row, dc_condition found,
                           const char *forced, long long *rescued)
{
    bool is_dead = found == DC_GONE;
    dc_status status = is_dead || found == DC_ALIVE ? DC_OK : make_sure(self, owners, row, &is_dead);
    if (status != DC_OK) {
        return status;
    }
    if (is_dead || (forced != NULL && dc_result_equals(owners, row, ROW_ID, forced))) {
        return rescue_owner(self, owners, row, !is_dead, rescued);
    }
    return dc_result_number(owners, row, ROW_STUCK) != 0 ? go_around(self, owners, row) : DC_OK;
}

dc_owner dc_rescuer(const dc_settings *settings)
{
    dc_owner rescuer = {.settings = settings, .mode = DC_LOCK_NONE};
    dc_new_id(rescuer.id);
    return rescuer;
}

dc_status dc_rescue(const dc_owner *rescuer, dc_db *db, dc_host *host, const char *forced, long long *rescued)
{
    rescue self = {.rescuer = rescuer, .db = db, .host = host};
    dc_result owners;
    dc_status status = read_owners(&self, &owners);
    size_t count = dc_result_rows(&owners);
    dc_condition *found = dc_alloc(count, sizeof *found);
    /* Those that are known to be gone do not wait for the silent to be watched. */
    for (size_t row = 0; row < count && status == DC_OK; row++) {
        found[row] =
            dc_result_text(&owners, row, ROW_ID) == NULL ? DC_ALIVE : condition_of(&self, &owners, row);
        status = found[row] == DC_GONE ? attend_to(&self, &owners, row, DC_GONE, forced, rescued) : DC_OK;
    }
    for (size_t row = 0; row < count && status == DC_OK; row++) {
        status = found[row] == DC_GONE ? DC_OK : attend_to(&self, &owners, row, found[row], forced, rescued);
    }
    free(found);
    dc_result_free(&owners);
    return status;
}

dc_status dc_rescue_is_due(const dc_owner *rescuer, dc_db *db, bool *due, bool *any_run)
{
    rescue self = {.rescuer = rescuer, .db = db};
    dc_result owners;
    dc_status status = read_owners(&self, &owners);
    *due = *any_run = false;
    for (size_t row = 0; row < dc_result_rows(&owners); row++) {
        /* A row without a beat only keeps an item whose backend is out of reach. */
        bool has_process = dc_result_number(&owners, row, ROW_BEAT) != 0;
        *any_run |= has_process;
        *due |= has_process && condition_of(&self, &owners, row) != DC_ALIVE;
    }
    dc_result_free(&owners);
    return status;
}
