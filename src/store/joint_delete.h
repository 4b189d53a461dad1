/* The delete of leased items on the workers' connection, in the transaction that has their writes. */
#ifndef DRUCRON_JOINT_DELETE_H
#define DRUCRON_JOINT_DELETE_H

#include "src/store/lease.h"

/* Deletes the items that have started. Without *holds, one is another's or gone, and the
 * transaction must roll back. */
dc_status dc_joint_delete(dc_db *workers, dc_db *own, const dc_lease *lease, const dc_batch *batch,
                          bool *holds);

#endif
