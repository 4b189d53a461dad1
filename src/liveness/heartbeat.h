/* The thread that speaks to the database while PHP works or is blocked: it beats and renews the leases.
 *
 * It opens a connection for each round, so that it holds none between them. It never waits for the run's
 * connection, which may have gone silent, unless the server grants no further one: then it borrows that. */
#ifndef DRUCRON_HEARTBEAT_H
#define DRUCRON_HEARTBEAT_H

#include "src/liveness/watchdog.h"

typedef struct dc_heartbeat dc_heartbeat;

/* run_db is drucron's own, and all three outlive the heartbeat. NULL when no thread can be started. */
dc_heartbeat *dc_heartbeat_start(dc_watchdog *watchdog, const dc_owner *owner, dc_db *run_db);
/* problem gets why the thread had to borrow a connection, or "". Takes NULL too. */
void dc_heartbeat_stop(dc_heartbeat *heartbeat, char problem[DC_ERROR_SIZE]);

#endif
