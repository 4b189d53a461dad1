/* Where the claim loop gets its items, one at a time, and leaves them with their fates.
 *
 * A store can stand around another. A function that it leaves NULL is then the inner one's. */
#ifndef DRUCRON_STORE_H
#define DRUCRON_STORE_H

#include "src/run/verdict.h"
#include "src/store/source.h"

/* The items that a turn's stores hold. */
typedef struct {
    dc_source *source; /* that they are from */
    dc_batch batch;
    size_t next;        /* the index of the first item that has not been handed out */
    dc_time claimed_at; /* when the last claim was made */
    bool disturbed;     /* by a rollback, or a worker that used its own queue, so that batches gain nothing */
} dc_hand;

typedef struct dc_store dc_store;
struct dc_store {
    dc_store *inner;

    /* An item that is leased, with its record; or NULL if it takes a claim to get one. */
    dc_item *(*next)(dc_store *store);
    /* Sets *is_dry if the queue has no item left that the marks allow. */
    dc_status (*claim)(dc_store *store, bool *is_dry);
    /* Readies the item for its worker. *gone when it no longer exists, or another process has it. */
    dc_status (*start)(dc_store *store, dc_item *item, bool *gone);
    /* Carries out the delivered item's fate, now or together with those of later items. */
    dc_status (*finish)(dc_store *store, dc_item *item, const dc_verdict *verdict);
    /* Carries out all fates now. */
    dc_status (*settle)(dc_store *store);

    /* For an outermost store that has a say in what becomes of a worker's writes; else NULL. */

    /* As soon as the worker has not succeeded, and before that is logged. */
    void (*undo)(dc_store *store);
    /* Before the item gets its fate: a success that cannot be kept gets another verdict. */
    void (*accept)(dc_store *store, dc_verdict *verdict);
};

static inline dc_item *dc_store_next(dc_store *store)
{
    while (store->next == NULL) {
        store = store->inner;
    }
    return store->next(store);
}

static inline dc_status dc_store_claim(dc_store *store, bool *is_dry)
{
    while (store->claim == NULL) {
        store = store->inner;
    }
    return store->claim(store, is_dry);
}

static inline dc_status dc_store_start(dc_store *store, dc_item *item, bool *gone)
{
    while (store->start == NULL) {
        store = store->inner;
    }
    return store->start(store, item, gone);
}

static inline dc_status dc_store_finish(dc_store *store, dc_item *item, const dc_verdict *verdict)
{
    while (store->finish == NULL) {
        store = store->inner;
    }
    return store->finish(store, item, verdict);
}

static inline dc_status dc_store_settle(dc_store *store)
{
    while (store->settle == NULL) {
        store = store->inner;
    }
    return store->settle(store);
}

/* Also releases the items in hand that have not started. */
static inline dc_status dc_store_give_back(dc_store *store, dc_hand *hand)
{
    for (size_t i = 0; i < hand->batch.count; i++) {
        if (hand->batch.items[i].fate == DC_FATE_PENDING) {
            hand->batch.items[i].fate = DC_FATE_RELEASE;
        }
    }
    return dc_store_settle(store);
}

/* store may be NULL. */
static inline void dc_store_undo(dc_store *store)
{
    if (store != NULL && store->undo != NULL) {
        store->undo(store);
    }
}

#endif
