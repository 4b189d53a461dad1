/* The native store's source: core's queue table on drucron's own connection. */
#ifndef DRUCRON_TABLE_H
#define DRUCRON_TABLE_H

#include "src/run/host.h"
#include "src/store/scan.h"
#include "src/liveness/watchdog.h"

typedef struct {
    dc_source source;

    /* Set by the caller. */
    dc_db *db;
    dc_host *host;
    dc_watchdog *watchdog;
    dc_lease *lease; /* one for all the queues of a run */
    const char *job;
    long long lease_seconds;
    dc_scan scan; /* its first group of fields */

    bool reclaimed;              /* expired items have been freed in this turn */
    long long clock_offset;      /* the host's clock minus the system's, in seconds */
    dc_time leased_at;           /* when the claim that began the lease was sent */
    long long ids[DC_BATCH_MAX]; /* of the batch, for the watchdog */
    long long sent;              /* items whose delete is unanswered */
    dc_result large_payload;     /* of the item in hand, if the scan left it out */
} dc_table;

void dc_table_init(dc_table *self);
void dc_table_free(dc_table *self);

#endif
