#include "src/store/stores.h"

#include "src/run/fate.h"

/* A batch holds about this much work, beside which its claim costs little. */
#define BATCH_WORK (150 * DC_MS)
/* Work worth more than this is deleted before the next item starts, as in core. */
#define COMMIT_WORK DC_MS
/* Where several processes want the same items, claims are what the database spends its time on. */
#define CONTESTED_STRETCH 3
/* A claim costs more with every rival, so a crowd stretches its batches further. */
#define PEERS_PER_STRETCH 12
#define LONGEST_STRETCH 16

typedef struct {
    dc_store store;
    dc_drain *drain;
    size_t asked;        /* how many items the last claim was for */
    dc_time uncommitted; /* the work of finished items that are not deleted yet */
    bool is_new;         /* nothing has been handed out since the claim */
    bool claim_in_doubt; /* the answer to a claim was lost */
} native_store;

static dc_status note_settled(native_store *self, dc_status status)
{
    self->uncommitted = 0;
    self->drain->unsettled = self->claim_in_doubt || (status != DC_OK && status != DC_LOST);
    return status;
}

static dc_status settle(dc_store *store)
{
    native_store *self = (native_store *)store;
    dc_hand *hand = &self->drain->hand;
    dc_status status = note_settled(self, hand->source->settle(hand->source, &hand->batch));
    return status == DC_OK ? dc_fate_record(self->drain, &hand->batch) : status;
}

/* By how much batches are larger, and may grow older, than usual. */
static long long stretch(const dc_drain *drain)
{
    long long most = DC_MIN(LONGEST_STRETCH, drain->options.lease * DC_SECOND / 2 / DC_STALL);
    long long crowded = DC_MIN((long long)drain->options.peers / PEERS_PER_STRETCH, most);
    return drain->native->contested ? DC_MAX(CONTESTED_STRETCH, crowded) : 1;
}

/* By the pace of the batch that is ending. */
static size_t size_of_next(const native_store *self)
{
    const dc_drain *drain = self->drain;
    long long size = 1;
    if (!dc_drain_goes_singly(drain)) {
        dc_time took = DC_MAX(dc_drain_now(drain) - drain->hand.claimed_at, 1);
        long long fits = stretch(drain) * BATCH_WORK * (long long)drain->hand.next / took;
        size = DC_MIN(DC_MIN(fits, 2 * (long long)self->asked), DC_BATCH_MAX);
    }
    if (drain->orders.item_limit > 0) {
        size = DC_MIN(size, drain->orders.item_limit - drain->result.counts.succeeded);
    }
    return (size_t)DC_MAX(size, 1);
}

static dc_item *next(dc_store *store)
{
    native_store *self = (native_store *)store;
    dc_drain *drain = self->drain;
    dc_hand *hand = &drain->hand;
    while (hand->next < hand->batch.count && hand->batch.items[hand->next].fate != DC_FATE_PENDING) {
        hand->next++;
    }
    bool is_stale = !self->is_new && drain->loop.step_at - hand->claimed_at > stretch(drain) * DC_STALL;
    self->is_new = false;
    return hand->next == hand->batch.count || is_stale ? NULL : &hand->batch.items[hand->next++];
}

static dc_status claim(dc_store *store, bool *is_dry)
{
    native_store *self = (native_store *)store;
    dc_drain *drain = self->drain;
    dc_hand *hand = &drain->hand;
    self->asked = size_of_next(self);
    dc_status status = dc_store_give_back(store, hand);
    if (status != DC_OK) {
        return status;
    }
    *hand = (dc_hand){.source = hand->source, .batch.items = hand->batch.items};
    status = hand->source->claim(hand->source, &hand->batch, self->asked, &drain->marks.of_item);
    hand->claimed_at = dc_drain_now(drain);
    /* The claim may have gone through and only its answer been lost. */
    self->claim_in_doubt = status == DC_DB_ERROR;
    self->is_new = true;
    *is_dry = hand->batch.count == 0;
    return status != DC_OK || *is_dry ? status : drain->env->recall(drain->context, &hand->batch);
}

static dc_status start(dc_store *store, dc_item *item, bool *gone)
{
    dc_source *source = ((native_store *)store)->drain->native;
    return source->load(source, item, gone);
}

/* The item's writes can still roll back, so its fate must be written in the same transaction. */
static dc_status leave_to_portable(dc_store *store, dc_drain *drain, dc_item *item)
{
    dc_hand *hand = &drain->hand;
    dc_item moved = *item;
    *item = (dc_item){.id = item->id, .fate = DC_FATE_KEEP};
    dc_status status = dc_store_give_back(store, hand);
    drain->used_portable = true;
    if (status != DC_OK || drain->portable == NULL) {
        return status != DC_OK ? status : DC_BACKEND_ERROR;
    }
    *store = (dc_store){.inner = store->inner};
    drain->portable->newest_first = drain->native->newest_first;
    *hand = (dc_hand){.source = drain->portable, .batch = {hand->batch.items, 1}, .next = 1};
    hand->batch.items[0] = moved;
    return dc_store_settle(store);
}

static dc_status finish(dc_store *store, dc_item *item, const dc_verdict *verdict)
{
    native_store *self = (native_store *)store;
    dc_drain *drain = self->drain;
    if (drain->env->in_transaction(drain->context)) {
        return leave_to_portable(store, drain, item);
    }
    if (item->fate == DC_FATE_RELEASE && drain->result.stop == DC_STOP_NONE && !drain->options.paced) {
        /* It would be next again anyway. */
        item->fate = DC_FATE_PENDING;
        drain->hand.next--;
    }
    self->uncommitted += verdict->took;
    if (verdict->kind == DC_VERDICT_FAILURE || drain->options.commit_each) {
        return settle(store);
    }
    /* The delete is on its way while the next item runs. The server carries it out even after a kill. */
    return self->uncommitted < COMMIT_WORK
               ? DC_OK
               : note_settled(self, drain->native->settle_soon(drain->native, &drain->hand.batch));
}

dc_store *dc_native_store_new(dc_drain *drain, dc_store *portable)
{
    native_store *self = dc_alloc(1, sizeof *self);
    self->store = (dc_store){
        .inner = portable, .next = next, .claim = claim, .start = start, .finish = finish, .settle = settle};
    self->drain = drain;
    return &self->store;
}
