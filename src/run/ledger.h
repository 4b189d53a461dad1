/* How far a run has got, kept where it outlives the run's process, so that another can do what is left. */
#ifndef DRUCRON_LEDGER_H
#define DRUCRON_LEDGER_H

#include "src/run/job.h"
#include "src/run/scheduler.h"

/* Only the pages that are used take memory. Later jobs count as not reached. */
#define DC_LEDGER_JOBS 10000

typedef struct {
    char job[DC_JOB_SIZE]; /* "" until it has had a turn */
    dc_time spent;         /* of its budget; DC_FOREVER once it needs no more */
    dc_turn_result result; /* of all its turns */
    bool portable;
    char error[DC_ERROR_SIZE];
} dc_ledger_entry;

typedef struct {
    /* Set by whoever waits for the process: it makes way once it is unfit, and not only when it must. */
    bool makes_way;
    bool is_outdated; /* its application says that it should take no other turn */

    bool work_is_left; /* if the process ends now */
    bool finished;     /* the run is past its third step */
    dc_time started_at;
    dc_time time_limit;
    dc_time lock_timeout;
    dc_ledger_entry
        last; /* the job of its latest turn, and once it is closed what came of one that was cut off */
    dc_time turn_since; /* 0 between turns */
    size_t count;
    dc_ledger_entry entries[DC_LEDGER_JOBS]; /* in the order of the lanes, whose jobs are dc_jobs */
} dc_ledger;

/* Before and after each of the lane's turns. */
void dc_ledger_write(dc_ledger *ledger, const dc_scheduler *scheduler, const dc_lane *lane);
/* For the process that goes on: with what has come of the turn under way, if there is one. */
void dc_ledger_close(dc_ledger *ledger, const dc_turn_result *result, const char *error);
void dc_ledger_copy(dc_ledger *to, const dc_ledger *from);
/* Whether the job has had a turn. */
bool dc_ledger_has(const dc_ledger *ledger, const char *job);
/* Gives a new lane, and its job, what they have had. */
void dc_ledger_restore(const dc_ledger *ledger, dc_lane *lane);

#endif
