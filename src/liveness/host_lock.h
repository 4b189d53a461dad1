/* The lock "cron" in a lock service of the host's, which can be neither shared nor freed for another.
 *
 * The owner that has it says so in its row, and covers the other drucron processes. If it dies, the lock
 * keeps stock cron out until it expires, and the runs that follow inherit it for that long. */
#ifndef DRUCRON_HOST_LOCK_H
#define DRUCRON_HOST_LOCK_H

#include "src/run/host.h"

typedef struct {
    bool held;
    dc_time renewed_at; /* monotonic */
} dc_host_lock;

/* Takes or extends the lock. DC_BUSY when it is neither this owner's, another's, nor inherited. */
dc_status dc_host_lock_hold(dc_host_lock *lock, const dc_owner *owner, dc_db *db, dc_host *host);
void dc_host_lock_release(dc_host_lock *lock, dc_host *host);
/* For a rescuer: a dead owner's lock lasts until then, in Unix milliseconds. */
dc_status dc_host_lock_pass_on(dc_db *db, long long until);

#endif
