/* Atomic queues: items run in a transaction of the workers' connection that also deletes them, several to a
 * commit. If one does not succeed, all of the transaction rolls back, and the others are claimed again.
 *
 * A transaction can end behind our back: committed by a worker or a change of schema, or rolled back by the
 * server. Its first write is therefore a witness row, which is there afterwards only in the first case. */
#ifndef DRUCRON_ATOMIC_H
#define DRUCRON_ATOMIC_H

#include "src/run/queue.h"

/* All of these do nothing for a turn that is not atomic, unless they say otherwise. */

/* Before a claim. A batch's transaction ends with it; a portable store's may begin here. */
dc_status dc_atomic_before_claim(dc_drain *drain);
/* The store's load(), and for an atomic turn a transaction for the item to run in. */
dc_status dc_atomic_load(dc_drain *drain, dc_item *item, bool *gone);
/* As soon as a worker has not succeeded, so that what is then logged stays. */
void dc_atomic_undo(dc_drain *drain);
/* Before the item gets its fate. Commits if it is time; a success that cannot commit gets another verdict. */
void dc_atomic_after_item(dc_drain *drain, dc_verdict *verdict);
/* Between items. If the commit fails, the items come again, and the first of them alone. */
void dc_atomic_commit(dc_drain *drain);

#endif
