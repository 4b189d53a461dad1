/* Core's queue table on drucron's own connection, in batches. */
#ifndef DRUCRON_NATIVE_STORE_H
#define DRUCRON_NATIVE_STORE_H

#include "src/run/host.h"
#include "src/store/lease.h"
#include "src/liveness/watchdog.h"

typedef struct {
    dc_store store;

    dc_db *db;
    dc_host *host;
    dc_watchdog *watchdog;
    dc_lease *lease; /* one for all the queues of a run */
    const char *queue;
    const char *job;
    long long lease_seconds;

    bool reclaimed;
    bool lacks_index;
    bool has_cursor;
    long long cursor_created;
    long long cursor_id;
    size_t largest_payload;
    size_t rivals; /* grows with each claim that is lost, and shrinks with each that is won */
    long long clock_offset;
    long long ids[DC_BATCH_MAX]; /* of the batch, for the watchdog */
    size_t id_count;
    dc_result rows;
    dc_result large_payload;
} dc_native_store;

/* The caller then sets the second group of fields. */
void dc_native_store_init(dc_native_store *self);
void dc_native_store_free(dc_native_store *self);
/* One cheap look, so that an idle queue costs no lock. A missing table has no items. */
dc_status dc_native_store_has_items(dc_db *db, const char *queue, bool *has_items);

#endif
