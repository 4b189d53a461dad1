/* The counts of the queues and backlogs that the supervisor cannot see in the queue table.
 *
 * The survey's process stays to take them, each in the sheet's entry for its job. A count that fails, or that
 * holds up the others, is left out for a while, and its job gets a turn now and then instead. */
#ifndef DRUCRON_TALLY_H
#define DRUCRON_TALLY_H

#include "src/process/supervisor.h"

/* In the supervisor: tells the lanes what has been counted, and the process what to count. False when a bad
 * count calls for a new process. */
bool dc_tally_follow(dc_scheduler *scheduler, dc_child *counter, dc_time now);

/* One job's count, in the counting process. */
typedef struct {
    size_t index; /* of the job in the survey */
    void *handle;
    dc_time due_at;
    dc_time took; /* the last time */
} dc_tally;

/* Takes those counts that are wanted and due, through a function that answers below 0 for a failure. False
 * after one, since only a new process has new connections. */
bool dc_tally_take(dc_sheet *sheet, dc_tally *tallies, size_t count, long long (*take)(void *handle));

#endif
