/* One job process for each of some sites, so many at a time. Each chooses its own turns, and if it leaves
 * work of a run or hangs in it, another takes that over. */
#ifndef DRUCRON_VISITS_H
#define DRUCRON_VISITS_H

#include "src/process/output_relay.h"
#include "src/process/supervisor.h"

typedef struct dc_visits dc_visits;
struct dc_visits {
    dc_supervisor *supervisor; /* which runs none of a site's code */
    dc_time patience;          /* for a process that has not begun a run, or said that it begins */
    /* Puts the next orders on the sheet, once a worker is free. False if there are none. */
    bool (*next)(dc_visits *self, dc_sheet *sheet);
    /* For each process, but one that a run has gone on without. number counts the orders from 0. how is NULL
     * after an answer and a good exit. */
    void (*ended)(dc_visits *self, long long number, const dc_sheet *sheet, const char *how);

    bool is_booted; /* this process has booted the first site, so that site's process is a fork of it */
    const dc_output_relay *relay;
    dc_sheet *inherited; /* set in that fork, in which dc_visits_make() returns at once */
};

/* DC_INTERRUPTED after a signal. DC_BACKEND_ERROR, and the supervisor's error, if the system refuses. */
dc_status dc_visits_make(dc_visits *self);

#endif
