#include "src/store/stores.h"

#include <stdlib.h>

dc_status dc_stores_open(dc_drain *drain)
{
    /* Inside its caller's transaction, all of the turn must commit as one, on that connection. */
    bool in_transaction = drain->env->in_transaction(drain->context);
    bool is_native = drain->native != NULL && !in_transaction;
    drain->used_portable |= !is_native;
    if (!is_native && drain->portable == NULL) {
        return DC_BACKEND_ERROR;
    }
    drain->hand = (dc_hand){.source = is_native ? drain->native : drain->portable,
                            .batch.items = dc_resize(NULL, DC_BATCH_MAX, sizeof(dc_item))};
    drain->hand.source->newest_first = drain->orders.kind == DC_TURN_PROBE_TAIL;
    dc_store *store = drain->portable != NULL ? dc_portable_store_new(drain) : NULL;
    store = is_native ? dc_native_store_new(drain, store) : store;
    store = drain->options.unique ? dc_unique_store_new(drain, store) : store;
    drain->store = drain->transaction != NULL && !in_transaction ? dc_atomic_store_new(drain, store) : store;
    return DC_OK;
}

dc_status dc_stores_start_over(dc_drain *drain)
{
    return drain->hand.source->reset(drain->hand.source);
}

dc_status dc_stores_make_way(dc_drain *drain)
{
    if (!dc_stores_are_native(drain)) {
        return DC_OK;
    }
    drain->hand.disturbed = true;
    /* An atomic store would commit, in the middle of the item. */
    dc_store *store = drain->transaction != NULL ? drain->store->inner : drain->store;
    dc_status status = dc_store_give_back(store, &drain->hand);
    return status == DC_OK ? dc_stores_start_over(drain) : status;
}

dc_status dc_stores_close(dc_drain *drain)
{
    dc_hand *hand = &drain->hand;
    if (drain->store == NULL) {
        return DC_OK;
    }
    if (hand->next > 0 && hand->batch.items[hand->next - 1].fate == DC_FATE_RUNNING) {
        dc_store_undo(drain->store);
        hand->batch.items[hand->next - 1].fate = DC_FATE_RELEASE;
    }
    dc_status status = dc_store_give_back(drain->store, hand);
    dc_status reset = dc_stores_start_over(drain);
    drain->unsettled |= hand->source == drain->native && reset != DC_OK;
    while (drain->store != NULL) {
        dc_store *inner = drain->store->inner;
        free(drain->store);
        drain->store = inner;
    }
    free(hand->batch.items);
    *hand = (dc_hand){0};
    return status == DC_OK ? reset : status;
}
