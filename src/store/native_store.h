/* Core's queue table on drucron's own connection, in batches. */
#ifndef DRUCRON_NATIVE_STORE_H
#define DRUCRON_NATIVE_STORE_H

#include "src/run/host.h"
#include "src/store/lease.h"
#include "src/liveness/watchdog.h"

/* What a cheap look has shown of a queue. */
typedef struct {
    bool has_items; /* false only if none can be claimed */
    bool sparse;    /* the whole table has few claimable items */
} dc_look;

typedef struct {
    dc_store store;

    /* Set by the caller. */
    dc_db *db;
    dc_host *host;
    dc_watchdog *watchdog;
    dc_lease *lease; /* one for all the queues of a run */
    const char *queue;
    const char *job;
    long long lease_seconds;
    bool sparse; /* as in dc_look; cleared once that is no longer likely */

    bool reclaimed;   /* expired items have been freed in this turn */
    bool lacks_index; /* the table does not have core's indexes */
    bool has_cursor;  /* the next scan starts behind these two */
    long long cursor_created;
    long long cursor_id;
    size_t scanned;         /* rows, in this turn */
    size_t largest_payload; /* of the last scan, in bytes */
    size_t rivals;          /* grows with each claim that is lost, and shrinks with each that is won */
    long long clock_offset; /* the host's clock minus the system's, in seconds */

    dc_time claimed_at;          /* when the batch's claim was sent */
    long long ids[DC_BATCH_MAX]; /* of the batch, for the watchdog */
    size_t id_count;
    long long sent;          /* items whose delete is unanswered */
    dc_result rows;          /* of the last scan, which own the batch's payloads */
    dc_result large_payload; /* of the item in hand, if the scan left it out */
} dc_native_store;

void dc_native_store_init(dc_native_store *self);
void dc_native_store_free(dc_native_store *self);
/* So that an idle queue costs no lock. Any database. A missing table has no items. */
dc_status dc_native_store_look(dc_db *db, const char *queue, long long now, dc_look *look);

#endif
