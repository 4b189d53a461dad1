/* Tells the watched lanes which of them have items to claim in the queue table. */
#ifndef DRUCRON_QUEUE_POLL_H
#define DRUCRON_QUEUE_POLL_H

#include "src/process/supervisor.h"

void dc_queue_poll_see(const dc_glance *glance, dc_scheduler *scheduler);
/* Finds items behind the backlog of other queues, for the lanes that have none in sight. */
dc_status dc_queue_poll_search(dc_glance *glance, dc_db *db, dc_scheduler *scheduler);

#endif
