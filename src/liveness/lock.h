/* The lock manager, on the rows of Drupal's semaphore table. */
#ifndef DRUCRON_LOCK_H
#define DRUCRON_LOCK_H

#include "src/db/db.h"

typedef struct {
    bool held; /* false when there is no row, or it has expired */
    char value[256];
    dc_time expires; /* on the wall clock, as in core */
} dc_lock_holder;

/* DC_BUSY when another value holds the lock. Acquiring one's own lock extends it. */
dc_status dc_lock_acquire(dc_db *db, const char *name, const char *value, dc_time lifetime);
/* DC_LOST when the lock is no longer this value's. */
dc_status dc_lock_extend(dc_db *db, const char *name, const char *value, dc_time lifetime);
dc_status dc_lock_release(dc_db *db, const char *name, const char *value);
dc_status dc_lock_release_all(dc_db *db, const char *value);
dc_status dc_lock_inspect(dc_db *db, const char *name, dc_lock_holder *holder);
/* DC_BUSY when the lock is still held after the timeout. */
dc_status dc_lock_wait(dc_db *db, const char *name, dc_time timeout);

/* The lock "cron" is held by all drucron processes together to keep stock cron out. Among
 * themselves they go by their owner rows, and an owner's row says cron_lock = 1 before it enters. */

/* Enters, or stays in for at least another lifetime. DC_BUSY when someone else holds the lock. */
dc_status dc_cron_lock_join(dc_db *db, const char *owner, dc_time lifetime);
/* Releases the lock if no owner is inside any more. */
dc_status dc_cron_lock_release_if_unused(dc_db *db);

#endif
