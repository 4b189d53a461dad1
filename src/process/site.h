/* One site under a supervisor that stays. It holds no lock, so any number can share a database.
 *
 * The supervisor's own code and settings grow old, so it learns of the jobs from a survey, which a job
 * process takes. For one of many sites, that also says how to reach the database. */
#ifndef DRUCRON_SITE_H
#define DRUCRON_SITE_H

#include "src/process/death_watch.h"
#include "src/process/wake.h"

typedef struct {
    dc_supervisor *supervisor;
    dc_db *db; /* waits out no outage */

    dc_child *survey; /* under way, or staying to count the queues that are not in the table */
    bool survey_is_read;
    bool survey_rescues; /* a process has died, so turns wait until its items are free */
    dc_time survey_at;
    dc_time surveyed_at;
    bool paused;
    int pauses; /* surveys in a row that have found it so */
    char generation[DC_KEY_SIZE];
    char revision[DC_KEY_SIZE];

    dc_wake wake;
    dc_time wake_open_at;
    dc_time woken_for;  /* the glance that a datagram last asked for */
    bool woken_in_turn; /* the item may have come just too late for that turn */
    size_t children;    /* when it was last tended */

    dc_child *finish;
    dc_time finish_not_before;
    dc_time glance_at;
    dc_time search_at;
    dc_time check_at;
    dc_time worked_at; /* when a queue last got a turn */
    dc_death_watch deaths;
    bool cut_off; /* the last look at the database failed */

    /* For the choice between sites. */
    dc_time serve_at;
    dc_time tended_at;
    dc_time had_until; /* moves on by the time that its processes take */
    bool is_woken;     /* since it was last served */
    bool is_removed;
} dc_site;

void dc_site_open(dc_site *self, dc_supervisor *supervisor, int ear);
/* All that takes no new process: follows those that it has, hears datagrams, and looks at the database. */
void dc_site_tend(dc_site *self);
/* Starts what is due, and sets serve_at to when more may be. */
void dc_site_serve(dc_site *self);
/* Leaves the database alone until a survey has reached it. For one of many. */
void dc_site_cut_off(dc_site *self);
void dc_site_close(dc_site *self);

#endif
