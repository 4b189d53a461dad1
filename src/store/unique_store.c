#include "src/store/stores.h"

typedef struct {
    dc_store store;
    dc_drain *drain;
    dc_time longest_sweep; /* of a long queue, one could take a whole turn, which therefore grows by this */
} unique_store;

static dc_status claim(dc_store *store, bool *is_dry)
{
    unique_store *self = (unique_store *)store;
    dc_drain *drain = self->drain;
    /* The workers' open transaction may have locked rows, for which our own connection would wait for ever.
     */
    if (drain->twins.db->kind == DC_DB_MYSQL && drain->env->in_transaction(drain->context)) {
        return dc_store_claim(store->inner, is_dry);
    }
    dc_time began = dc_drain_now(drain);
    dc_status status = dc_twins_thin_out(&drain->twins);
    dc_time longer = DC_MAX(dc_drain_now(drain) - began - self->longest_sweep, 0);
    self->longest_sweep += longer;
    drain->loop.deadline += longer;

    status = status == DC_OK ? dc_store_claim(store->inner, is_dry) : status;
    dc_hand *hand = &drain->hand;
    dc_time half_lease = drain->options.lease * DC_SECOND / 2;
    return status == DC_OK && hand->batch.count > 0
               ? dc_twins_drop_copies(&drain->twins, &hand->batch, hand->claimed_at + half_lease)
               : status;
}

dc_store *dc_unique_store_new(dc_drain *drain, dc_store *inner)
{
    unique_store *self = dc_alloc(1, sizeof *self);
    *self = (unique_store){.store = {.inner = inner, .claim = claim}, .drain = drain};
    return &self->store;
}
