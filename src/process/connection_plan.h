/* Keeps the job processes of all hosts within two thirds of the database's connections. The rest are the
 * website's. */
#ifndef DRUCRON_CONNECTION_PLAN_H
#define DRUCRON_CONNECTION_PLAN_H

#include "src/liveness/session.h"
#include "src/process/pool.h"

typedef struct {
    long long limit;     /* the database's; 0 for none */
    long long elsewhere; /* processes that run jobs, and are not this pool's */
    long long own;       /* those that are, and that other machines can count */
    long long workers;   /* what dc_connection_plan_fit() made of that */
    dc_time limit_due_at;
    dc_time count_due_at;
} dc_connection_plan;

/* How many job processes one supervisor may have: at least one, and LLONG_MAX without a limit. */
long long dc_connection_plan_fit(long long limit, long long elsewhere, bool has_own_connection);
/* How many it may have now, from figures that it reads anew if they are old. */
long long dc_connection_plan_workers(dc_connection_plan *plan, const dc_session *session,
                                     const dc_pool *pool);

#endif
