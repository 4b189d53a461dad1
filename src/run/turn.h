/* Carries out turns in this process: joins the claim loop to the session, the failure table and the host. */
#ifndef DRUCRON_TURN_H
#define DRUCRON_TURN_H

#include "src/run/call.h"
#include "src/store/table.h"

/* A turn as it goes, for a supervisor that reads it from another process. */
typedef struct {
    dc_turn_result result;
    dc_time call_started; /* monotonic; 0 between calls */
    dc_time time_limit;   /* of the job's calls; after the run, of the exit */
} dc_turn_progress;

/* Who chooses this process's turns, and who does what it leaves. */
typedef enum {
    DC_ROLE_ALONE,   /* it chooses, and nobody goes on after it */
    DC_ROLE_FIRST,   /* it chooses, and keeps a ledger from which a supervisor goes on */
    DC_ROLE_ORDERED, /* a supervisor does both */
} dc_role;

/* What this process has used. */
typedef struct {
    long long hooks;
    long long items;
    long long memory_at_start; /* before its first item */
    long long memory_step;     /* what the last item added, unless it was its turn's first */
    long long memory;
    dc_time longest_call;
    dc_time exit_limit; /* the longest of its jobs' limits, as any may have put work off until the exit */
    bool is_spoiled;    /* as in dc_drain, by any of its queues */
    bool interrupted;   /* a time limit has cut a call short, which may have left anything half done */
} dc_usage;

typedef struct {
    /* Set by the caller, along with the session's first group of fields. */
    dc_session session;
    dc_role role;
    long long memory_cap; /* past which it is exhausted, whatever PHP allows; 0 for none */
    volatile dc_turn_progress *progress;

    dc_time started_at;
    dc_usage usage;
    dc_glance glance; /* kept from one empty queue to the next */

    /* The turn under way. */
    dc_job *job; /* NULL between turns */
    dc_table table;
    dc_time turn_started_at;
    dc_time progress_due_at;
    dc_time pause_checked_at;
    dc_time failures_checked_at;
    bool has_failures;
    bool held_back;   /* the turn stops for what another process has stored */
    long long permit; /* of its rate */
} dc_worker;

/* A failure of the job alone, or of its backend, is DC_OK here. The result is added to the job's. */
dc_status dc_worker_take_turn(dc_worker *worker, dc_job *job, const dc_turn_orders *orders,
                              dc_turn_result *result);
/* If a job had started, writes its history and tells the host that it has ended. Also clears it of having
 * ended a process. */
dc_status dc_worker_conclude(dc_worker *worker, dc_job *job);
/* Says why a job goes last, if it does, and readies it for that. */
size_t dc_worker_rank(dc_job *job, const dc_result *last_jobs, bool *trial_first);

#endif
