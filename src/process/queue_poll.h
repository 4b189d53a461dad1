/* Sees which queues of the queue table have items to claim, at a cost that does not grow with the table. */
#ifndef DRUCRON_QUEUE_POLL_H
#define DRUCRON_QUEUE_POLL_H

#include "src/process/supervisor.h"

/* One statement for all watched lanes. *complete tells whether it saw every claimable item. */
dc_status dc_queue_poll_glance(dc_db *db, dc_scheduler *scheduler, long long unix_now, bool *complete);
/* Finds items behind the backlog of other queues, for the lanes that have none in sight. */
dc_status dc_queue_poll_search(dc_db *db, dc_scheduler *scheduler, long long unix_now);

#endif
