/* One cron run: hooks, queues, the host's last step, and then whatever ended a process before. */
#ifndef DRUCRON_RUN_H
#define DRUCRON_RUN_H

#include "native_store.h"
#include "session.h"

typedef struct {
    /* Set by the host, along with the session's first group of fields. */
    dc_session session;
    dc_job *hooks;
    size_t hook_count;
    dc_time time_limit; /* 0 for none */

    /* From the host's list_queues(). */
    dc_job *queues;
    size_t queue_count;

    dc_time started_at;
    dc_time took;
    char error[DC_ERROR_SIZE]; /* of a database status */

    dc_result suspect_jobs;
    bool suspects_wait;
    dc_time reserve; /* of the time limit, kept back while suspects wait, or a backlog would starve them */
    dc_native_store *native_stores; /* one for each queue */

    /* The queue that is being visited. */
    dc_job *visiting;
    dc_time visit_started_at;
    dc_time progress_due_at;
    dc_time failures_checked_at;
    bool has_failures;
} dc_run;

/* DC_OK when the run completed; otherwise why it did not. Either way it holds nothing afterwards. */
dc_status dc_run_execute(dc_run *run);
/* Gives everything back for a dc_run_execute() that will never resume. Blames nobody. */
void dc_run_abandon(dc_run *run);
/* Frees what the run made, also inside the jobs. The arrays of jobs stay the host's. */
void dc_run_free(dc_run *run);

/* Shared by run.c and visit.c. */

dc_status dc_run_check(dc_run *run);
/* Takes the job's lock and, the first time, asks the host whether it is due. */
dc_status dc_run_admit(dc_run *run, dc_job *job, dc_outcome *refusal);
/* One stay with a queue. A failure of its backend alone ends only that queue, and is DC_OK here. */
dc_status dc_run_visit(dc_run *run, dc_job *queue, dc_time allowance);

#endif
