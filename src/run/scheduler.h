/* Who goes next, for how long, and when a run is over: a function of plain data, with no process, clock or
 * database of its own. An executor asks for a step, carries it out, and reports each turn's result.
 *
 * It has two policies. One run takes each job through core's order once. A resident one never ends. */
#ifndef DRUCRON_SCHEDULER_H
#define DRUCRON_SCHEDULER_H

#include "src/run/marks.h"
#include "src/run/settings.h"
#include "src/run/turn_data.h"

/* What the scheduler is told of a job. Times are on the executor's clock. */
typedef struct {
    bool is_queue;
    long long concurrency;
    bool in_round;        /* a hook without a schedule: these run one at a time, and precede the finish */
    bool apart;           /* it has a process of its own, and once that has begun nothing waits for it */
    dc_time budget;       /* of a queue, in one run or each time that its schedule comes */
    long long item_limit; /* successes in one run; 0 for none */

    /* For one run. */
    bool owed;           /* the last run did not reach it, so it goes first */
    size_t suspect_rank; /* from 1 for a job that ended its last process, and so goes last */
    bool follows_all;    /* it stays behind the other queues, even one that has suspended */
    bool trial_first;    /* its suspect item can have a fair try, or any at all, only before all else */

    /* For a resident scheduler. */
    bool scheduled; /* else it is a queue that is worked as items arrive */
    dc_time due_at;
    size_t position; /* in the order of a run */
    bool retired;    /* gets no more turns */
} dc_plan;

/* What is known of the suspect items of a queue. */
typedef struct {
    long long waiting; /* for a trial */
    dc_time ready_at;
    dc_time spent;
    int setbacks;  /* trials in a row that ended in a death */
    bool was_last; /* the queue's last turn was a trial */
} dc_trials;

/* What a resident scheduler has seen of a queue's items. */
typedef struct {
    long long waiting;   /* claimable, and no turn is on its way to them */
    long long count;     /* at the last look */
    long long newest;    /* the highest id then */
    dc_time stale_until; /* until then, the same sight is no reason for a turn */
} dc_sight;

/* A queue whose items all fail. */
typedef struct {
    bool on;
    long long streak; /* first failures in a row */
    long long limit;  /* the streak that starts it; grows while outages keep coming */
    long long probes;
    dc_time ended_at;
} dc_outage;

/* A job, with all that the scheduler knows of it. */
typedef struct {
    void *job; /* the executor's own */
    dc_plan plan;

    long long running; /* turns under way, but for hung ones */
    long long hung;
    dc_time first_given_at; /* 0 until it has had a turn */
    dc_time given_at;
    dc_time ready_at;
    bool started;        /* a turn has found it due */
    dc_time spent;       /* of its budget */
    long long succeeded; /* of its item limit */
    int setbacks;        /* turns in a row that came to nothing */
    dc_time item_time;   /* of a turn under way, once it has gone on for a while; else 0 */
    dc_trials trials;

    /* One run. */
    bool closed;        /* gets no more plain turns */
    dc_time drained_at; /* when the turn began that last found it empty; else 0 */
    dc_time fed_at;     /* when an earlier queue last worked items, which may have added to it */
    dc_time idle_since; /* suspended since then, without progress */

    /* Resident. */
    dc_sight sight;
    dc_outage outage;
    dc_time held_until;      /* by its rate or a suspension, as its last turn found them */
    dc_time elsewhere_since; /* set by the executor: another process has run the hook since then; else 0 */
    bool failed_to_start;    /* its last turn ended in an error or a death before the job */

    /* Kept for an executor whose turns run in other processes. */
    dc_id_map marks;
    dc_time marks_until;
} dc_lane;

typedef struct {
    /* Set by the executor. */
    const dc_settings *settings;
    bool resident;
    dc_time started_at;
    dc_time time_limit; /* of one run; 0 for none */
    dc_time longest_slice;
    bool has_queues;   /* until then, it asks for them after the hooks */
    dc_time finish_at; /* resident: when a finish is due even without hooks */
    bool has_spare;    /* resident: queues may have one more process while hooks have the others */

    dc_lane **lanes; /* in the order of a run */
    size_t lane_count;
    bool has_given;         /* one run: however short its time limit, it gives one turn */
    bool finished;          /* one run: it is past its finish */
    bool cut_short;         /* one run: the time limit has kept a job from a turn */
    dc_time brief_turn_at;  /* resident: when a turn with the short slice began; 0 once it has ended */
    dc_time replanned_at;   /* resident */
    size_t round_reached;   /* resident: the position after the last hook that has run since the finish */
    dc_time hooks_ended_at; /* one run: when the last hook did */
} dc_scheduler;

typedef enum {
    DC_STEP_TURN,
    DC_STEP_LIST_QUEUES, /* add their lanes, and set has_queues */
    DC_STEP_FINISH,      /* the third step of a run */
    DC_STEP_WAIT,        /* until the time, or a result */
    DC_STEP_END,
} dc_step_kind;

typedef struct {
    dc_step_kind kind;
    dc_time time; /* when a turn was given, or until when to wait */
    dc_lane *lane;
    dc_turn_orders orders;
    bool shares; /* the turn may have a process together with others of which this is true */
} dc_step;

dc_lane *dc_scheduler_add(dc_scheduler *scheduler, void *job, dc_plan plan);
/* For a lane without turns under way. */
void dc_scheduler_remove(dc_scheduler *scheduler, size_t index);
void dc_scheduler_free(dc_scheduler *scheduler);

/* The next step, for an executor that has room for so many more turns. A turn counts as given. */
dc_step dc_scheduler_next(dc_scheduler *scheduler, dc_time now, long long room);
/* Each turn that was given ends in one of these three. */
void dc_scheduler_report(dc_scheduler *scheduler, const dc_step *turn, const dc_turn_result *result,
                         dc_time now);
/* It never reached its job. */
void dc_scheduler_take_back(const dc_step *turn);
/* Its hook or item has outlasted the lock. The job goes on without it, until dc_scheduler_unhang(). */
void dc_scheduler_hang(dc_scheduler *scheduler, const dc_step *turn, dc_time now);
void dc_scheduler_unhang(const dc_step *turn);

/* One run: whether the job will get no more turns. */
bool dc_lane_is_over(const dc_scheduler *scheduler, const dc_lane *lane);
/* One run: whether a suspect item or job has yet to get its turn, but for the job of one lane. */
bool dc_suspects_wait(const dc_scheduler *scheduler, const dc_lane *besides);
/* One run, once it has ended: whether the job goes first in the next. */
bool dc_lane_is_owed(const dc_scheduler *scheduler, const dc_lane *lane);
/* Resident: a look has found so many claimable items, exactly or at least. */
void dc_lane_see(dc_lane *lane, long long count, long long newest, bool exact, dc_time now);
/* A process, of any supervisor or none, has died in one of its items. */
void dc_lane_note_suspect(dc_lane *lane);
/* Resident: the plans have been read again, so a rate or a suspension may have been lifted. */
void dc_scheduler_replan(dc_scheduler *scheduler, dc_time now);
/* Resident: whether the next hook of the same round could start now, given a process. */
bool dc_round_goes_on(const dc_scheduler *scheduler, dc_time now);
/* Resident: whether the next step depends on the lanes' elsewhere_since. */
bool dc_scheduler_needs_hooks_elsewhere(const dc_scheduler *scheduler, dc_time now);
/* Resident: whether it is a queue that is worked as items arrive, at least for now. */
bool dc_lane_is_watched(const dc_lane *lane);

#endif
