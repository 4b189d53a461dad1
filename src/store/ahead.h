/* Claims the next batch on a thread, while the worker finishes the one in hand.
 *
 * The thread has copies of the scan and the lease, so that the two threads share nothing but one flag. Its
 * items join the lease in hand: the heartbeat renews them, and a rescuer frees them, like any others. If they
 * are not wanted soon, the item in hand is a slow one, and the thread gives them back.
 *
 * No other fenced write may be made between dc_ahead_start() and dc_ahead_await(). */
#ifndef DRUCRON_AHEAD_H
#define DRUCRON_AHEAD_H

#include "src/os/os.h"
#include "src/store/pardon.h"
#include "src/store/scan.h"

typedef struct {
    /* Set by the caller before the start, and the thread's until it is awaited. */
    dc_db *db;
    bool hangs_up; /* the connection is the thread's alone, and is not kept through a slow item */
    dc_scan scan;
    dc_lease lease;
    dc_pardon pardon; /* which the thread grants first */
    size_t limit;

    dc_id_map held;   /* the ids of the batch in hand */
    dc_batch batch;   /* what is leased; after an error, what may be */
    dc_status status; /* of the claim */

    dc_thread *thread; /* NULL once it has been awaited */
    long long pid;     /* of the process that has the thread */
    dc_monitor *monitor;
    bool awaited; /* guarded by the monitor */
} dc_ahead;

void dc_ahead_start(dc_ahead *ahead, const dc_batch *in_hand);
/* Ends the thread, if there is one, and brings the lease up to date. True if a batch is ready to be used. */
bool dc_ahead_await(dc_ahead *ahead, dc_lease *lease);
/* The same, and gives back whatever is leased. */
dc_status dc_ahead_drop(dc_ahead *ahead, dc_db *db, dc_lease *lease);
void dc_ahead_free(dc_ahead *ahead);

#endif
