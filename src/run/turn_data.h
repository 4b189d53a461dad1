/* A turn is one stay of a process with a job: a hook's call, or a slice of a queue. These are its orders and
 * its result, as plain data that can pass between processes. */
#ifndef DRUCRON_TURN_DATA_H
#define DRUCRON_TURN_DATA_H

#include "src/base.h"

/* The exit status of a process whose job was over its time limit, as timeout(1) has it. */
#define DC_EXIT_OVER_LIMIT 124

/* Why a queue's turn ended. */
typedef enum {
    DC_STOP_NONE,
    DC_STOP_EMPTY,
    DC_STOP_BUDGET, /* its slice is over */
    DC_STOP_ITEM_LIMIT,
    DC_STOP_SUSPENDED,
    DC_STOP_LOCKED,
    DC_STOP_NOT_DUE,
    DC_STOP_INTERRUPTED,
    DC_STOP_ERROR,
    DC_STOP_DIED,
    DC_STOP_EXHAUSTED, /* the process is short of memory or time */
    DC_STOP_PAUSED,
    DC_STOP_THROTTLED, /* its rate allows no item yet */
    DC_STOP_OUTAGE,    /* too many items in a row have failed */
} dc_stop;

/* Deliveries, by how they ended. */
typedef struct {
    long long succeeded;
    long long failed;
    long long requeued;
    long long delayed;
    long long passed_over; /* items that kept asking to be requeued, and are still there */
    long long set_aside;
} dc_counts;

typedef enum {
    DC_TURN_PLAIN,      /* passes over suspects */
    DC_TURN_TRIAL,      /* ends with the first suspect */
    DC_TURN_PROBE_HEAD, /* in an outage: one item, if possible an untried one, from the oldest */
    DC_TURN_PROBE_TAIL, /* the same, from the newest */
} dc_turn_kind;

typedef struct {
    dc_turn_kind kind;
    dc_time slice;          /* after which no item starts */
    long long item_limit;   /* successes; 0 for none */
    long long streak_limit; /* first failures in a row that make an outage; 0 for none */
    dc_time suspect_rest;   /* how long an item that has died twice waits for its next try */
    dc_time suspension;     /* how long one without a delay holds for other processes */
    dc_time run_began_at;   /* monotonic; 0 under a scheduler that stays */
    bool continues;         /* an earlier turn found the job due, so its schedule is not asked again */
    bool apart;             /* as in dc_plan */
} dc_turn_orders;

typedef struct {
    dc_stop stop; /* a hook that has run counts as EMPTY, or as ERROR if it failed */
    dc_counts counts;
    dc_time took;
    dc_time delay; /* what a suspension, the rate or a backlog's failures ask for; negative for a suspension
                      without one */
    long long suspects; /* passed over, and fit for a trial */
    long long streak;   /* first failures since the last success */
    bool started;       /* it had the job's lock, and the job was due */
    bool stuck;         /* a backlog has items, and its batch did none */
    bool met_suspect;
    bool in_item; /* the last code to run was an item's worker */
    bool fair;    /* and that item had a fair try */
} dc_turn_result;

/* The items that are out of the way, for good or for now. */
static inline long long dc_counts_moved(const dc_counts *counts)
{
    return counts->succeeded + counts->failed + counts->delayed;
}

static inline void dc_counts_add(dc_counts *sum, const dc_counts *more)
{
    sum->succeeded += more->succeeded;
    sum->failed += more->failed;
    sum->requeued += more->requeued;
    sum->delayed += more->delayed;
    sum->passed_over += more->passed_over;
    sum->set_aside += more->set_aside;
}

#endif
