/* A turn of a backlog: a queue whose store and worker are one call, which does a batch. */
#ifndef DRUCRON_BACKLOG_H
#define DRUCRON_BACKLOG_H

#include "src/run/job.h"

/* As dc_drain_turn(), and through the same environment. has_successor says whether another process would take
 * the backlog's next turn. */
dc_status dc_backlog_turn(dc_job *backlog, const dc_turn_orders *orders, bool has_successor);

#endif
