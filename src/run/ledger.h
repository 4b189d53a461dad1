/* How far a run has got, kept where it outlives the run's process, so that another can do what is left. */
#ifndef DRUCRON_LEDGER_H
#define DRUCRON_LEDGER_H

#include "src/run/scheduler.h"

/* Only the pages that are used take memory. Later jobs count as not reached. */
#define DC_LEDGER_JOBS 20000

typedef struct {
    char job[DC_JOB_SIZE]; /* "" until it has had a turn */
    dc_time spent;         /* of its budget; DC_FOREVER once it needs no more */
    dc_time turn_since;    /* 0 between turns */
} dc_ledger_entry;

typedef struct {
    bool work_is_left; /* if the process ends now */
    bool finished;     /* the run is past its third step */
    size_t count;
    dc_ledger_entry entries[DC_LEDGER_JOBS]; /* in the order of the lanes, whose jobs are dc_jobs */
} dc_ledger;

/* Before and after each of the lane's turns. */
void dc_ledger_write(dc_ledger *ledger, const dc_scheduler *scheduler, const dc_lane *lane);
/* Once the process has ended: charges the turn that it was in. */
void dc_ledger_close(dc_ledger *ledger);
dc_time dc_ledger_spent(const dc_ledger *ledger, const char *job);

#endif
