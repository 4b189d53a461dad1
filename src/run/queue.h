/* The claim loop: batch size, budget, outcomes and group commit, the same for both stores. */
#ifndef DRUCRON_QUEUE_H
#define DRUCRON_QUEUE_H

#include "src/run/marks.h"
#include "src/run/settings.h"
#include "src/run/transaction.h"
#include "src/run/turn_data.h"
#include "src/store/twins.h"

/* How a call to a hook or a worker ended. */
typedef enum {
    DC_VERDICT_SUCCESS,
    DC_VERDICT_REQUEUE,
    DC_VERDICT_DELAY,
    DC_VERDICT_SUSPEND,
    DC_VERDICT_FAILURE,
    DC_VERDICT_CONFLICT,   /* a failure that another process has caused, such as a deadlock */
    DC_VERDICT_PERMANENT,  /* a failure that the worker knows to be final */
    DC_VERDICT_EXCUSED,    /* a failure whose cause the host has put right, such as a lost connection */
    DC_VERDICT_UNREADABLE, /* the payload does not unserialize */
    DC_VERDICT_DEATH,      /* it is ending the process */
    DC_VERDICT_ABANDONED,  /* it will never return, through no fault of its own */
} dc_verdict_kind;

typedef struct {
    dc_verdict_kind kind;
    dc_time delay; /* negative for a suspension without one */
    dc_time took;
    bool wrote; /* of a requeue: the worker was seen to change something */
    char error[DC_ERROR_SIZE];
} dc_verdict;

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
    /* Fills in each item's record. In a unique queue, it also drops the items' copies. */
    dc_status (*recall)(void *context, dc_batch *batch);
    /* Counts a failure or a death against the item. The record of a conflict that is excused says so. */
    dc_status (*blame)(void *context, const dc_item *item, const dc_verdict *verdict, dc_record *record);
    /* Drops the records of one or more items, by their keys. */
    dc_status (*forgive)(void *context, const char *const *items, size_t count);
    /* Before a claim of a unique queue: leaves one of the ready items that have the same payload. */
    dc_status (*thin_out)(void *context);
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

/* The transactions of an atomic queue's turn. */
typedef struct {
    bool is_on;
    bool is_open;
    bool has_claims; /* a portable store's claims are in the open one */
    dc_time began_at;
    char witness[DC_KEY_SIZE];
    long long finished; /* items of the open one; in a batch they stay marked as running */
    long long most;     /* that it may have */
    dc_time last_took;  /* of the last item that succeeded */
    long long undone;   /* finished items that the last one has rolled back */
    bool was_cut;       /* and it had lost its connection */
} dc_atomic;

/* The items in hand. Not on the stack, so that a turn can be wound up from outside. */
typedef struct {
    dc_store *store; /* NULL between turns */
    dc_batch batch;
    size_t first;         /* the index of the last claim's first item; those before it are finished */
    size_t next;          /* the index of the first item that has not started */
    size_t asked;         /* how many items the last claim was for */
    size_t size;          /* how many the next is for */
    size_t asked_ahead;   /* the same of a claim ahead that has been made; else 0 */
    dc_time claimed_at;   /* when the last claim was made */
    dc_time begun_at;     /* when work on its items began */
    dc_time item_time;    /* the average of the batch before; DC_FOREVER if that is not known */
    dc_time step_at;      /* when the loop last looked at the clock */
    dc_time timed_at;     /* up to when the marks' head start has counted; 0 before the first claim */
    dc_time skipping;     /* how long that claim took, if it had the items of a rotation to get past */
    bool is_steady;       /* that batch gave reason to claim ahead */
    bool had_trouble;     /* an item of this batch did not succeed */
    dc_time uncommitted;  /* the work of finished items that are not deleted yet */
    bool disturbed;       /* a worker has used its own queue, so that batches gain nothing */
    bool claim_in_doubt;  /* the answer to a claim was lost */
    int claim_errors;     /* in a row */
    bool has_permit;      /* of the queue's rate, not used yet */
    bool probe_may_retry; /* a probe has found no untried item, so it takes one that has failed */
    /* Of a unique queue. Reading a long one could take a whole slice, which therefore grows by this. */
    dc_time longest_sweep;
    dc_atomic atomic;
} dc_hand;

typedef struct {
    /* Set by the caller. Either store may be NULL. */
    const dc_drain_env *env;
    void *context;
    const dc_settings *settings;
    dc_store *native;
    dc_store *portable;
    dc_drain_options options;
    dc_transaction *transaction; /* NULL unless the queue is atomic */
    dc_db *run_db;               /* needed only with that */

    dc_turn_orders orders; /* of the current or last turn */
    dc_turn_result result; /* of the same */
    dc_hand hand;
    dc_marks marks;     /* last from turn to turn */
    dc_twins twins;     /* so does what is known of a unique queue's rows */
    bool used_portable; /* in any turn */
    bool unsettled;     /* a native batch could not be given back, and needs a rescue */
    bool is_spoiled;    /* the process's static caches may hold writes that were rolled back */
} dc_drain;

static inline bool dc_drain_is_probe(const dc_drain *drain)
{
    return drain->orders.kind == DC_TURN_PROBE_HEAD || drain->orders.kind == DC_TURN_PROBE_TAIL;
}

/* Works the queue for one turn. Whatever the status, the batch has been given back. */
dc_status dc_drain_turn(dc_drain *drain, const dc_turn_orders *orders);
/* From inside a worker: leaves the table as core would have it now. */
dc_status dc_drain_settle(dc_drain *drain);
/* Ends a turn, also one whose worker will never return. Does nothing between turns. */
dc_status dc_drain_wind_up(dc_drain *drain);
void dc_drain_free(dc_drain *drain);

#endif
