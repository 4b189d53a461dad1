/* The native store's source: core's queue table on drucron's own connection. */
#ifndef DRUCRON_TABLE_H
#define DRUCRON_TABLE_H

#include "src/run/host.h"
#include "src/store/ahead.h"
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
} dc_table;

void dc_table_init(dc_table *self);
/* Drops the records of finished items, by the next reset at the latest. */
dc_status dc_table_forgive(dc_table *self, const char *const *keys, size_t count);
void dc_table_free(dc_table *self);

#endif
