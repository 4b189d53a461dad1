/* The claim loop: batch size, budget, outcomes and group commit, the same for both stores. */
#ifndef DRUCRON_QUEUE_H
#define DRUCRON_QUEUE_H

#include "settings.h"
#include "store.h"

/* How a call to a hook or a worker ended. */
typedef enum {
    DC_VERDICT_SUCCESS,
    DC_VERDICT_REQUEUE,
    DC_VERDICT_DELAY,
    DC_VERDICT_SUSPEND,
    DC_VERDICT_FAILURE,
    DC_VERDICT_MISHAP,     /* a failure whose cause the host has put right, such as a lost connection */
    DC_VERDICT_UNREADABLE, /* the payload does not unserialize */
    DC_VERDICT_DEATH,      /* it is ending the process */
    DC_VERDICT_ABANDONED,  /* it will never return, through no fault of its own */
} dc_verdict_kind;

typedef struct {
    dc_verdict_kind kind;
    dc_time delay; /* negative for a suspension without one */
    dc_time took;
    char error[DC_ERROR_SIZE];
} dc_verdict;

typedef struct {
    long long attempts;
    long long deaths;
    dc_record_state state;
} dc_record;

typedef enum {
    DC_STOP_NONE,
    DC_STOP_EMPTY,
    DC_STOP_BUDGET,
    DC_STOP_ITEM_LIMIT,
    DC_STOP_SUSPENDED,
    DC_STOP_LOCKED,
    DC_STOP_NOT_DUE,
    DC_STOP_INTERRUPTED,
    DC_STOP_ERROR,
    DC_STOP_DIED,
} dc_stop;

typedef struct {
    long long succeeded;
    long long failed;
    long long requeued;
    long long delayed;
    long long passed_over;
    long long set_aside;
} dc_counts;

/* The loop's view of everything but the store. Each function gets the drain's context. */
typedef struct {
    dc_time (*now)(void *context);
    /* Asked before every claim and every item: anything but DC_OK ends the visit. */
    dc_status (*proceed)(void *context);
    /* Whether the worker's own database connection is inside a transaction. */
    bool (*in_transaction)(void *context);
    /* With announce, the item is written down first, so that even a lost host leaves the blame on it.
     * DC_BUSY, without a delivery, when another process has written it down. */
    dc_status (*deliver)(void *context, dc_item *item, bool announce, dc_verdict *verdict);
    /* Fills in each item's record. */
    dc_status (*recall)(void *context, dc_batch *batch);
    /* Counts a failure, a death or an unreadable payload against the item. */
    dc_status (*blame)(void *context, const dc_item *item, const dc_verdict *verdict, dc_record *record);
    dc_status (*forgive)(void *context, const dc_item *item);
} dc_drain_env;

typedef struct {
    /* Set by the caller. Either store may be NULL. */
    const dc_drain_env *env;
    void *context;
    const dc_settings *settings;
    dc_store *native;
    dc_store *portable;
    long long lease;      /* seconds */
    long long item_limit; /* successes; 0 for none */
    bool commit_each;
    long long careful_items; /* so many items go one at a time, announced */

    /* Results, over all visits. */
    dc_counts counts;
    dc_stop stop;
    dc_time suspend_delay;
    bool used_portable;
    bool unsettled;     /* a native batch could not be given back, and needs a rescue */
    long long suspects; /* passed over, and waiting for dc_drain_admit_suspects() */

    /* The loop's own. It lives here and not on the stack so that it can be wound up from outside. */
    dc_store *store; /* NULL between visits */
    dc_batch batch;
    size_t next;
    size_t size;
    dc_time claimed_at;
    dc_time uncommitted;
    bool disturbed;
    bool claim_in_doubt;
    bool admit_suspects;
    int claim_errors;
    dc_tally marks;
    dc_tally steps;   /* of an item's immediate retries, those that did some work */
    dc_tally mishaps; /* the items that have been forgiven one */
    long long behind; /* items that go on once the others are done */
} dc_drain;

/* The seconds for which an item is left alone after so many failures; 0 while only its lease counts. */
long long dc_back_off(const dc_settings *settings, long long lease, long long attempts);

/* Works the queue for up to the allowance. Whatever the status, the batch has been given back. */
dc_status dc_drain_visit(dc_drain *drain, dc_time allowance);
/* Makes the next visit run the suspects, and end with the last of them. */
void dc_drain_admit_suspects(dc_drain *drain);
/* From inside a worker: leaves the table as core would have it now. */
dc_status dc_drain_settle(dc_drain *drain);
/* Ends a visit, also one whose worker will never return. Does nothing between visits. */
dc_status dc_drain_wind_up(dc_drain *drain);
void dc_drain_free(dc_drain *drain);

#endif
