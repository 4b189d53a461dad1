#include "src/run/queue.h"

#include "src/run/atomic.h"
#include "src/run/fate.h"

#include <stdlib.h>

/* A batch holds about this much work, beside which its claim costs little. */
#define BATCH_WORK (150 * DC_MS)
/* Work worth more than this is deleted before the next item starts, as in core. */
#define COMMIT_WORK DC_MS
/* Where several processes want the same items, claims are what the database spends its time on. */
#define CONTESTED_STRETCH 3
/* A claim costs more with every rival, so a crowd stretches its batches further. */
#define PEERS_PER_STRETCH 12
#define LONGEST_STRETCH 16
/* The next batch is claimed when so much work is left of the one in hand, or one item. */
#define LEAD (50 * DC_MS)
/* A backend can throw on one item's payload after leasing it, so one error does not end the queue. */
#define CLAIM_ERROR_LIMIT 5

static dc_time now(const dc_drain *drain)
{
    return drain->env->now(drain->context);
}

static dc_status note_settled(dc_drain *drain, dc_status status)
{
    drain->hand.uncommitted = 0;
    if (drain->hand.store->batched) {
        drain->unsettled = drain->hand.claim_in_doubt || (status != DC_OK && status != DC_LOST);
    }
    return status;
}

static dc_status commit(dc_drain *drain)
{
    dc_hand *hand = &drain->hand;
    dc_status status = note_settled(drain, hand->store->settle(hand->store, &hand->batch));
    return status == DC_OK ? dc_fate_record(drain) : status;
}

/* Commits, and releases what has not started. */
static dc_status give_back(dc_drain *drain)
{
    dc_batch *batch = &drain->hand.batch;
    for (size_t i = drain->hand.next; i < batch->count; i++) {
        if (batch->items[i].fate == DC_FATE_PENDING) {
            batch->items[i].fate = DC_FATE_RELEASE;
        }
    }
    return commit(drain);
}

/* By how much batches are larger, and may grow older, than usual. */
static long long stretch(const dc_drain *drain)
{
    long long most = DC_MIN(LONGEST_STRETCH, drain->options.lease * DC_SECOND / 2 / DC_STALL);
    long long crowded = DC_MIN((long long)drain->options.peers / PEERS_PER_STRETCH, most);
    return drain->hand.store->contested ? DC_MAX(CONTESTED_STRETCH, crowded) : 1;
}

static bool goes_singly(const dc_drain *drain)
{
    return drain->hand.disturbed || drain->options.careful_items > 0 || drain->options.paced ||
           drain->orders.kind != DC_TURN_PLAIN;
}

/* From the batch that is ending: how large the next are, and whether they can be claimed ahead. */
static void plan_batches(dc_drain *drain)
{
    dc_hand *hand = &drain->hand;
    long long started = (long long)(hand->next - hand->first);
    long long grown = 2 * (long long)hand->asked;
    long long size = 1;
    hand->item_time = DC_FOREVER;
    if (started > 0 && !goes_singly(drain)) {
        dc_time took = DC_MAX(now(drain) - hand->begun_at, 1);
        hand->item_time = took / started;
        size = DC_MIN(DC_MIN(stretch(drain) * BATCH_WORK * started / took, grown), DC_BATCH_MAX);
    }
    if (drain->orders.item_limit > 0) {
        size = DC_MIN(size, drain->orders.item_limit - drain->result.counts.succeeded);
    }
    hand->size = (size_t)DC_MAX(size, 1);
    /* While batches still grow, the queue may be a short one. */
    hand->is_steady =
        hand->item_time <= BATCH_WORK && size < grown && !hand->had_trouble && drain->orders.item_limit == 0;
    hand->had_trouble = false;
}

static void claim_ahead_if_due(dc_drain *drain, dc_time time, dc_time deadline)
{
    dc_hand *hand = &drain->hand;
    if (!hand->is_steady || hand->asked_ahead > 0 || hand->had_trouble || !hand->store->batched ||
        goes_singly(drain) || drain->marks.of_item.count > 0) {
        return;
    }
    dc_time work_left = (dc_time)(hand->batch.count - hand->next) * hand->item_time;
    if (work_left <= DC_MAX(LEAD, hand->item_time) && time + work_left < deadline) {
        hand->asked_ahead = hand->size;
        hand->store->claim_ahead(hand->store, &hand->batch, hand->size, hand->item_time);
    }
}

/* Goes on with the batch that was claimed ahead, if there is one. The last delete need not be answered for
 * that. */
static dc_status take_ahead(dc_drain *drain, bool *taken)
{
    dc_hand *hand = &drain->hand;
    dc_batch *batch = &hand->batch;
    bool must_commit = false;
    for (size_t i = 0; i < batch->count; i++) {
        must_commit |= dc_item_is_due(&batch->items[i]) || dc_fate_is_unrecorded(&batch->items[i]);
    }
    dc_status status = must_commit ? commit(drain) : DC_OK;
    dc_time age = 0;
    size_t added = status == DC_OK ? hand->store->take_ahead(hand->store, batch, &age) : 0;
    *taken = added > 0;
    if (added == 0) {
        return status;
    }
    hand->first = hand->next = batch->count - added;
    hand->begun_at = now(drain);
    hand->claimed_at = hand->begun_at - age;
    return drain->env->recall(drain->context, &(dc_batch){batch->items + hand->first, added});
}

/* No item is left but those that were passed over. Some of them may have their turn now. */
static dc_status run_dry(dc_drain *drain)
{
    dc_id_map *marks = &drain->marks.of_item;
    long long behind = dc_id_map_count_value(marks, DC_MARK_BEHIND);
    bool probe_found_none = dc_drain_is_probe(drain) && !drain->hand.probe_may_retry &&
                            dc_id_map_count_value(marks, DC_MARK_NOT_NOW) > 0;
    bool rotation_goes_on = dc_id_map_count_value(marks, DC_MARK_HAD_TURN) > 0;
    dc_id_map_erase_value(marks, DC_MARK_HAD_TURN);
    drain->marks.head_start = 0;
    if (behind == 0 && !probe_found_none && !rotation_goes_on) {
        drain->result.stop = DC_STOP_EMPTY;
        return DC_OK;
    }
    drain->result.counts.passed_over -= behind;
    dc_id_map_erase_value(marks, DC_MARK_BEHIND);
    if (probe_found_none) {
        drain->hand.probe_may_retry = true;
        dc_id_map_erase_value(marks, DC_MARK_NOT_NOW);
    }
    return drain->hand.store->reset(drain->hand.store);
}

static dc_status thin_out(dc_drain *drain)
{
    dc_time began = now(drain);
    dc_status status = drain->env->thin_out(drain->context);
    drain->hand.longest_sweep = DC_MAX(drain->hand.longest_sweep, now(drain) - began);
    return status;
}

static dc_status claim_batch(dc_drain *drain)
{
    dc_hand *hand = &drain->hand;
    dc_status status = drain->options.unique ? thin_out(drain) : DC_OK;
    if (status != DC_OK) {
        return status;
    }
    hand->store->newest_first = drain->orders.kind == DC_TURN_PROBE_TAIL;
    status = hand->store->claim(hand->store, &hand->batch, hand->size, &drain->marks.of_item);
    hand->claimed_at = hand->begun_at = now(drain);
    if (status == DC_BACKEND_ERROR && ++hand->claim_errors < CLAIM_ERROR_LIMIT) {
        return DC_OK;
    }
    if (status != DC_OK) {
        /* The claim may have gone through and only its answer been lost. */
        hand->claim_in_doubt = hand->store->batched && status == DC_DB_ERROR;
        return status;
    }
    hand->claim_errors = 0;
    return hand->batch.count > 0 ? drain->env->recall(drain->context, &hand->batch) : run_dry(drain);
}

static dc_status claim(dc_drain *drain)
{
    dc_hand *hand = &drain->hand;
    dc_status status = dc_atomic_before_claim(drain);
    if (status != DC_OK) {
        return status;
    }
    plan_batches(drain);
    bool taken = false;
    status = hand->asked_ahead > 0 && hand->next == hand->batch.count ? take_ahead(drain, &taken) : DC_OK;
    hand->asked = taken ? hand->asked_ahead : hand->size;
    hand->asked_ahead = 0;
    /* A batch that was claimed ahead can be smaller than the one that the size was planned from. */
    hand->size = DC_MIN(hand->size, 2 * hand->asked);
    if (status != DC_OK || taken || (status = give_back(drain)) != DC_OK) {
        return status;
    }
    hand->batch.count = hand->first = hand->next = 0;
    hand->disturbed = false;
    if (drain->options.paced && !hand->has_permit) {
        status = drain->env->take_permit(drain->context, &drain->result.delay);
        hand->has_permit = status == DC_OK && drain->result.delay == 0;
        if (!hand->has_permit) {
            drain->result.stop = status == DC_OK ? DC_STOP_THROTTLED : DC_STOP_NONE;
            return status;
        }
    }
    return claim_batch(drain);
}

static dc_status use_portable_store(dc_drain *drain)
{
    drain->hand.batch.count = drain->hand.first = drain->hand.next = 0;
    drain->hand.asked_ahead = 0;
    drain->hand.store = drain->portable;
    drain->used_portable = true;
    return drain->portable == NULL ? DC_BACKEND_ERROR : DC_OK;
}

/* The item's writes can still roll back, so its fate must be written in the same transaction. */
static dc_status move_into_transaction(dc_drain *drain, dc_item *item)
{
    dc_item moved = *item;
    item->fate = DC_FATE_KEEP;
    dc_status status = give_back(drain);
    dc_status switched = use_portable_store(drain);
    if (status != DC_OK || switched != DC_OK) {
        return status != DC_OK ? status : switched;
    }
    drain->hand.batch.items[0] = moved;
    drain->hand.batch.count = drain->hand.next = 1;
    return commit(drain);
}

/* What a batch does once an item has its fate. */
static dc_status go_on_in_batch(dc_drain *drain, dc_item *item, const dc_verdict *verdict, dc_status status)
{
    if (drain->env->in_transaction(drain->context)) {
        dc_status moved = move_into_transaction(drain, item);
        return status != DC_OK ? status : moved;
    }
    if (status != DC_OK) {
        return status;
    }
    if (item->fate == DC_FATE_RELEASE && drain->result.stop == DC_STOP_NONE && !drain->options.paced) {
        /* It would be next again anyway. */
        item->fate = DC_FATE_PENDING;
        drain->hand.next--;
    }
    dc_hand *hand = &drain->hand;
    hand->uncommitted += verdict->took;
    if (verdict->kind == DC_VERDICT_FAILURE || drain->options.commit_each) {
        return commit(drain);
    }
    /* The delete is on its way while the next item runs. The server carries it out even after a kill. */
    return hand->uncommitted < COMMIT_WORK
               ? DC_OK
               : note_settled(drain, hand->store->settle_soon(hand->store, &hand->batch));
}

/* Keeps the account of how far the items that ask to be requeued are ahead of the others. */
static void time_delivery(dc_drain *drain, const dc_verdict *verdict)
{
    /* With the time of the store, which is what a quick item takes. */
    dc_time took = drain->hand.step_at - drain->hand.timed_at + verdict->took;
    drain->hand.timed_at = drain->hand.step_at + verdict->took;
    drain->marks.head_start += verdict->kind == DC_VERDICT_REQUEUE ? took : -took;
}

/* The same where the workers' transaction deletes the items. */
static dc_status go_on_atomically(dc_drain *drain, dc_item *item)
{
    if (drain->hand.atomic.is_open) {
        item->fate = DC_FATE_RUNNING;
        return DC_OK;
    }
    /* After a rollback, the items that were undone come first again. */
    return item->fate == DC_FATE_DONE ? commit(drain) : give_back(drain);
}

static dc_status deliver(dc_drain *drain, dc_item *item)
{
    bool suspect = item->record == DC_RECORD_SUSPECT;
    bool careful = suspect || drain->options.careful_items > 0;
    drain->options.careful_items -= drain->options.careful_items > 0;
    drain->result.met_suspect |= suspect;
    drain->hand.has_permit = false;

    dc_verdict verdict;
    item->fate = DC_FATE_RUNNING;
    dc_status status = drain->env->deliver(drain->context, item, careful, &verdict);
    if (status != DC_OK) {
        dc_atomic_undo(drain);
    }
    if (status == DC_BUSY) {
        item->fate = DC_FATE_KEEP;
        return DC_OK;
    }
    if (status != DC_OK) {
        return status;
    }
    dc_atomic_after_item(drain, &verdict);
    time_delivery(drain, &verdict);
    drain->hand.had_trouble |= verdict.kind != DC_VERDICT_SUCCESS;
    status = dc_fate_decide(drain, item, &verdict);
    if (status == DC_ENDING) {
        return status;
    }
    if (drain->hand.store->batched && drain->hand.atomic.is_on) {
        return status == DC_OK ? go_on_atomically(drain, item) : status;
    }
    if (drain->hand.store->batched) {
        return go_on_in_batch(drain, item, &verdict, status);
    }
    return status == DC_OK ? commit(drain) : status;
}

static dc_status work_next_item(dc_drain *drain)
{
    dc_hand *hand = &drain->hand;
    dc_item *item = &hand->batch.items[hand->next];
    if (dc_fate_withhold(drain, item)) {
        hand->next++;
        return DC_OK;
    }
    bool gone = false;
    dc_status status = dc_atomic_load(drain, item, &gone);
    if (status != DC_OK) {
        return status;
    }
    hand->next++;
    if (gone) {
        item->fate = DC_FATE_KEEP;
        return DC_OK;
    }
    return deliver(drain, item);
}

static dc_stop limit_reached(const dc_drain *drain, dc_time time, dc_time deadline)
{
    const dc_turn_orders *orders = &drain->orders;
    const dc_turn_result *result = &drain->result;
    if (orders->item_limit > 0 && result->counts.succeeded >= orders->item_limit) {
        return DC_STOP_ITEM_LIMIT;
    }
    if (orders->streak_limit > 0 && result->streak >= orders->streak_limit) {
        return DC_STOP_OUTAGE;
    }
    bool has_probed = dc_drain_is_probe(drain) && dc_counts_moved(&result->counts) > 0;
    return time >= deadline || result->met_suspect || has_probed ? DC_STOP_BUDGET : DC_STOP_NONE;
}

static dc_status step(dc_drain *drain, dc_time deadline)
{
    dc_hand *hand = &drain->hand;
    dc_stop *stop = &drain->result.stop;
    dc_status status = drain->env->proceed(drain->context);
    dc_time time = hand->step_at = now(drain);
    /* Getting past the items of an earlier turn must not use up this one. */
    deadline += hand->skipping;
    if (status != DC_OK || *stop != DC_STOP_NONE ||
        (*stop = limit_reached(drain, time, deadline)) != DC_STOP_NONE) {
        return status;
    }
    bool usable = hand->next < hand->batch.count && hand->batch.items[hand->next].fate == DC_FATE_PENDING;
    if (!usable || time - hand->claimed_at > stretch(drain) * DC_STALL) {
        status = claim(drain);
        if (hand->timed_at == 0) {
            hand->timed_at = hand->step_at = now(drain);
            hand->skipping = drain->marks.head_start > 0 ? hand->timed_at - time : 0;
        }
        if (status != DC_OK || hand->batch.count == 0) {
            return status;
        }
        status = drain->env->proceed(drain->context);
    }
    if (status != DC_OK || *stop != DC_STOP_NONE) {
        return status;
    }
    claim_ahead_if_due(drain, time, deadline);
    return work_next_item(drain);
}

dc_status dc_drain_turn(dc_drain *drain, const dc_turn_orders *orders)
{
    dc_id_map *marks = &drain->marks.of_item;
    dc_id_map_erase_value(marks, DC_MARK_SUSPECT);
    dc_id_map_erase_value(marks, DC_MARK_NOT_NOW);
    drain->orders = *orders;
    drain->result = (dc_turn_result){.started = true};
    drain->hand =
        (dc_hand){.store = drain->native, .batch.items = dc_resize(NULL, DC_HAND_MAX, sizeof(dc_item))};

    dc_time deadline = now(drain) + orders->slice;
    dc_status status = DC_OK;
    bool in_transaction = drain->env->in_transaction(drain->context);
    /* Inside its caller's transaction, all of the turn commits as one anyway. */
    drain->hand.atomic = (dc_atomic){.is_on = drain->transaction != NULL && !in_transaction, .most = 1};
    if (drain->native == NULL || in_transaction) {
        status = use_portable_store(drain);
    }
    while (status == DC_OK && drain->result.stop == DC_STOP_NONE) {
        status = step(drain, deadline + drain->hand.longest_sweep);
    }
    if (status == DC_OK && drain->hand.has_permit) {
        status = drain->env->return_permit(drain->context);
    }
    drain->result.suspects = dc_id_map_count_value(marks, DC_MARK_SUSPECT);
    dc_status wound_up = dc_drain_wind_up(drain);
    /* Finished work that could not be committed matters more than why the loop stopped. */
    return status == DC_OK || wound_up == DC_DB_ERROR ? wound_up : status;
}

dc_status dc_drain_settle(dc_drain *drain)
{
    dc_store *store = drain->hand.store;
    if (store == NULL || !store->batched) {
        return DC_OK;
    }
    drain->hand.disturbed = true;
    dc_status status = give_back(drain);
    return status == DC_OK ? store->reset(store) : status;
}

dc_status dc_drain_wind_up(dc_drain *drain)
{
    dc_hand *hand = &drain->hand;
    dc_status status = DC_OK;
    if (hand->store != NULL) {
        dc_atomic_commit(drain);
        if (hand->next > 0 && hand->batch.items[hand->next - 1].fate == DC_FATE_RUNNING) {
            hand->batch.items[hand->next - 1].fate = DC_FATE_RELEASE;
        }
        status = give_back(drain);
        dc_status reset = hand->store->reset(hand->store);
        drain->unsettled |= hand->store->batched && reset != DC_OK;
        status = status == DC_OK ? reset : status;
    }
    free(hand->batch.items);
    *hand = (dc_hand){0};
    return status;
}

void dc_drain_free(dc_drain *drain)
{
    dc_marks_free(&drain->marks);
    dc_twins_free(&drain->twins);
}
