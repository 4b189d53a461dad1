/* The claim loop: one turn of a queue, item by item, the same for every store. */
#ifndef DRUCRON_QUEUE_H
#define DRUCRON_QUEUE_H

#include "src/run/marks.h"
#include "src/run/settings.h"
#include "src/run/transaction.h"
#include "src/run/turn_data.h"
#include "src/store/store.h"
#include "src/store/twins.h"

typedef struct {
    long long attempts;
    long long deaths;
    dc_record_state state;
    long long delays;    /* that the item has asked for */
    long long conflicts; /* that it has been excused since its last attempt */
    long long wait; /* after a failure: the seconds for which it is left alone; 0 if only its lease counts */
} dc_record;

/* The loop's view of everything but the store. Each function gets the drain's context. */
typedef struct {
    dc_time (*now)(void *context);
    /* Asked before every claim and every item: anything but DC_OK ends the turn. It may also set the
     * result's reason for stopping. */
    dc_status (*proceed)(void *context);
    /* Before each claim of a paced queue: takes the next permit of its rate, or says in *wait when that is.
     */
    dc_status (*take_permit)(void *context, dc_time *wait);
    /* Gives back a permit for which there was no item. */
    dc_status (*return_permit)(void *context);
    /* Whether the worker's own database connection is inside a transaction. */
    bool (*in_transaction)(void *context);
    /* With announce, the item is written down first, so that even a lost machine leaves the blame on it.
     * DC_BUSY, without a delivery, when another process has written it down. */
    dc_status (*deliver)(void *context, dc_item *item, bool announce, dc_verdict *verdict);
    /* Fills in each item's record. */
    dc_status (*recall)(void *context, dc_batch *batch);
    /* Counts a failure or a death against the item. The record of a conflict that is excused says so. */
    dc_status (*blame)(void *context, const dc_item *item, const dc_verdict *verdict, dc_record *record);
    /* Drops the records of one or more items, by their keys. */
    dc_status (*forgive)(void *context, const char *const *items, size_t count);
    /* Notes that one or more items have asked for their delay. */
    dc_status (*count_delays)(void *context, const dc_item *const *items, size_t count);
} dc_drain_env;

typedef struct {
    long long lease;         /* seconds */
    bool by_hand;            /* nothing holds an item back, and only a death is recorded */
    bool commit_each;        /* no finished item waits for another to be deleted with */
    bool paced;              /* it has a rate */
    long long careful_items; /* so many items go one at a time, announced */
    bool unique;             /* of identical payloads that are waiting, only one is worked */
    bool has_rivals;         /* other processes of ours may work the queue at the same time */
    size_t peers;            /* so many did when the turn began */
    dc_waits backoff;
} dc_drain_options;

/* What the loop keeps for one turn. */
typedef struct {
    dc_time deadline;     /* after which no item starts */
    dc_time step_at;      /* when it last looked at the clock */
    dc_time timed_at;     /* up to when the marks' head start has counted; 0 before the first claim */
    bool has_permit;      /* of the queue's rate, not used yet */
    bool probe_may_retry; /* a probe has found no untried item, so it takes one that has failed */
} dc_loop;

/* Nothing of a turn is on the stack, so that it can be wound up from outside. */
typedef struct {
    /* Set by the caller. Either source may be NULL. */
    const dc_drain_env *env;
    void *context;
    const dc_settings *settings;
    dc_source *native;
    dc_source *portable;
    dc_drain_options options;
    dc_transaction *transaction; /* an atomic queue's */
    dc_db *run_db;               /* needed only with that */

    dc_turn_orders orders; /* of the current or last turn */
    dc_turn_result result; /* of the same */
    dc_loop loop;
    dc_store *store; /* the outermost; NULL between turns */
    dc_hand hand;    /* the stores' alone */

    dc_marks marks;     /* last from turn to turn */
    dc_twins twins;     /* so does what is known of a unique queue's rows */
    bool used_portable; /* in any turn */
    bool unsettled;     /* a native batch could not be given back, and needs a rescue */
    bool is_spoiled;    /* the process's static caches may hold writes that were rolled back */
} dc_drain;

static inline dc_time dc_drain_now(const dc_drain *drain)
{
    return drain->env->now(drain->context);
}

static inline bool dc_drain_is_probe(const dc_drain *drain)
{
    return drain->orders.kind == DC_TURN_PROBE_HEAD || drain->orders.kind == DC_TURN_PROBE_TAIL;
}

/* Whether each item must have a claim of its own. */
static inline bool dc_drain_goes_singly(const dc_drain *drain)
{
    return drain->hand.disturbed || drain->options.careful_items > 0 || drain->options.paced ||
           drain->orders.kind != DC_TURN_PLAIN;
}

/* Works the queue for one turn. Whatever the status, the items in hand have been given back. */
dc_status dc_drain_turn(dc_drain *drain, const dc_turn_orders *orders);
void dc_drain_free(dc_drain *drain);

#endif
