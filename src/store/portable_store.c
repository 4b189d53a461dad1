#include "src/store/stores.h"

#include "src/run/fate.h"

/* A backend can throw on one item's payload after leasing it, so one error does not end the queue. */
#define CLAIM_ERROR_LIMIT 5

typedef struct {
    dc_store store;
    dc_drain *drain;
    int claim_errors; /* in a row */
} portable_store;

static dc_item *next(dc_store *store)
{
    dc_hand *hand = &((portable_store *)store)->drain->hand;
    return hand->next < hand->batch.count ? &hand->batch.items[hand->next++] : NULL;
}

static dc_status settle(dc_store *store)
{
    dc_drain *drain = ((portable_store *)store)->drain;
    dc_status status = drain->portable->settle(drain->portable, &drain->hand.batch);
    return status == DC_OK ? dc_fate_record(drain, &drain->hand.batch) : status;
}

static dc_status claim(dc_store *store, bool *is_dry)
{
    portable_store *self = (portable_store *)store;
    dc_drain *drain = self->drain;
    dc_hand *hand = &drain->hand;
    dc_status status = dc_store_give_back(store, hand);
    if (status != DC_OK) {
        return status;
    }
    *hand = (dc_hand){.source = hand->source, .batch.items = hand->batch.items};
    status = hand->source->claim(hand->source, &hand->batch, 1, &drain->marks.of_item);
    hand->claimed_at = dc_drain_now(drain);
    if (status != DC_OK) {
        return status == DC_BACKEND_ERROR && ++self->claim_errors < CLAIM_ERROR_LIMIT ? DC_OK : status;
    }
    self->claim_errors = 0;
    *is_dry = hand->batch.count == 0;
    return *is_dry ? DC_OK : drain->env->recall(drain->context, &hand->batch);
}

static dc_status start(dc_store *store, dc_item *item, bool *gone)
{
    dc_source *source = ((portable_store *)store)->drain->portable;
    return source->load(source, item, gone);
}

static dc_status finish(dc_store *store, dc_item *item, const dc_verdict *verdict)
{
    (void)item;
    (void)verdict;
    return settle(store);
}

dc_store *dc_portable_store_new(dc_drain *drain)
{
    portable_store *self = dc_alloc(1, sizeof *self);
    self->store =
        (dc_store){.next = next, .claim = claim, .start = start, .finish = finish, .settle = settle};
    self->drain = drain;
    return &self->store;
}
