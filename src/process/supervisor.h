/* The executor whose turns run in job processes, for one run or for good. It runs no job itself.
 *
 * A process that has had a turn which shares, and is none the worse for it, waits for the next such turn. */
#ifndef DRUCRON_SUPERVISOR_H
#define DRUCRON_SUPERVISOR_H

#include "src/liveness/session.h"
#include "src/process/pool.h"

/* Once all workers have been with other sites for this long, a site gets a process beside them. Up to twice
 * as many sites as workers, so that a database which holds all of them up does not fill the machine. */
#define DC_SITE_PATIENCE (3 * DC_SECOND)
/* Time for a dismissed process's watchdog to note that its death will prove nothing. */
#define DC_NOTICE_TIME (150 * DC_MS)

/* A job as the application plans it. */
typedef struct {
    dc_job job; /* its id, kind and results; first, so that a lane's job is always a dc_job */
    dc_plan plan;
    long long due;     /* Unix time, for a scheduled job */
    size_t index;      /* in the last survey */
    long long waiting; /* the items that this has counted */
    /* For a queue that is not in the table. */
    int bad_counts; /* in a row */
    dc_time uncounted_until;
} dc_planned_job;

typedef struct {
    dc_planned_job *jobs; /* the supervisor frees the array */
    size_t count;
    long long finish_due;         /* Unix time; negative for never */
    long long renew_at;           /* Unix time at which the next is due; 0 for the usual */
    char generation[DC_KEY_SIZE]; /* changes with the application's code */
    bool paused;                  /* there are no jobs for now */
} dc_survey;

/* What a supervisor asks of its application, besides what any run does. */
typedef struct dc_overseer dc_overseer;
struct dc_overseer {
    /* Puts what a job process needs to boot on its sheet. */
    void (*write_orders)(dc_overseer *self, dc_sheet *sheet);
    /* Cheap, and changes whenever a new survey is needed. */
    void (*revision)(dc_overseer *self, char revision[DC_KEY_SIZE]);
    void (*read_survey)(dc_overseer *self, const dc_sheet *answer, dc_survey *survey);
    /* What one turn has done so far, or in all. */
    void (*report)(dc_overseer *self, long long pid, const dc_job *turn, bool ended);
    /* Something that an operator may want to read. */
    void (*notice)(dc_overseer *self, const char *text);
};

typedef struct dc_supervisor {
    /* Set by the caller, along with the pool's command and the session's first group of fields. */
    dc_session session;
    dc_overseer *overseer;
    dc_pool *pool;       /* which all sites share, as they do the workers */
    bool is_one_of_many; /* sites; it then keeps no process and no connection while it is idle */
    long long workers;
    long long memory_cap;   /* past which a job process makes way for a new one; 0 for none */
    long long memory_limit; /* PHP's, in each job process; 0 to leave it */
    bool takes_over;
    const dc_ledger *ledger; /* of the process that began the run, if it takes over */

    dc_scheduler scheduler; /* each lane's job is a dc_planned_job of its own */
    int failed_starts;      /* in a row */
    bool has_had_turn;      /* a job process has got that far */
    dc_time start_at;       /* no process is started before then */
    bool saw_death;         /* since the last rescue */
    bool saw_refusal;       /* a job process has declined, or was interrupted, since the caller last looked */
    dc_glance glance;       /* of one run, since it last listened */
    bool is_stirred;        /* it has had a process since the caller last looked */
    char error[DC_ERROR_SIZE];
} dc_supervisor;

/* One run. DC_BACKEND_ERROR if job processes do not start. */
dc_status dc_supervisor_run(dc_supervisor *self, const dc_survey *survey, dc_time time_limit);
/* Leaves the pool. */
void dc_supervisor_free(dc_supervisor *self);

/* What a run and a supervisor that stays share. */

dc_lane *dc_supervisor_add(dc_supervisor *self, const dc_planned_job *job);
void dc_supervisor_remove(dc_supervisor *self, size_t index);
/* A Unix time on the scheduler's clock. */
dc_time dc_supervisor_time_of(long long unix_time);
/* NULL if there is none. The search begins at from, and leaves it at the lane. */
dc_lane *dc_supervisor_find(const dc_supervisor *self, const char *job, size_t *from);
/* Has the processes exit that wait for a turn. */
void dc_supervisor_dismiss_waiting(dc_supervisor *self);
/* In a process that waits, if the step shares. NULL if a new one could not even be asked for. */
dc_child *dc_supervisor_start(dc_supervisor *self, dc_task task, const dc_step *step);
size_t dc_supervisor_children(const dc_supervisor *self);
/* Its workers, as far as the database has connections for them. */
long long dc_supervisor_workers(dc_supervisor *self);
/* While all are slow: twice its workers, but only one more than the database has connections for. */
long long dc_supervisor_most_sites(const dc_supervisor *self);
/* The turns that may start now. */
long long dc_supervisor_room(dc_supervisor *self);
/* Waits for at most so long, and deals with turns that have ended or hang. Other children are the caller's.
 */
void dc_supervisor_listen(dc_pool *pool, dc_time span);
/* Ends a child that is overdue, and shows one that is slow to exit. */
void dc_supervisor_keep_deadline(const dc_supervisor *self, dc_child *child, dc_time now);
/* Completes the result of a process that ended in the middle of its turn, from how far the sheet had got. */
void dc_supervisor_read_death(const dc_settings *settings, const dc_child *child, dc_turn_result *result,
                              char error[DC_ERROR_SIZE]);
/* Counts a child that ended before it had booted, and holds the next start back. */
void dc_supervisor_note_failed_start(dc_supervisor *self, const dc_child *child);
/* Whether every start has failed for so long that a new supervisor has the better chance. */
bool dc_supervisor_gives_up(const dc_supervisor *self);
/* Waits for all children. If it dismisses, or after a signal, they stop after the hook or item in hand. */
void dc_supervisor_wind_up(dc_pool *pool, bool dismisses);

#endif
