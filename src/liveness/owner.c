#include "src/liveness/owner.h"

#include "src/liveness/lock.h"
#include "src/os/os.h"

static dc_status lost_unless(dc_status status, bool found)
{
    return status == DC_OK && !found ? DC_LOST : status;
}

static const char *run_lock_fence(const dc_owner *owner)
{
    return owner->mode == DC_LOCK_EXCLUSIVE ? " AND run_lock = 1" : "";
}

dc_time dc_owner_beat_interval(const dc_owner *owner)
{
    return DC_MIN(owner->settings->dead_after, owner->settings->lock_timeout) / DC_BEATS_PER_PATIENCE;
}

dc_status dc_owner_register(const dc_owner *owner, dc_db *db)
{
    char hostname[256];
    dc_hostname(hostname, sizeof hostname);
    /* Without a thread, silence may just be a long job. */
    dc_time patience = owner->heartbeat ? owner->settings->dead_after : owner->settings->lock_timeout;
    dc_status status =
        dc_db_execute(db, NULL, DC_BIND(owner->id, hostname, owner->lock_id),
                      "INSERT INTO {drucron_owner} (id, host, lock_id, pid, started, beat, since, "
                      "patience, heartbeat, run_lock, cron_lock) "
                      "VALUES (?, ?, NULLIF(?, ''), %lld, {now}, {now}, {now}, %lld, %d, %s, %d)",
                      dc_pid(), patience / DC_MS, owner->heartbeat,
                      owner->mode == DC_LOCK_EXCLUSIVE ? "1" : "NULL", owner->uses_semaphore);
    if (status != DC_DUPLICATE) {
        return status;
    }
    /* The duplicate is ours if the answer to the first try was lost. */
    bool ours = false;
    status = dc_db_execute(db, &ours, DC_BIND(owner->id), "SELECT id FROM {drucron_owner} WHERE id = ?");
    return status == DC_OK && !ours ? DC_BUSY : status;
}

dc_status dc_owner_unregister(const dc_owner *owner, dc_db *db)
{
    dc_status status =
        dc_db_execute(db, NULL, DC_BIND(owner->id), "DELETE FROM {drucron_owner} WHERE " DC_OWN_ROW);
    /* The tables go with an uninstall, after which stock cron must not wait for the lock. */
    return (status == DC_OK || status == DC_NO_TABLE) && owner->uses_semaphore
               ? dc_cron_lock_release_if_unused(db)
               : status;
}

static dc_status take_slot(const dc_owner *owner, dc_db *db, const char *job, long long slot)
{
    bool found = false;
    dc_status status =
        dc_db_execute(db, &found, DC_BIND(job == NULL ? "" : job, owner->id),
                      "UPDATE {drucron_owner} SET job = NULLIF(?, ''), slot = %lld, beat = {now}, "
                      "job_since = {now} - %lld, done = %lld, since = {now}, item = NULL, announced = NULL, "
                      "held_until = 0, stack = NULL, memory = NULL, batch = NULL WHERE " DC_OWN_ROW "%s",
                      slot, owner->job_age / DC_MS, owner->done_before, run_lock_fence(owner));
    return lost_unless(status, found);
}

/* A slot of the job that no other owner has, or DC_BUSY. The more are taken, the wider the choice, as
 * processes that start together would else all race for the lowest, round after round. */
static dc_status find_free_slot(const dc_owner *owner, dc_db *db, const char *job, long long slots,
                                long long *slot, size_t *peers)
{
    dc_result taken;
    dc_status status = dc_db_select(
        db, &taken, DC_BIND(job, owner->id),
        "SELECT slot FROM {drucron_owner} WHERE job = ? AND id <> ? AND slot IS NOT NULL ORDER BY slot");
    *peers = dc_result_rows(&taken);
    long long vacant = slots - (long long)*peers;
    *slot = vacant > 0 ? dc_random_below(DC_MIN(vacant, (long long)*peers + 1)) : 0;
    for (size_t row = 0; row < *peers && dc_result_number(&taken, row, 0) <= *slot; row++) {
        ++*slot;
    }
    dc_result_free(&taken);
    return status == DC_OK && vacant <= 0 ? DC_BUSY : status;
}

dc_status dc_owner_take_job(const dc_owner *owner, dc_db *db, const char *job, long long slots, size_t *peers)
{
    *peers = 0;
    dc_status status = DC_DUPLICATE;
    /* Each race that is lost has used up a slot. */
    for (long long races = 0; status == DC_DUPLICATE && races < slots; races++) {
        long long slot = 0;
        status = slots > 1 ? find_free_slot(owner, db, job, slots, &slot, peers) : DC_OK;
        status = status == DC_OK ? take_slot(owner, db, job, slot) : status;
    }
    return status == DC_DUPLICATE ? DC_BUSY : status;
}

dc_status dc_owner_confirm(const dc_owner *owner, dc_db *db)
{
    bool found = false;
    dc_status status = dc_db_execute(db, &found, DC_BIND(owner->id),
                                     "SELECT id FROM {drucron_owner} WHERE " DC_OWN_ROW
                                     " AND (job IS NULL OR slot IS NOT NULL)%s",
                                     run_lock_fence(owner));
    return lost_unless(status, found);
}

dc_status dc_owner_beat(const dc_owner *owner, dc_db *db, const char *item, dc_time step_age, long long done,
                        bool stopping)
{
    bool found = false;
    dc_status status = dc_db_execute(db, &found, DC_BIND(item, owner->id),
                                     "UPDATE {drucron_owner} SET beat = {now}, since = {now} - %lld, "
                                     "item = NULLIF(?, ''), done = %lld, stopping = %d WHERE " DC_OWN_ROW,
                                     step_age / DC_MS, done, stopping);
    status = lost_unless(status, found);
    if (status != DC_OK || !owner->uses_semaphore) {
        return status;
    }
    /* A job that hangs keeps stock cron out for no longer than it would without drucron. */
    dc_time lifetime = owner->settings->lock_timeout - step_age;
    status = lifetime > 0 ? dc_cron_lock_join(db, owner->id, lifetime) : DC_OK;
    return status == DC_BUSY ? DC_LOST : status;
}

dc_status dc_owner_announce(const dc_owner *owner, dc_db *db, const dc_announcement *announcement)
{
    bool found = false;
    dc_status status =
        dc_db_execute(db, &found, DC_BIND(announcement->item, announcement->fingerprint, owner->id),
                      "UPDATE {drucron_owner} SET announced = NULLIF(?, ''), fingerprint = ?, fair = %d, "
                      "held_until = %lld, stack = NULL, memory = NULL WHERE " DC_OWN_ROW,
                      announcement->fair, announcement->held_until);
    return status == DC_DUPLICATE ? DC_BUSY : lost_unless(status, found);
}

dc_status dc_owner_orphan_item(const dc_owner *owner, dc_db *db, const char *job,
                               const dc_announcement *announcement)
{
    /* Only one row can announce an item, so the new one first names it in another column. */
    dc_owner orphan = {0};
    dc_new_id(orphan.id);
    dc_status status = dc_db_execute(
        db, NULL, DC_BIND(orphan.id, job, announcement->item, announcement->fingerprint),
        "INSERT INTO {drucron_owner} (id, job, item, fingerprint, held_until, host, pid, "
        "started, beat, since, patience, stopping) VALUES (?, ?, ?, ?, %lld, '', 0, 0, 0, 0, 0, 1)",
        announcement->held_until);
    if (status == DC_OK || status == DC_DUPLICATE) {
        status = dc_owner_announce(owner, db, &(dc_announcement){0});
    }
    /* Then the item was free after all, and is another's. */
    return status == DC_OK && dc_owner_announce(&orphan, db, announcement) == DC_BUSY
               ? dc_owner_unregister(&orphan, db)
               : status;
}

dc_status dc_owner_note_stack(const dc_owner *owner, dc_db *db, const char *stack, long long memory)
{
    bool found = false;
    dc_status status =
        dc_db_execute(db, &found, DC_BIND(stack, owner->id),
                      "UPDATE {drucron_owner} SET stack = ?, memory = %lld WHERE " DC_OWN_ROW, memory);
    return lost_unless(status, found);
}
