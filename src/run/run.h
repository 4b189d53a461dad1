/* The executor that runs every turn in this process: a whole run, or the one turn of a job process. */
#ifndef DRUCRON_RUN_H
#define DRUCRON_RUN_H

#include "src/run/scheduler.h"
#include "src/run/turn.h"

typedef struct {
    /* Set by the host, along with the worker's first group of fields. */
    dc_worker worker;
    dc_job *hooks;
    size_t hook_count;
    dc_time time_limit; /* 0 for none */
    bool lists_first;   /* the queues are listed before the hooks run */
    /* The program that does the rest if this process cannot, or NULL. With one, the run also leaves its
     * suspects to the caller, who can give each a fresh process. */
    char **successor;

    /* From the host's list_queues(). */
    dc_job *queues;
    size_t queue_count;

    dc_scheduler scheduler;
    dc_result last_jobs; /* those that go last */
    bool has_rest;       /* it has left work for another process */
    dc_time took;
    char error[DC_ERROR_SIZE]; /* of a database status */
} dc_run;

/* DC_OK when the run completed; otherwise why it did not. Either way it holds nothing afterwards. */
dc_status dc_run_execute(dc_run *run);
/* The same for one turn of the run's only job. */
dc_status dc_run_turn(dc_run *run, dc_job *job, const dc_turn_orders *orders, dc_turn_result *result);
/* Gives everything back for a run that will never resume. Blames nobody. */
void dc_run_abandon(dc_run *run);
/* Frees what the run made, also inside the jobs. The arrays of jobs stay the host's. */
void dc_run_free(dc_run *run);

/* The working time that a job has had, or DC_FOREVER if it needs no more in this run. */
dc_time dc_run_spent(const dc_run *run, const dc_lane *lane);
/* The successor's command line. The caller frees it, and may set the exit status that follows the program's
 * own arguments: that is argument *status_at. */
char **dc_run_hand_over(const dc_run *run, size_t *status_at);

#endif
