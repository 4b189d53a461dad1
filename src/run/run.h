/* The executor that runs every turn in this process: a whole run, or those that a supervisor orders. */
#ifndef DRUCRON_RUN_H
#define DRUCRON_RUN_H

#include "src/run/ledger.h"
#include "src/run/turn.h"

typedef struct {
    /* Set by the host, along with the worker's first group of fields. */
    dc_worker worker;
    dc_job *hooks;
    size_t hook_count;
    dc_time time_limit; /* 0 for none */
    bool lists_first;   /* the queues are listed before the hooks run */
    /* For DC_ROLE_FIRST. That also leaves its suspects to the supervisor, which gives each a fresh process.
     */
    dc_ledger *ledger;

    /* From the host's list_queues(). */
    dc_job *queues;
    size_t queue_count;

    dc_scheduler scheduler;
    dc_turn_progress unread; /* the worker's progress, where no supervisor reads it */
    dc_result last_jobs;     /* those that go last */
    bool is_waiting;         /* and holds no job */
    bool exhausted;          /* it has given up its items, for lack of memory or time */
    dc_time took;
    char error[DC_ERROR_SIZE]; /* of a database status */
} dc_run;

/* DC_OK when the run completed; otherwise why it did not. Either way it holds nothing afterwards. */
dc_status dc_run_execute(dc_run *run);
/* The same in steps, for turns that are ordered. Each step takes the status of the one before. */
dc_status dc_run_open(dc_run *run);
/* A turn of the run's only job, which the host may replace afterwards. */
dc_status dc_run_turn(dc_run *run, dc_status status, dc_job *job, const dc_turn_orders *orders,
                      dc_turn_result *result);
dc_status dc_run_close(dc_run *run, dc_status status);
/* After that turn: whether another job would be as well off here as in a fresh process.
 */
bool dc_run_can_go_on(dc_run *run, const dc_job *job);
/* Gives everything back for a run that will never resume. Blames nobody. */
void dc_run_abandon(dc_run *run);
/* The jobs stay the host's, with all that the run has put into them. */
void dc_run_free(dc_run *run);

#endif
