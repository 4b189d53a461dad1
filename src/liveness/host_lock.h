/* The locks of the host's: "cron" in a lock service, and those that its jobs take.
 *
 * An owner that has "cron" says so in its row. Where the service grants it to all drucron processes, each
 * extends it and the last to leave releases it. Elsewhere its one holder covers the others. If that dies, the
 * lock keeps stock cron out until it expires, and the runs that follow inherit it for that long. */
#ifndef DRUCRON_HOST_LOCK_H
#define DRUCRON_HOST_LOCK_H

#include "src/run/host.h"

typedef struct {
    bool held;
    dc_time renewed_at; /* monotonic */
} dc_host_lock;

/* Takes or extends the lock. DC_BUSY when it is neither this owner's, another's, nor inherited. */
dc_status dc_host_lock_hold(dc_host_lock *lock, const dc_owner *owner, dc_db *db, dc_host *host);
void dc_host_lock_leave(dc_host_lock *lock, const dc_owner *owner, dc_db *db, dc_host *host);
/* For a rescuer: a dead owner's lock lasts until then, in Unix milliseconds. */
dc_status dc_host_lock_pass_on(dc_db *db, long long until);
/* Frees the locks that the jobs of a dead or dying process have taken. lock_id may be NULL or "". *wait gets
 * the seconds for which some may last all the same. */
dc_status dc_host_lock_free_all(dc_db *db, dc_host *host, const char *lock_id, long long *wait);

#endif
