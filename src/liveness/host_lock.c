#include "src/liveness/host_lock.h"

#include "src/liveness/lock.h"
#include "src/os/os.h"

/* The row of the semaphore table that stands for a dead owner's lock. */
#define INHERITED_NAME "drucron:inherited"
#define INHERITED_VALUE "cron"

static dc_status write_claim(const dc_owner *owner, dc_db *db, bool held, dc_time until)
{
    return dc_db_execute(db, NULL, DC_BIND(owner->id),
                         "UPDATE {drucron_owner} SET cron_lock = %d, lock_until = %lld WHERE " DC_OWN_ROW,
                         held, until / DC_MS);
}

static dc_status has_holder(dc_db *db, bool *found)
{
    return dc_db_execute(db, found, NULL, "SELECT id FROM {drucron_owner} WHERE cron_lock = 1");
}

static dc_status check_another_holds_it(dc_db *db)
{
    bool covered = false;
    dc_lock_holder inherited = {0};
    dc_status status = has_holder(db, &covered);
    if (status == DC_OK && !covered) {
        status = dc_lock_inspect(db, INHERITED_NAME, &inherited);
    }
    return status == DC_OK && !covered && !inherited.held ? DC_BUSY : status;
}

dc_status dc_host_lock_hold(dc_host_lock *lock, const dc_owner *owner, dc_db *db, dc_host *host)
{
    /* Written first, or a death just after taking the lock would leave it to nobody. The second is for
     * the time that the taking takes. */
    dc_time until = dc_wall_clock() + owner->settings->lock_timeout + DC_SECOND;
    dc_status status = write_claim(owner, db, lock->held, until);
    if (status != DC_OK) {
        return status;
    }
    bool was_held = lock->held;
    lock->held = host->acquire_lock(host, owner->settings->lock_timeout);
    lock->renewed_at = dc_monotonic();
    if (!lock->held || !was_held) {
        status = write_claim(owner, db, lock->held, lock->held ? until : 0);
    }
    if (status == DC_OK && !lock->held) {
        status = check_another_holds_it(db);
    } else if (status == DC_OK && !was_held) {
        /* An owner that left before this one's row said so has released it. */
        (void)host->acquire_lock(host, owner->settings->lock_timeout);
        /* The next holder may be stock cron. */
        status = dc_lock_release(db, INHERITED_NAME, INHERITED_VALUE);
    }
    return host->ending ? DC_ENDING : status;
}

void dc_host_lock_leave(dc_host_lock *lock, const dc_owner *owner, dc_db *db, dc_host *host)
{
    if (!lock->held) {
        return;
    }
    lock->held = false;
    /* The row keeps its lock_until, for a death before the release. */
    bool shared = false;
    dc_status status =
        dc_db_execute(db, NULL, DC_BIND(owner->id), "UPDATE {drucron_owner} SET cron_lock = 0 WHERE id = ?");
    if (status == DC_OK && has_holder(db, &shared) == DC_OK && shared) {
        return;
    }
    host->release_lock(host);
    /* Another may have joined between the look and the release. */
    if (status == DC_OK && has_holder(db, &shared) == DC_OK && shared) {
        (void)host->acquire_lock(host, owner->settings->lock_timeout);
    }
}

dc_status dc_host_lock_pass_on(dc_db *db, long long until)
{
    dc_time left = until * DC_MS - dc_wall_clock();
    dc_status status = left > 0 ? dc_lock_acquire(db, INHERITED_NAME, INHERITED_VALUE, left) : DC_OK;
    return status == DC_BUSY ? DC_OK : status;
}

dc_status dc_host_lock_free_all(dc_db *db, dc_host *host, const char *lock_id, long long *wait)
{
    *wait = 0;
    if (lock_id == NULL || lock_id[0] == '\0') {
        return DC_OK;
    }
    *wait = host->free_locks(host, lock_id);
    dc_status status = dc_lock_release_all(db, lock_id);
    return status == DC_NO_TABLE ? DC_OK : status;
}
