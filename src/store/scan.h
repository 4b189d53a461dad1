/* Finds a queue's next items in core's table, and leases them. */
#ifndef DRUCRON_SCAN_H
#define DRUCRON_SCAN_H

#include "src/store/glance.h"
#include "src/store/lease.h"

/* The payloads of a batch. A larger payload goes alone. */
#define DC_BATCH_BYTES ((size_t)4 << 20)

/* The place behind which a read starts. */
typedef struct {
    bool is_set; /* else it starts at the head */
    long long created;
    long long id;
} dc_cursor;

typedef struct {
    /* Set by the caller. */
    const char *queue;
    bool sparse;       /* as in dc_glance; cleared once that is no longer likely */
    bool newest_first; /* it reads from the queue's end */
    size_t peers;      /* other processes that had the queue when the turn began */
    dc_cursor cursor;  /* unset to start over */

    /* In its place while there are rivals. It leaves the rows of other stripes behind. */
    dc_cursor stripe_cursor;
    bool lacks_index;       /* the table does not have core's indexes */
    bool has_met_rival;     /* a claim of this turn has not won all its rows */
    bool skips_locked;      /* one has met a row that another transaction keeps locked */
    size_t scanned;         /* rows, in this turn */
    size_t largest_payload; /* of the last read, in bytes */
    size_t rivals;          /* grows with each claim that is lost, and shrinks with each that is won */
    dc_time look_back_at;   /* when it next starts over, although it has not run dry */
    dc_time leased_at;      /* when the last lease was sent */
    dc_result rows;         /* of the last read, which own the batch's payloads */
} dc_scan;

typedef struct {
    size_t limit;           /* the most items */
    const dc_id_map *marks; /* ids with a negative mark are left out */
    dc_lease_terms terms;
} dc_claim;

/* Fills an empty batch, which stays empty if no item is left. */
dc_status dc_scan_claim(dc_scan *scan, dc_db *db, dc_lease *lease, const dc_claim *claim, dc_batch *batch);

#endif
