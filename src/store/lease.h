/* The SQL that changes leases in core's queue table.
 *
 * The owner row lists the batch and the `expire` that its items have, and changes in the same
 * transaction as they do. Every later write is fenced on that value, so the heartbeat, the claim loop
 * and a rescuer need share nothing else. `fence` counts the loop's transactions: one that arrives twice,
 * or late, finds the count passed and does nothing. */
#ifndef DRUCRON_LEASE_H
#define DRUCRON_LEASE_H

#include "src/db/db.h"
#include "src/store/store.h"

/* The last second of the year 9999. */
#define DC_ASIDE_EXPIRE 253402300799LL
/* A row's fingerprint. The module has the same expression, to match the records that are kept with it. */
#define DC_FINGERPRINT "CONCAT(created, ':', COALESCE(CRC32(data), 0))"

typedef struct {
    const char *owner;
    long long fence;
    long long expire; /* as last seen; the heartbeat may have moved it on */
} dc_lease;

/* Leases those of the batch's items that are still free, and drops the others from it. */
dc_status dc_lease_take(dc_db *db, dc_lease *lease, dc_batch *batch, long long expire);
/* Carries out the fates that are due. Delays count from now, in Unix seconds. */
dc_status dc_lease_settle(dc_db *db, dc_lease *lease, const dc_batch *batch, long long now);
/* If all that is due is to delete items, sends that without waiting, and returns how many they are; else 0.
 */
long long dc_lease_send_deletes(dc_db *db, const dc_lease *lease, const dc_batch *batch);
/* Moves the expiry of whatever the owner holds. Any thread, on its own connection. */
dc_status dc_lease_renew(dc_db *db, const char *owner, long long expire);
/* Releases some items of the batch. False if it is certain that nothing was written. */
bool dc_lease_give_up(dc_db *db, const char *owner, const long long *items, size_t count);
dc_status dc_lease_holds(dc_db *db, const char *owner, long long item, bool *holds);
/* Frees the queue's items whose lease or delay is over, except those of owners that still live. */
dc_status dc_lease_reclaim_expired(dc_db *db, const char *queue, const char *job, long long now);

/* Whether text, which comes from the owner row, is safe to use as a list of ids. */
bool dc_lease_is_id_list(const char *text);

#endif
