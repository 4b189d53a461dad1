#include "src/liveness/lock.h"

#include "src/os/os.h"

#include <string.h>

#define CRON_LOCK_NAME "cron"
#define CRON_LOCK_PREFIX "drucron:"

/* Times cross SQL as whole milliseconds, since a locale can turn a decimal point into a comma. */
static long long expiry_after(dc_time lifetime)
{
    return (dc_wall_clock() + DC_MAX(lifetime, DC_MS)) / DC_MS;
}

dc_status dc_lock_inspect(dc_db *db, const char *name, dc_lock_holder *holder)
{
    dc_result row;
    dc_status status = dc_db_select(db, &row, DC_BIND(name),
                                    "SELECT value, ROUND(expire * 1000) FROM {semaphore} WHERE name = ?");
    const char *value = dc_result_text(&row, 0, 0);
    holder->expires = dc_result_number(&row, 0, 1) * DC_MS;
    holder->held = value != NULL && holder->expires >= dc_wall_clock();
    dc_format(holder->value, sizeof holder->value, "%s", value == NULL ? "" : value);
    dc_result_free(&row);
    /* Core makes the table on first use, so without it nobody holds anything. */
    return status == DC_NO_TABLE ? DC_OK : status;
}

static dc_status insert_row(dc_db *db, const char *name, const char *value, dc_time lifetime)
{
    return dc_db_execute(db, NULL, DC_BIND(name, value),
                         "INSERT INTO {semaphore} (name, value, expire) VALUES (?, ?, %lld / 1000.0)",
                         expiry_after(lifetime));
}

dc_status dc_lock_acquire(dc_db *db, const char *name, const char *value, dc_time lifetime)
{
    dc_status status = insert_row(db, name, value, lifetime);
    if (status != DC_DUPLICATE) {
        return status;
    }
    /* The row may have expired, or be ours from before or from an insert whose answer was lost. */
    bool taken = false;
    status = dc_db_execute(db, &taken, DC_BIND(value, name, value),
                           "UPDATE {semaphore} SET value = ?, expire = %lld / 1000.0 "
                           "WHERE name = ? AND (value = ? OR expire < %lld / 1000.0)",
                           expiry_after(lifetime), dc_wall_clock() / DC_MS);
    if (status != DC_OK || taken) {
        return status;
    }
    /* Or it was released just now. */
    status = insert_row(db, name, value, lifetime);
    return status == DC_DUPLICATE ? DC_BUSY : status;
}

dc_status dc_lock_extend(dc_db *db, const char *name, const char *value, dc_time lifetime)
{
    bool held = false;
    dc_status status = dc_db_execute(
        db, &held, DC_BIND(name, value),
        "UPDATE {semaphore} SET expire = %lld / 1000.0 WHERE name = ? AND value = ?", expiry_after(lifetime));
    return status == DC_NO_TABLE || (status == DC_OK && !held) ? DC_LOST : status;
}

dc_status dc_lock_release(dc_db *db, const char *name, const char *value)
{
    dc_status status =
        dc_db_execute(db, NULL, DC_BIND(name, value), "DELETE FROM {semaphore} WHERE name = ? AND value = ?");
    return status == DC_NO_TABLE ? DC_OK : status;
}

dc_status dc_lock_release_all(dc_db *db, const char *value)
{
    return dc_db_execute(db, NULL, DC_BIND(value), "DELETE FROM {semaphore} WHERE value = ?");
}

dc_status dc_lock_wait(dc_db *db, const char *name, dc_time timeout)
{
    dc_time deadline = dc_monotonic() + timeout;
    for (dc_time pause = 10 * DC_MS;; pause = DC_MIN(2 * pause, 250 * DC_MS)) {
        dc_lock_holder holder;
        dc_status status = dc_lock_inspect(db, name, &holder);
        if (status != DC_OK || !holder.held) {
            return status;
        }
        dc_time left = deadline - dc_monotonic();
        if (left <= 0) {
            return DC_BUSY;
        }
        dc_sleep(DC_MIN(pause, left));
    }
}

/* Signs the row, which makes a dc_cron_lock_release_if_unused() that has not seen this owner miss it. */
static dc_status sign_cron_lock(dc_db *db, const char *value, dc_time lifetime, bool *joined)
{
    long long expiry = expiry_after(lifetime);
    return dc_db_execute(db, joined, DC_BIND(value, CRON_LOCK_NAME, CRON_LOCK_PREFIX "%"),
                         "UPDATE {semaphore} SET value = ?, "
                         "expire = CASE WHEN expire > %lld / 1000.0 THEN expire ELSE %lld / 1000.0 END "
                         "WHERE name = ? AND value LIKE ?",
                         expiry, expiry);
}

dc_status dc_cron_lock_join(dc_db *db, const char *owner, dc_time lifetime)
{
    char value[sizeof CRON_LOCK_PREFIX + DC_OWNER_SIZE];
    dc_format(value, sizeof value, CRON_LOCK_PREFIX "%s", owner);

    /* Other drucron processes can open and close the cron lock between any two of these statements. */
    for (int round = 0; round < 3; round++) {
        bool joined = false;
        dc_status status = sign_cron_lock(db, value, lifetime, &joined);
        if (status == DC_OK && !joined) {
            status = dc_lock_acquire(db, CRON_LOCK_NAME, value, lifetime);
        }
        if (status != DC_BUSY) {
            return status;
        }
    }
    return DC_BUSY;
}

dc_status dc_cron_lock_release_if_unused(dc_db *db)
{
    dc_lock_holder holder;
    dc_status status = dc_lock_inspect(db, CRON_LOCK_NAME, &holder);
    if (status != DC_OK || strncmp(holder.value, CRON_LOCK_PREFIX, strlen(CRON_LOCK_PREFIX)) != 0) {
        return status;
    }
    bool occupied = false;
    status = dc_db_execute(db, &occupied, NULL, "SELECT id FROM {drucron_owner} WHERE cron_lock = 1");
    return (status != DC_OK && status != DC_NO_TABLE) || occupied
               ? status
               : dc_lock_release(db, CRON_LOCK_NAME, holder.value);
}
