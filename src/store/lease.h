/* The SQL that changes leases in core's queue table.
 *
 * The owner row lists the batch and the `expire` that its items have, and changes in the same
 * transaction as they do. Every later write is fenced on that value, so the heartbeat, the claim loop
 * and a rescuer need share nothing else. `fence` counts the loop's transactions: one that arrives twice,
 * or late, finds the count passed and does nothing. */
#ifndef DRUCRON_LEASE_H
#define DRUCRON_LEASE_H

#include "src/db/db.h"
#include "src/store/expire.h"
#include "src/store/source.h"

/* Any other way into the table would lock rows that are not ours. */
#define DC_BY_ID "{queue} FORCE INDEX (PRIMARY)"
/* On MariaDB, core's claim and its garbage collection can lock an item's index entry first and its row
 * second. Waiting for that entry would make them a deadlock's victim, so we fail at once and retry. */
#define DC_NO_WAIT "/*M! SET STATEMENT innodb_lock_wait_timeout = 0 FOR */ "
/* Ends a read that leaves out locked rows. On an older server it is a plain one. */
#define DC_UNLOCKED " /*!80001 FOR UPDATE SKIP LOCKED */ /*M!100600 FOR UPDATE SKIP LOCKED */"

typedef struct {
    const char *owner;
    long long fence;
    long long expire; /* as last seen; the heartbeat may have moved it on */
} dc_lease;

typedef struct {
    long long expire;
    dc_time reckoned_at; /* monotonic; the expiry moves on by the time that passes before the claim is sent */
    bool all_or_none;    /* which is quicker, if no other consumer has taken any */
    bool is_impatient;   /* a row that stays locked gives DC_BUSY, and an empty batch */
} dc_lease_terms;

/* Leases those of the batch's items that are still free, and drops the others from it. An error drops none.
 */
dc_status dc_lease_take(dc_db *db, dc_lease *lease, dc_batch *batch, const dc_lease_terms *terms);
/* Carries out the fates that are due. Delays count from now, in Unix seconds. */
dc_status dc_lease_settle(dc_db *db, dc_lease *lease, const dc_batch *batch, long long now);
/* The usual case of that, which needs no fence, as deleted ids can stay on the list. *is_all tells whether it
 * has left nothing for dc_lease_settle(). */
dc_status dc_lease_delete_finished(dc_db *db, const dc_lease *lease, const dc_batch *batch, bool *is_all);
/* The same without waiting. Returns how many items it is sent for, or 0 if it cannot be. */
long long dc_lease_send_deletes(dc_db *db, const dc_lease *lease, const dc_batch *batch);
/* Moves the expiry of whatever the owner holds. Any thread, on its own connection. */
dc_status dc_lease_renew(dc_db *db, const char *owner, long long expire);
/* Releases those of some items that are on the list. Any thread. is_wanted has the last word, between reading
 * the list and a write that needs it unchanged. */
dc_status dc_lease_give_up_if(dc_db *db, const char *owner, const dc_id_map *items, bool (*is_wanted)(void *),
                              void *context);
static inline dc_status dc_lease_give_up(dc_db *db, const char *owner, const dc_id_map *items)
{
    return dc_lease_give_up_if(db, owner, items, NULL, NULL);
}
dc_status dc_lease_holds(dc_db *db, const char *owner, long long item, bool *holds);
/* Frees the queue's items whose lease or delay is over, except those of owners that still live. */
dc_status dc_lease_reclaim_expired(dc_db *db, const char *queue, const char *job, long long now);

/* After the table was emptied, another item can have the id of one of ours, and by chance its expiry too. So
 * a write also checks the age and the checksum of those items that it is for. Appends " AND ...". */
void dc_lease_add_identity(dc_sql *fence, dc_batch items, bool (*is_meant)(const dc_item *));
/* Whether text, which comes from the owner row, is safe to use as a list of ids. */
bool dc_lease_is_id_list(const char *text);

#endif
