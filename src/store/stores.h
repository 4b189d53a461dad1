/* The stores of a queue's turn, from the outside in: atomic, unique, native, portable. */
#ifndef DRUCRON_STORES_H
#define DRUCRON_STORES_H

#include "src/os/os.h"
#include "src/run/queue.h"

/* Whether a turn is under way, and has its items from the native store. */
static inline bool dc_stores_are_native(const dc_drain *drain)
{
    return drain->store != NULL && drain->hand.source == drain->native;
}

/* Puts together those that the queue needs. */
dc_status dc_stores_open(dc_drain *drain);
/* With nothing in hand: has the next claim start from the head of the queue. */
dc_status dc_stores_start_over(dc_drain *drain);
/* From inside a worker: leaves the table as core would have it now. */
dc_status dc_stores_make_way(dc_drain *drain);
/* Ends a turn, also one whose worker will never return. Does nothing between turns. */
dc_status dc_stores_close(dc_drain *drain);

/* Each makes a store around another, to be freed with free(). */

/* One item at a time, through the queue's own backend. */
dc_store *dc_portable_store_new(dc_drain *drain);
/* Core's table in batches. Once a worker leaves a transaction open, it leaves the turn to the portable store,
 * which may be NULL. */
dc_store *dc_native_store_new(dc_drain *drain, dc_store *portable);
/* Drops the copies of what it hands out; see twins.h. */
dc_store *dc_unique_store_new(dc_drain *drain, dc_store *inner);
/* Runs items in a transaction of the workers' connection that also deletes them. */
dc_store *dc_atomic_store_new(dc_drain *drain, dc_store *inner);

#endif
