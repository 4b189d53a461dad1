/* A backlog's turn: batches, within its limits and its rate. */
#ifndef DRUCRON_BACKLOG_H
#define DRUCRON_BACKLOG_H

#include "src/liveness/session.h"

/* has_successor: another process can take over when a batch needs that. */
dc_status dc_backlog_turn(dc_session *session, dc_job *job, const dc_turn_orders *orders, bool has_successor);

#endif
