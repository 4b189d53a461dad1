/* Noticing that an owner is dead, and freeing what it held. */
#ifndef DRUCRON_RESCUE_H
#define DRUCRON_RESCUE_H

#include "host.h"
#include "owner.h"

/* Rescues every dead owner, and the one named by forced, if any, dead or not. For a rescuer that wants
 * the whole run, also takes that lock from an owner that has not moved on for the lock timeout. */
dc_status dc_rescue(const dc_owner *rescuer, dc_db *db, dc_host *host, const char *forced,
                    long long *rescued);

#endif
