/* Atomic queues: items run in a transaction of the workers' connection that also deletes them, several to a
 * commit. If one does not succeed, all of the transaction rolls back, and the others are claimed again.
 *
 * A transaction can end behind our back: committed by a worker or a change of schema, or rolled back by the
 * server. Its first write is therefore a witness row, which is there afterwards only in the first case. */
#include "src/store/stores.h"

#include <string.h>

/* No item starts that would keep a transaction, and so its locks, for longer than this. */
#define SPAN (50 * DC_MS)

typedef struct {
    dc_store store;
    dc_drain *drain;
    dc_transaction *transaction;
    bool is_portable; /* the items' source works on the workers' connection */

    bool is_open;
    bool has_claims; /* a portable store's claims are in the open one */
    dc_time began_at;
    char witness[DC_ID_SIZE];
    long long finished; /* items of the open one */
    long long most;     /* that it may have */
    dc_time last_took;  /* of the last item that succeeded */
    long long undone;   /* finished items that the last one has rolled back */
    bool was_cut;       /* and it had lost its connection */
} atomic_store;

static bool is_still_open(const atomic_store *self)
{
    return self->transaction->is_open(self->transaction);
}

static dc_status try_to_begin(atomic_store *self)
{
    self->is_open = true;
    self->finished = self->undone = 0;
    self->began_at = dc_drain_now(self->drain);
    dc_new_id(self->witness);
    dc_status status = self->transaction->begin(self->transaction);
    return status == DC_OK ? dc_db_execute(self->transaction->db, NULL, DC_BIND(self->witness),
                                           "INSERT INTO {drucron_witness} (id) VALUES (?)")
                           : status;
}

/* Whether it was there. */
static bool remove_witness(const atomic_store *self)
{
    bool found = false;
    dc_status status = dc_db_execute(self->transaction->db, &found, DC_BIND(self->witness),
                                     "DELETE FROM {drucron_witness} WHERE id = ?");
    return status == DC_OK && found;
}

static bool sees_witness(const atomic_store *self, dc_db *db)
{
    bool found = false;
    dc_status status =
        dc_db_execute(db, &found, DC_BIND(self->witness), "SELECT id FROM {drucron_witness} WHERE id = ?");
    return status == DC_OK && found;
}

static void end(atomic_store *self, bool committed, bool early)
{
    const dc_batch *batch = &self->drain->hand.batch;
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->items[i].fate == DC_FATE_UNCOMMITTED) {
            batch->items[i].fate = committed ? DC_FATE_DONE : DC_FATE_RELEASE;
        }
    }
    self->is_open = self->has_claims = false;
    /* What fails or commits by itself tends to do so again, and should then have few neighbours. */
    self->most = committed && !early ? DC_MIN(2 * self->most, DC_BATCH_MAX) : 1;
    self->transaction->ended(self->transaction, committed, early);
}

/* The finished items are claimed again, unless the worker that is running has committed their writes. */
static void roll_back(atomic_store *self)
{
    dc_drain *drain = self->drain;
    /* If it is still open, a worker that has committed has also begun again, and nobody knows which. */
    bool was_over = !is_still_open(self);
    self->was_cut = self->transaction->roll_back(self->transaction);
    bool early = remove_witness(self);
    bool kept = early && was_over;

    self->undone = kept ? 0 : self->finished;
    drain->result.counts.succeeded -= self->undone;
    drain->hand.disturbed = true;
    drain->is_spoiled |= self->undone > 0;
    end(self, kept, early);
}

static dc_status begin(atomic_store *self)
{
    dc_status status = try_to_begin(self);
    if (status != DC_OK) {
        /* That also restores a connection which was lost since the last commit. */
        roll_back(self);
        status = try_to_begin(self);
    }
    if (status != DC_OK) {
        memmove(self->drain->run_db->error, self->transaction->db->error, DC_ERROR_SIZE);
        roll_back(self);
    }
    return status;
}

static dc_status refuse(atomic_store *self, dc_status status, const char *why)
{
    dc_format(self->transaction->db->error, DC_ERROR_SIZE, "%s", why);
    return status;
}

static dc_status refuse_as_rolled_back(atomic_store *self)
{
    return refuse(self, DC_DB_ERROR, "The worker returned, but its transaction had been rolled back");
}

/* DC_LOST if an item is no longer this process's. */
static dc_status delete_started(atomic_store *self)
{
    dc_hand *hand = &self->drain->hand;
    bool holds = true;
    dc_status status = hand->source->delete_within(hand->source, self->transaction->db, &hand->batch, &holds);
    return status == DC_OK && !holds
               ? refuse(self, DC_LOST, "Its lease had ended, so its writes were rolled back")
               : status;
}

/* Rolls nothing back. */
static dc_status try_to_commit(atomic_store *self)
{
    dc_transaction *transaction = self->transaction;
    /* Another connection sees the witness also if a worker has committed and begun again. */
    bool early = !is_still_open(self) || (!self->is_portable && sees_witness(self, self->drain->run_db));
    dc_status status = transaction->prepare(transaction);
    if (status != DC_OK) {
        return status;
    }
    if (!remove_witness(self)) {
        return refuse_as_rolled_back(self);
    }
    if ((status = delete_started(self)) != DC_OK || (status = transaction->commit(transaction)) != DC_OK) {
        return status;
    }
    const dc_batch *batch = &self->drain->hand.batch;
    /* A portable item is yet to be let go of. */
    for (size_t i = 0; i < batch->count && !self->is_portable; i++) {
        batch->items[i].settled |= dc_item_is_started(&batch->items[i]);
    }
    end(self, true, early);
    return DC_OK;
}

/* Between items. If the commit fails, the items come again, and the first of them alone. */
static void commit(atomic_store *self)
{
    if (self->is_open && try_to_commit(self) != DC_OK) {
        roll_back(self);
    }
}

static bool goes_alone(const dc_drain *drain)
{
    return drain->options.commit_each || dc_drain_goes_singly(drain);
}

/* A portable store holds one item at a time, so items share a transaction only if their claims are in it.
 * Other processes would wait for those claims, and a rescuer cannot see them. */
static bool may_take_in_claims(const atomic_store *self)
{
    return self->is_portable && self->most > 1 && self->last_took <= SPAN / 2 &&
           !self->drain->options.has_rivals && !goes_alone(self->drain);
}

static dc_status claim(dc_store *store, bool *is_dry)
{
    atomic_store *self = (atomic_store *)store;
    dc_status status = DC_OK;
    if (!self->is_open && may_take_in_claims(self)) {
        status = begin(self);
        self->has_claims = status == DC_OK;
    } else if (!self->has_claims || !is_still_open(self)) {
        commit(self);
    }
    return status == DC_OK ? dc_store_claim(store->inner, is_dry) : status;
}

static dc_status start(dc_store *store, dc_item *item, bool *gone)
{
    atomic_store *self = (atomic_store *)store;
    if (self->has_claims && is_still_open(self)) {
        return DC_OK;
    }
    if (self->has_claims) {
        roll_back(self);
    }
    dc_status status = dc_store_start(store->inner, item, gone);
    if (status != DC_OK || *gone || self->is_open) {
        return status;
    }
    dc_source *source = self->drain->hand.source;
    status = begin(self);
    if (status == DC_OK && self->is_portable &&
        ((status = source->pin(source, item, gone)) != DC_OK || *gone)) {
        roll_back(self);
    }
    return status;
}

static void undo(dc_store *store)
{
    atomic_store *self = (atomic_store *)store;
    dc_hand *hand = &self->drain->hand;
    bool had_claims = self->has_claims;
    if (self->is_open) {
        roll_back(self);
    }
    if (had_claims) {
        /* Its lease has gone with the rest. Without a new one, it only comes again sooner. */
        bool gone = false;
        (void)dc_store_start(store->inner, &hand->batch.items[hand->next - 1], &gone);
    }
}

static bool is_time_to_commit(const atomic_store *self)
{
    const dc_drain *drain = self->drain;
    bool has_more = self->has_claims || drain->hand.next < drain->hand.batch.count;
    return !has_more || self->finished + 1 >= self->most ||
           dc_drain_now(drain) + self->last_took - self->began_at > SPAN || goes_alone(drain) ||
           !is_still_open(self) || self->transaction->must_commit(self->transaction);
}

static dc_status keep_writes(atomic_store *self)
{
    if (is_time_to_commit(self)) {
        return try_to_commit(self);
    }
    /* A portable store lets go of its item now. The delete must not happen outside the transaction. */
    dc_status status = !self->has_claims                           ? DC_OK
                       : sees_witness(self, self->transaction->db) ? delete_started(self)
                                                                   : refuse_as_rolled_back(self);
    self->finished += status == DC_OK;
    return status;
}

static void accept(dc_store *store, dc_verdict *verdict)
{
    atomic_store *self = (atomic_store *)store;
    dc_status status = DC_OK;
    if (verdict->kind == DC_VERDICT_SUCCESS) {
        self->last_took = verdict->took;
        status = keep_writes(self);
    }
    if (status != DC_OK) {
        verdict->kind = status == DC_LOST   ? DC_VERDICT_EXCUSED
                        : status == DC_BUSY ? DC_VERDICT_CONFLICT
                                            : DC_VERDICT_FAILURE;
        dc_format(verdict->error, sizeof verdict->error, "%s", self->transaction->db->error);
        undo(store);
    }
    /* The database may be the cause, or its neighbours, of which it has fewer each time. */
    if (verdict->kind == DC_VERDICT_FAILURE && (self->was_cut || (self->undone > 0 && status != DC_OK))) {
        verdict->kind = DC_VERDICT_EXCUSED;
    }
    /* A step that was rolled back is no progress. */
    verdict->wrote = false;
    /* Only this process counts an item's requeues, so a new one would have it again without end. */
    self->drain->is_spoiled |= verdict->kind != DC_VERDICT_SUCCESS && verdict->kind != DC_VERDICT_REQUEUE &&
                               verdict->kind != DC_VERDICT_UNREADABLE;
}

static dc_status finish(dc_store *store, dc_item *item, const dc_verdict *verdict)
{
    atomic_store *self = (atomic_store *)store;
    (void)verdict;
    if (self->is_open && !self->is_portable) {
        item->fate = DC_FATE_UNCOMMITTED;
        return DC_OK;
    }
    /* After a rollback, the items that were undone come first again. */
    return item->fate == DC_FATE_DONE ? dc_store_settle(store->inner)
                                      : dc_store_give_back(store->inner, &self->drain->hand);
}

static dc_status settle(dc_store *store)
{
    commit((atomic_store *)store);
    return dc_store_settle(store->inner);
}

dc_store *dc_atomic_store_new(dc_drain *drain, dc_store *inner)
{
    atomic_store *self = dc_alloc(1, sizeof *self);
    *self = (atomic_store){.store = {.inner = inner,
                                     .claim = claim,
                                     .start = start,
                                     .finish = finish,
                                     .settle = settle,
                                     .undo = undo,
                                     .accept = accept},
                           .drain = drain,
                           .transaction = drain->transaction,
                           .is_portable = drain->hand.source != drain->native,
                           .most = 1};
    return &self->store;
}
