/* Which queues of core's table have items to claim, so that an idle queue costs no lock. Any database.
 *
 * One statement answers for all queues, at a cost that does not grow with the table. Only if very many rows
 * are claimable must the queues that it has not seen be searched. */
#ifndef DRUCRON_GLANCE_H
#define DRUCRON_GLANCE_H

#include "src/db/db.h"

/* So many claimable rows, of all queues, are quicker to sort than a queue's delayed items are to walk past.
 */
#define DC_FEW_ROWS 200

/* Starts as all 0. */
typedef struct {
    long long now; /* the Unix time for which it holds; 0 for none */
    dc_result queues;
    bool sparse;     /* it has seen every claimable row */
    bool has_lapsed; /* some are claimable because their hold, lease or delay is over */
    dc_result span;  /* the least and the greatest id of the ready rows, once a search has needed them */
} dc_glance;

/* Unless it holds for that second already. A missing table has no items. */
dc_status dc_glance_take(dc_glance *glance, dc_db *db, long long now);
/* Whenever items may have been added. Also frees it. */
void dc_glance_forget(dc_glance *glance);
/* The queue's items that it has seen, and the highest id of those. */
long long dc_glance_count(const dc_glance *glance, const char *queue, long long *newest);
/* Adds an expression that gives the id of a claimable item of the queue, or NULL. */
void dc_glance_add_search(dc_glance *glance, dc_db *db, dc_sql *sql, const char *queue);
/* All of that for one queue. *has_items is false only if none can be claimed. */
dc_status dc_glance_look(dc_glance *glance, dc_db *db, const char *queue, long long now, bool *has_items);

#endif
