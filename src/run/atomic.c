#include "src/run/atomic.h"

#include <string.h>

/* No item starts that would keep a transaction, and so its locks, for longer than this. */
#define SPAN (50 * DC_MS)
/* A job's row there has the job's id, which is never like a witness's. */
#define WITNESSES "{drucron_pace}"

static dc_time now(const dc_drain *drain)
{
    return drain->env->now(drain->context);
}

static dc_status try_to_begin(dc_drain *drain)
{
    dc_atomic *self = &drain->hand.atomic;
    dc_transaction *transaction = drain->transaction;
    self->is_open = true;
    self->finished = self->undone = 0;
    self->began_at = now(drain);
    char id[DC_ID_SIZE];
    dc_new_id(id);
    dc_format(self->witness, sizeof self->witness, " transaction %s", id);
    dc_status status = transaction->begin(transaction);
    return status == DC_OK ? dc_db_execute(transaction->db, NULL, DC_BIND(self->witness),
                                           "INSERT INTO " WITNESSES " (job) VALUES (?)")
                           : status;
}

/* Whether it was there. */
static bool remove_witness(dc_drain *drain)
{
    bool found = false;
    dc_status status = dc_db_execute(drain->transaction->db, &found, DC_BIND(drain->hand.atomic.witness),
                                     "DELETE FROM " WITNESSES " WHERE job = ?");
    return status == DC_OK && found;
}

static bool sees_witness(const dc_drain *drain, dc_db *db)
{
    bool found = false;
    dc_status status = dc_db_execute(db, &found, DC_BIND(drain->hand.atomic.witness),
                                     "SELECT job FROM " WITNESSES " WHERE job = ?");
    return status == DC_OK && found;
}

/* A batch's items that are finished, but for the commit. running is left out. */
static void mark_finished(dc_drain *drain, const dc_item *running, dc_fate fate)
{
    dc_hand *hand = &drain->hand;
    for (size_t i = 0; i < hand->next && hand->store->batched; i++) {
        dc_item *item = &hand->batch.items[i];
        if (item->fate == DC_FATE_RUNNING && item != running) {
            item->fate = fate;
        }
    }
}

static void end(dc_drain *drain, bool committed, bool early)
{
    dc_atomic *self = &drain->hand.atomic;
    self->is_open = self->has_claims = false;
    /* What fails or commits by itself tends to do so again, and should then have few neighbours. */
    self->most = committed && !early ? DC_MIN(2 * self->most, DC_BATCH_MAX) : 1;
    drain->transaction->ended(drain->transaction, committed, early);
}

/* The finished items are claimed again, unless the worker that is running has committed their writes. */
static void roll_back(dc_drain *drain, const dc_item *running)
{
    dc_atomic *self = &drain->hand.atomic;
    dc_transaction *transaction = drain->transaction;
    /* If it is still open, a worker that has committed has also begun again, and nobody knows which. */
    bool was_over = !transaction->is_open(transaction);
    self->was_cut = transaction->roll_back(transaction);
    bool early = remove_witness(drain);
    bool kept = early && was_over;

    self->undone = kept ? 0 : self->finished;
    drain->result.counts.succeeded -= self->undone;
    drain->hand.disturbed = drain->hand.had_trouble = true;
    drain->is_spoiled |= self->undone > 0;
    mark_finished(drain, running, kept ? DC_FATE_DONE : DC_FATE_RELEASE);
    end(drain, kept, early);
}

static dc_status begin(dc_drain *drain)
{
    dc_status status = try_to_begin(drain);
    if (status != DC_OK) {
        /* That also restores a connection which was lost since the last commit. */
        roll_back(drain, NULL);
        status = try_to_begin(drain);
    }
    if (status != DC_OK) {
        memmove(drain->run_db->error, drain->transaction->db->error, DC_ERROR_SIZE);
        roll_back(drain, NULL);
    }
    return status;
}

static dc_status refuse(dc_drain *drain, dc_status status, const char *why)
{
    dc_db *db = drain->transaction->db;
    dc_format(db->error, sizeof db->error, "%s", why);
    return status;
}

static dc_status refuse_as_rolled_back(dc_drain *drain)
{
    return refuse(drain, DC_DB_ERROR, "The worker returned, but its transaction had been rolled back");
}

/* DC_LOST if an item is no longer this process's. */
static dc_status delete_finished(dc_drain *drain)
{
    dc_hand *hand = &drain->hand;
    bool holds = true;
    dc_status status = hand->store->delete_within(hand->store, drain->transaction->db,
                                                  &(dc_batch){hand->batch.items, hand->next}, &holds);
    return status == DC_OK && !holds
               ? refuse(drain, DC_LOST, "Its lease had ended, so its writes were rolled back")
               : status;
}

/* Rolls nothing back. */
static dc_status try_to_commit(dc_drain *drain)
{
    dc_hand *hand = &drain->hand;
    dc_transaction *transaction = drain->transaction;
    /* Another connection sees the witness also if a worker has committed and begun again. */
    bool early =
        !transaction->is_open(transaction) || (hand->store->batched && sees_witness(drain, drain->run_db));
    dc_status status = transaction->prepare(transaction);
    if (status != DC_OK) {
        return status;
    }
    if (!remove_witness(drain)) {
        return refuse_as_rolled_back(drain);
    }
    if ((status = delete_finished(drain)) != DC_OK || (status = transaction->commit(transaction)) != DC_OK) {
        return status;
    }
    for (size_t i = 0; i < hand->next && hand->store->batched; i++) {
        hand->batch.items[i].settled |= hand->batch.items[i].fate == DC_FATE_RUNNING;
    }
    mark_finished(drain, NULL, DC_FATE_DONE);
    end(drain, true, early);
    return DC_OK;
}

void dc_atomic_commit(dc_drain *drain)
{
    if (drain->hand.atomic.is_open && try_to_commit(drain) != DC_OK) {
        roll_back(drain, NULL);
    }
}

static bool goes_alone(const dc_drain *drain)
{
    const dc_drain_options *options = &drain->options;
    return options->commit_each || options->paced || options->careful_items > 0 || drain->hand.disturbed ||
           drain->orders.kind != DC_TURN_PLAIN;
}

dc_status dc_atomic_before_claim(dc_drain *drain)
{
    dc_hand *hand = &drain->hand;
    dc_atomic *self = &hand->atomic;
    if (!self->is_on || hand->store->batched ||
        (self->is_open && !drain->transaction->is_open(drain->transaction))) {
        dc_atomic_commit(drain);
        return DC_OK;
    }
    /* A portable store holds one item at a time, so items share a transaction only if their claims are in it.
     * Other processes would wait for those claims, and a rescuer cannot see them. */
    if (self->is_open || self->most < 2 || self->last_took > SPAN / 2 || drain->options.has_rivals ||
        goes_alone(drain)) {
        return DC_OK;
    }
    dc_status status = begin(drain);
    self->has_claims = status == DC_OK;
    return status;
}

dc_status dc_atomic_load(dc_drain *drain, dc_item *item, bool *gone)
{
    dc_store *store = drain->hand.store;
    dc_atomic *self = &drain->hand.atomic;
    if (self->has_claims && drain->transaction->is_open(drain->transaction)) {
        return DC_OK;
    }
    if (self->has_claims) {
        roll_back(drain, NULL);
    }
    dc_status status = store->load(store, item, gone);
    if (status != DC_OK || *gone || !self->is_on || self->is_open) {
        return status;
    }
    status = begin(drain);
    if (status == DC_OK && !store->batched && ((status = store->pin(store, item, gone)) != DC_OK || *gone)) {
        roll_back(drain, NULL);
    }
    return status;
}

void dc_atomic_undo(dc_drain *drain)
{
    dc_hand *hand = &drain->hand;
    if (!hand->atomic.is_open) {
        return;
    }
    dc_item *item = &hand->batch.items[hand->next - 1];
    bool had_claims = hand->atomic.has_claims;
    roll_back(drain, item);
    if (had_claims) {
        /* Its lease has gone with the rest. Without a new one, it only comes again sooner. */
        bool gone = false;
        (void)hand->store->load(hand->store, item, &gone);
    }
}

static bool is_time_to_commit(dc_drain *drain, dc_time took)
{
    const dc_hand *hand = &drain->hand;
    const dc_atomic *self = &hand->atomic;
    bool has_more = hand->store->batched ? hand->next < hand->batch.count : self->has_claims;
    return !has_more || self->finished + 1 >= self->most || now(drain) + took - self->began_at > SPAN ||
           goes_alone(drain) || !drain->transaction->is_open(drain->transaction);
}

static dc_status keep_writes(dc_drain *drain, dc_verdict *verdict)
{
    dc_atomic *self = &drain->hand.atomic;
    self->last_took = verdict->took;
    if (is_time_to_commit(drain, verdict->took)) {
        return try_to_commit(drain);
    }
    /* A portable store lets go of its item now. The delete must not happen outside the transaction. */
    dc_status status = !self->has_claims                             ? DC_OK
                       : sees_witness(drain, drain->transaction->db) ? delete_finished(drain)
                                                                     : refuse_as_rolled_back(drain);
    self->finished += status == DC_OK;
    return status;
}

void dc_atomic_after_item(dc_drain *drain, dc_verdict *verdict)
{
    dc_atomic *self = &drain->hand.atomic;
    if (!self->is_on) {
        return;
    }
    dc_status status = verdict->kind == DC_VERDICT_SUCCESS ? keep_writes(drain, verdict) : DC_OK;
    if (status != DC_OK) {
        verdict->kind = status == DC_LOST ? DC_VERDICT_EXCUSED : DC_VERDICT_FAILURE;
        dc_format(verdict->error, sizeof verdict->error, "%s", drain->transaction->db->error);
        dc_atomic_undo(drain);
    }
    /* Its neighbours may be the cause. It comes again with fewer, and in the end with none. */
    if (verdict->kind == DC_VERDICT_FAILURE && self->undone > 0 && (status != DC_OK || self->was_cut)) {
        verdict->kind = DC_VERDICT_EXCUSED;
    }
    /* A step that was rolled back is no progress. */
    verdict->wrote = false;
    /* Only this process counts an item's requeues, so a new one would have it again without end. */
    drain->is_spoiled |= verdict->kind != DC_VERDICT_SUCCESS && verdict->kind != DC_VERDICT_REQUEUE &&
                         verdict->kind != DC_VERDICT_UNREADABLE;
}
