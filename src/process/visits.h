/* One job process for each of many sites, so many at a time. Each goes on as a command's first process does,
 * and if it leaves work of a run, another takes that over. */
#ifndef DRUCRON_VISITS_H
#define DRUCRON_VISITS_H

#include "src/process/supervisor.h"

typedef struct dc_visits dc_visits;
struct dc_visits {
    dc_supervisor *supervisor; /* without a site */
    dc_time patience;          /* for a process that has not begun a run, or said that it begins */
    /* Puts the next orders on the sheet, once a worker is free. False if there are none. */
    bool (*next)(dc_visits *self, dc_sheet *sheet);
    /* For each process. number counts the orders from 0. */
    void (*ended)(dc_visits *self, long long number, const dc_sheet *sheet, const char *how);
};

/* DC_INTERRUPTED after a signal. DC_BACKEND_ERROR, and the supervisor's error, if the system refuses. */
dc_status dc_visits_make(dc_visits *self);

#endif
