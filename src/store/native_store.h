/* Core's queue table on drucron's own connection, in batches. */
#ifndef DRUCRON_NATIVE_STORE_H
#define DRUCRON_NATIVE_STORE_H

#include "src/run/host.h"
#include "src/store/ahead.h"
#include "src/liveness/watchdog.h"

typedef struct {
    dc_store store;

    /* Set by the caller. */
    dc_db *db;
    dc_host *host;
    dc_watchdog *watchdog;
    dc_lease *lease; /* one for all the queues of a run */
    const char *job;
    long long lease_seconds;
    dc_scan scan; /* its first group of fields */

    bool reclaimed;             /* expired items have been freed in this turn */
    long long clock_offset;     /* the host's clock minus the system's, in seconds */
    dc_time leased_at;          /* when the claim that began the lease was sent */
    long long ids[DC_HAND_MAX]; /* of the batch, for the watchdog */
    long long sent;             /* items whose delete is unanswered */
    dc_result large_payload;    /* of the item in hand, if the scan left it out */

    dc_pardon pardon; /* for the next claim ahead to take along */
    dc_ahead ahead;
    dc_db *second_db;   /* for claims ahead while fast items keep the run's connection busy; or NULL */
    dc_db *borrowed_db; /* the run's connection, for the others; or NULL */
    bool only_borrows;  /* the second connection has failed */
} dc_native_store;

void dc_native_store_init(dc_native_store *self);
/* Drops the records of finished items, by the next reset at the latest. */
dc_status dc_native_store_forgive(dc_native_store *self, const char *const *keys, size_t count);
void dc_native_store_free(dc_native_store *self);

#endif
