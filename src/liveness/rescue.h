/* Noticing that an owner is dead, and freeing what it held. */
#ifndef DRUCRON_RESCUE_H
#define DRUCRON_RESCUE_H

#include "src/run/host.h"
#include "src/liveness/owner.h"

/* Rescues every dead owner, and the one named by forced, if any, dead or not. Also takes from an owner
 * that has not moved on for the lock timeout what would keep other work waiting. */
dc_status dc_rescue(const dc_owner *rescuer, dc_db *db, dc_host *host, const char *forced,
                    long long *rescued);
/* Whether that would find a dead owner. */
dc_status dc_rescue_is_due(const dc_owner *rescuer, dc_db *db, bool *due);

#endif
