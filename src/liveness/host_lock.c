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

static dc_status check_another_holds_it(dc_db *db)
{
    bool covered = false;
    dc_lock_holder inherited = {0};
    dc_status status =
        dc_db_execute(db, &covered, NULL, "SELECT id FROM {drucron_owner} WHERE cron_lock = 1");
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
        /* The next holder may be stock cron. */
        status = dc_lock_release(db, INHERITED_NAME, INHERITED_VALUE);
    }
    return host->ending ? DC_ENDING : status;
}

void dc_host_lock_release(dc_host_lock *lock, dc_host *host)
{
    if (lock->held) {
        lock->held = false;
        host->release_lock(host);
    }
}

dc_status dc_host_lock_pass_on(dc_db *db, long long until)
{
    dc_time left = until * DC_MS - dc_wall_clock();
    dc_status status = left > 0 ? dc_lock_acquire(db, INHERITED_NAME, INHERITED_VALUE, left) : DC_OK;
    return status == DC_BUSY ? DC_OK : status;
}
