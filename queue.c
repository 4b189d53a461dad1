#include "src/queue.h"

#include <stdlib.h>

#define BATCH_WORK (50 * DC_MS)
/* Work worth more than this is deleted before the next item starts, as in core. */
#define COMMIT_WORK DC_MS
/* A batch this old may have been cleared or released behind our back. Well under the shortest lease. */
#define STALL (250 * DC_MS)
/* A backend can throw on one item's payload after leasing it, so one error does not end the queue. */
#define CLAIM_ERROR_LIMIT 5
/* A requeue that took less than this has done no work, and to repeat it would be to spin. */
#define LEAST_STEP DC_MS

/* Marks above zero count an item's immediate retries. */
#define MARK_PASSED_OVER (-1)
#define MARK_SUSPECT (-2)
#define MARK_BEHIND (-3)

static dc_time now(const dc_drain *drain)
{
    return drain->env->now(drain->context);
}

static dc_status forgive_finished(dc_drain *drain)
{
    dc_status status = DC_OK;
    for (size_t i = 0; i < drain->next && status == DC_OK; i++) {
        dc_item *item = &drain->batch.items[i];
        if (item->record != DC_RECORD_NONE && item->fate == DC_FATE_DONE) {
            item->record = DC_RECORD_NONE;
            status = drain->env->forgive(drain->context, item);
        }
    }
    return status;
}

static dc_status commit(dc_drain *drain)
{
    drain->uncommitted = 0;
    dc_status status = drain->store->settle(drain->store, &drain->batch);
    if (drain->store == drain->native) {
        drain->unsettled = drain->claim_in_doubt || (status != DC_OK && status != DC_LOST);
    }
    return status == DC_OK ? forgive_finished(drain) : status;
}

/* Commits, and releases what has not started. */
static dc_status give_back(dc_drain *drain)
{
    for (size_t i = drain->next; i < drain->batch.count; i++) {
        if (drain->batch.items[i].fate == DC_FATE_PENDING) {
            drain->batch.items[i].fate = DC_FATE_RELEASE;
        }
    }
    return commit(drain);
}

static size_t next_batch_size(const dc_drain *drain)
{
    long long size = 1;
    if (drain->next > 0 && !drain->disturbed && drain->careful_items == 0 && !drain->admit_suspects) {
        dc_time took = DC_MAX(now(drain) - drain->claimed_at, 1);
        size = DC_MIN(BATCH_WORK * (long long)drain->next / took, 2 * (long long)drain->size);
    }
    if (drain->item_limit > 0) {
        size = DC_MIN(size, drain->item_limit - drain->counts.succeeded);
    }
    return (size_t)DC_MAX(DC_MIN(size, DC_BATCH_MAX), 1);
}

/* Nothing else is left, so the items that work in steps have their turn again. */
static dc_status readmit_those_behind(dc_drain *drain)
{
    drain->counts.passed_over -= drain->behind;
    drain->behind = 0;
    dc_tally_erase_value(&drain->marks, MARK_BEHIND);
    return drain->store->reset(drain->store);
}

static dc_status claim(dc_drain *drain)
{
    drain->size = next_batch_size(drain);
    dc_status status = give_back(drain);
    if (status != DC_OK) {
        return status;
    }
    drain->batch.count = drain->next = 0;
    drain->disturbed = false;

    status = drain->store->claim(drain->store, &drain->batch, drain->size, &drain->marks);
    drain->claimed_at = now(drain);
    if (status == DC_BACKEND_ERROR && ++drain->claim_errors < CLAIM_ERROR_LIMIT) {
        return DC_OK;
    }
    if (status != DC_OK) {
        /* The claim may have gone through and only its answer been lost. */
        drain->claim_in_doubt = drain->store == drain->native && status == DC_DB_ERROR;
        return status;
    }
    drain->claim_errors = 0;
    if (drain->batch.count == 0 && drain->behind > 0) {
        return readmit_those_behind(drain);
    }
    if (drain->batch.count == 0) {
        drain->stop = DC_STOP_EMPTY;
        return DC_OK;
    }
    return drain->env->recall(drain->context, &drain->batch);
}

static void requeue(dc_drain *drain, dc_item *item, dc_time took)
{
    long long tries = dc_tally_get(&drain->marks, item->id) + 1;
    long long steps = (tries > 1 ? dc_tally_get(&drain->steps, item->id) : 0) + (took >= LEAST_STEP);
    drain->counts.requeued++;
    if (tries < drain->settings->requeue_tries) {
        dc_tally_set(&drain->marks, item->id, tries);
        dc_tally_set(&drain->steps, item->id, steps);
        item->fate = DC_FATE_RELEASE;
        return;
    }
    /* By majority, since a busy machine can hold up any one delivery. */
    bool works = 2 * steps > tries;
    dc_tally_set(&drain->marks, item->id, works ? MARK_BEHIND : MARK_PASSED_OVER);
    drain->behind += works;
    drain->counts.passed_over++;
    item->fate = DC_FATE_PASS_OVER;
}

/* Core's timing at first, which is the lease; then a delay that doubles. */
long long dc_back_off(const dc_settings *settings, long long lease, long long attempts)
{
    if (attempts <= settings->prompt_attempts) {
        return 0;
    }
    dc_time delay = DC_MAX(settings->backoff_start, 2 * lease * DC_SECOND);
    for (long long n = settings->prompt_attempts + 1; n < attempts && delay < settings->backoff_max; n++) {
        delay *= 2;
    }
    return DC_MAX(DC_MIN(delay, settings->backoff_max) / DC_SECOND, lease);
}

static dc_status blame(dc_drain *drain, dc_item *item, const dc_verdict *verdict)
{
    dc_record record = {0};
    dc_status status = drain->env->blame(drain->context, item, verdict, &record);
    drain->counts.failed++;
    if (status == DC_OK && record.state == DC_RECORD_ASIDE) {
        drain->counts.set_aside++;
        item->fate = DC_FATE_SET_ASIDE;
    } else if (verdict->kind == DC_VERDICT_DEATH) {
        item->fate = DC_FATE_RELEASE;
    } else {
        item->delay = dc_back_off(drain->settings, drain->lease, record.attempts);
        item->fate = item->delay > 0 ? DC_FATE_DELAY : DC_FATE_KEEP;
    }
    return status;
}

/* An item with a clean record is forgiven one mishap. After that, it is the likely cause. */
static dc_verdict_kind judge_mishap(dc_drain *drain, const dc_item *item)
{
    bool first = item->record == DC_RECORD_NONE && dc_tally_get(&drain->mishaps, item->id) == 0;
    dc_tally_set(&drain->mishaps, item->id, 1);
    return first ? DC_VERDICT_MISHAP : DC_VERDICT_FAILURE;
}

static dc_status decide_fate(dc_drain *drain, dc_item *item, const dc_verdict *verdict)
{
    switch (verdict->kind) {
    case DC_VERDICT_SUCCESS:
        drain->counts.succeeded++;
        dc_tally_set(&drain->marks, item->id, 0);
        dc_tally_set(&drain->steps, item->id, 0);
        item->fate = DC_FATE_DONE;
        return DC_OK;
    case DC_VERDICT_REQUEUE:
        requeue(drain, item, verdict->took);
        break;
    case DC_VERDICT_MISHAP:
        drain->counts.requeued++;
        item->fate = DC_FATE_RELEASE;
        break;
    case DC_VERDICT_DELAY:
        drain->counts.delayed++;
        item->fate = DC_FATE_DELAY;
        item->delay = verdict->delay / DC_SECOND;
        break;
    case DC_VERDICT_SUSPEND:
        drain->stop = DC_STOP_SUSPENDED;
        drain->suspend_delay = verdict->delay;
        item->fate = DC_FATE_RELEASE;
        break;
    case DC_VERDICT_ABANDONED:
        item->fate = DC_FATE_RELEASE;
        return DC_ENDING;
    case DC_VERDICT_DEATH:
        drain->stop = DC_STOP_DIED;
        (void)blame(drain, item, verdict);
        return DC_ENDING;
    case DC_VERDICT_FAILURE:
    case DC_VERDICT_UNREADABLE:
        return blame(drain, item, verdict);
    }
    /* A suspect that came back at all is cleared, and so is an item that someone took back in. */
    if (item->record == DC_RECORD_SUSPECT || item->record == DC_RECORD_ASIDE) {
        item->record = DC_RECORD_NONE;
        return drain->env->forgive(drain->context, item);
    }
    return DC_OK;
}

static dc_status use_portable_store(dc_drain *drain)
{
    drain->batch.count = drain->next = 0;
    drain->store = drain->portable;
    drain->used_portable = true;
    return drain->store == NULL ? DC_BACKEND_ERROR : DC_OK;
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
    drain->batch.items[0] = moved;
    drain->batch.count = drain->next = 1;
    return commit(drain);
}

/* Gives an item that must not run now its fate. */
static bool withhold(dc_drain *drain, dc_item *item)
{
    /* A native item that was set aside is claimable only because someone released it on purpose. */
    if (item->record == DC_RECORD_ASIDE && drain->store != drain->native) {
        item->fate = DC_FATE_SET_ASIDE;
    } else if (item->record == DC_RECORD_SUSPECT && !drain->admit_suspects) {
        dc_tally_set(&drain->marks, item->id, MARK_SUSPECT);
        drain->suspects++;
        item->fate = DC_FATE_PASS_OVER;
    }
    return item->fate != DC_FATE_PENDING;
}

static dc_status work_next_item(dc_drain *drain)
{
    dc_item *item = &drain->batch.items[drain->next];
    if (withhold(drain, item)) {
        drain->next++;
        return DC_OK;
    }
    bool gone = false;
    dc_status status = drain->store->load(drain->store, item, &gone);
    if (status != DC_OK) {
        return status;
    }
    drain->next++;
    if (gone) {
        item->fate = DC_FATE_KEEP;
        return DC_OK;
    }

    bool suspect = item->record == DC_RECORD_SUSPECT;
    bool careful = suspect || drain->careful_items > 0;
    drain->careful_items -= drain->careful_items > 0;
    drain->suspects -= suspect;

    dc_verdict verdict;
    item->fate = DC_FATE_RUNNING;
    status = drain->env->deliver(drain->context, item, careful, &verdict);
    if (status == DC_BUSY) {
        item->fate = DC_FATE_KEEP;
        return DC_OK;
    }
    if (status != DC_OK) {
        return status;
    }
    if (verdict.kind == DC_VERDICT_MISHAP) {
        verdict.kind = judge_mishap(drain, item);
    }
    status = decide_fate(drain, item, &verdict);
    if (status == DC_ENDING) {
        return status;
    }
    if (drain->store == drain->native && drain->env->in_transaction(drain->context)) {
        dc_status moved = move_into_transaction(drain, item);
        return status != DC_OK ? status : moved;
    }
    if (status != DC_OK) {
        return status;
    }

    drain->uncommitted += verdict.took;
    if (drain->store == drain->native && verdict.kind != DC_VERDICT_SUSPEND &&
        item->fate == DC_FATE_RELEASE) {
        /* It would be next again anyway. */
        item->fate = DC_FATE_PENDING;
        drain->next--;
        return drain->uncommitted < COMMIT_WORK ? DC_OK : commit(drain);
    }
    bool can_wait =
        verdict.kind != DC_VERDICT_FAILURE && drain->store == drain->native && !drain->commit_each;
    return can_wait && drain->uncommitted < COMMIT_WORK ? DC_OK : commit(drain);
}

static dc_stop limit_reached(const dc_drain *drain, dc_time time, dc_time deadline)
{
    if (drain->item_limit > 0 && drain->counts.succeeded >= drain->item_limit) {
        return DC_STOP_ITEM_LIMIT;
    }
    if (drain->admit_suspects && drain->suspects <= 0) {
        return DC_STOP_EMPTY;
    }
    return time >= deadline ? DC_STOP_BUDGET : DC_STOP_NONE;
}

static dc_status step(dc_drain *drain, dc_time deadline)
{
    dc_status status = drain->env->proceed(drain->context);
    dc_time time = now(drain);
    if (status != DC_OK || (drain->stop = limit_reached(drain, time, deadline)) != DC_STOP_NONE) {
        return status;
    }
    bool usable = drain->next < drain->batch.count && drain->batch.items[drain->next].fate == DC_FATE_PENDING;
    if (!usable || time - drain->claimed_at > STALL) {
        status = claim(drain);
        if (status != DC_OK || drain->batch.count == 0) {
            return status;
        }
        status = drain->env->proceed(drain->context);
    }
    return status == DC_OK ? work_next_item(drain) : status;
}

dc_status dc_drain_visit(dc_drain *drain, dc_time allowance)
{
    dc_time deadline = now(drain) + allowance;
    dc_status status = DC_OK;
    drain->batch.items = dc_resize(NULL, DC_BATCH_MAX, sizeof *drain->batch.items);
    drain->stop = DC_STOP_NONE;
    drain->store = drain->native;
    if (drain->native == NULL || drain->env->in_transaction(drain->context)) {
        status = use_portable_store(drain);
    }
    while (status == DC_OK && drain->stop == DC_STOP_NONE) {
        status = step(drain, deadline);
    }
    dc_status wound_up = dc_drain_wind_up(drain);
    /* Finished work that could not be committed matters more than why the loop stopped. */
    return status == DC_OK || wound_up == DC_DB_ERROR ? wound_up : status;
}

void dc_drain_admit_suspects(dc_drain *drain)
{
    drain->admit_suspects = true;
    dc_tally_erase_value(&drain->marks, MARK_SUSPECT);
}

dc_status dc_drain_settle(dc_drain *drain)
{
    if (drain->store == NULL || drain->store != drain->native) {
        return DC_OK;
    }
    drain->disturbed = true;
    dc_status status = give_back(drain);
    return status == DC_OK ? drain->store->reset(drain->store) : status;
}

dc_status dc_drain_wind_up(dc_drain *drain)
{
    dc_status status = DC_OK;
    if (drain->store != NULL) {
        if (drain->next > 0 && drain->batch.items[drain->next - 1].fate == DC_FATE_RUNNING) {
            drain->batch.items[drain->next - 1].fate = DC_FATE_RELEASE;
        }
        status = give_back(drain);
        dc_status reset = drain->store->reset(drain->store);
        status = status == DC_OK ? reset : status;
    }
    free(drain->batch.items);
    drain->batch = (dc_batch){0};
    drain->next = 0;
    drain->store = NULL;
    return status;
}

void dc_drain_free(dc_drain *drain)
{
    dc_tally_free(&drain->marks);
    dc_tally_free(&drain->steps);
    dc_tally_free(&drain->mishaps);
}
