#include "src/run/queue.h"

#include "src/run/fate.h"
#include "src/store/stores.h"

static bool goes_on(const dc_drain *drain, dc_status status)
{
    return status == DC_OK && drain->result.stop == DC_STOP_NONE;
}

static dc_stop limit_reached(const dc_drain *drain)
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
    bool is_late = drain->loop.step_at >= drain->loop.deadline;
    return is_late || result->met_suspect || has_probed ? DC_STOP_BUDGET : DC_STOP_NONE;
}

static dc_status ask_to_go_on(dc_drain *drain)
{
    dc_status status = drain->env->proceed(drain->context);
    drain->loop.step_at = dc_drain_now(drain);
    if (goes_on(drain, status)) {
        drain->result.stop = limit_reached(drain);
    }
    return status;
}

static dc_status take_permit(dc_drain *drain)
{
    if (!drain->options.paced || drain->loop.has_permit) {
        return DC_OK;
    }
    dc_status status = drain->env->take_permit(drain->context, &drain->result.delay);
    drain->loop.has_permit = status == DC_OK && drain->result.delay == 0;
    if (status == DC_OK && !drain->loop.has_permit) {
        drain->result.stop = DC_STOP_THROTTLED;
    }
    return status;
}

/* After the first claim. Getting past the items of an earlier turn must not use up this one. */
static void start_timing(dc_drain *drain)
{
    dc_loop *loop = &drain->loop;
    loop->timed_at = dc_drain_now(drain);
    loop->deadline += drain->marks.head_start > 0 ? loop->timed_at - loop->step_at : 0;
    loop->step_at = loop->timed_at;
}

/* Keeps the account of how far the items that ask to be requeued are ahead of the others. */
static void time_delivery(dc_drain *drain, const dc_verdict *verdict)
{
    /* With the time of the store, which is what a quick item takes. */
    dc_time took = drain->loop.step_at - drain->loop.timed_at + verdict->took;
    drain->loop.timed_at = drain->loop.step_at + verdict->took;
    drain->marks.head_start += verdict->kind == DC_VERDICT_REQUEUE ? took : -took;
}

static dc_status run_dry(dc_drain *drain)
{
    if (dc_fate_reconsider(drain)) {
        return dc_stores_start_over(drain);
    }
    drain->result.stop = DC_STOP_EMPTY;
    return DC_OK;
}

/* May leave *item NULL, to be asked again. */
static dc_status next_item(dc_drain *drain, dc_item **item)
{
    if ((*item = dc_store_next(drain->store)) != NULL) {
        return DC_OK;
    }
    bool is_dry = false;
    dc_status status = take_permit(drain);
    if (goes_on(drain, status)) {
        status = dc_store_claim(drain->store, &is_dry);
    }
    if (drain->loop.timed_at == 0) {
        start_timing(drain);
    }
    if (goes_on(drain, status)) {
        /* The claim may have waited for long. */
        status = is_dry ? run_dry(drain) : drain->env->proceed(drain->context);
    }
    *item = goes_on(drain, status) ? dc_store_next(drain->store) : NULL;
    return status;
}

/* DC_BUSY if the item has gone, or is another's. */
static dc_status deliver(dc_drain *drain, dc_item *item, dc_verdict *verdict)
{
    bool gone = false;
    dc_status status = dc_store_start(drain->store, item, &gone);
    if (status != DC_OK || gone) {
        return status == DC_OK ? DC_BUSY : status;
    }
    bool suspect = item->record == DC_RECORD_SUSPECT;
    bool careful = suspect || drain->options.careful_items > 0;
    drain->options.careful_items -= drain->options.careful_items > 0;
    drain->result.met_suspect |= suspect;
    drain->loop.has_permit = false;

    item->fate = DC_FATE_RUNNING;
    status = drain->env->deliver(drain->context, item, careful, verdict);
    if (status != DC_OK) {
        dc_store_undo(drain->store);
    } else if (drain->store->accept != NULL) {
        drain->store->accept(drain->store, verdict);
    }
    return status;
}

static dc_status give_fate(dc_drain *drain, dc_item *item, dc_verdict *verdict)
{
    time_delivery(drain, verdict);
    dc_status status = dc_fate_decide(drain, item, verdict);
    /* After an error too, the item must share a transaction that its worker has left open. */
    if (status == DC_ENDING || (status != DC_OK && !drain->env->in_transaction(drain->context))) {
        return status;
    }
    dc_status finished = dc_store_finish(drain->store, item, verdict);
    return status != DC_OK ? status : finished;
}

static dc_status step(dc_drain *drain)
{
    dc_item *item = NULL;
    dc_status status = ask_to_go_on(drain);
    if (goes_on(drain, status)) {
        status = next_item(drain, &item);
    }
    if (item == NULL || dc_fate_withhold(drain, item)) {
        return status;
    }
    dc_verdict verdict;
    status = deliver(drain, item, &verdict);
    if (status == DC_BUSY) {
        item->fate = DC_FATE_KEEP;
        return DC_OK;
    }
    return status == DC_OK ? give_fate(drain, item, &verdict) : status;
}

dc_status dc_drain_turn(dc_drain *drain, const dc_turn_orders *orders)
{
    dc_id_map *marks = &drain->marks.of_item;
    dc_id_map_erase_value(marks, DC_MARK_SUSPECT);
    dc_id_map_erase_value(marks, DC_MARK_NOT_NOW);
    drain->orders = *orders;
    drain->result = (dc_turn_result){.started = true};
    drain->loop = (dc_loop){.deadline = dc_drain_now(drain) + orders->slice};

    dc_status status = dc_stores_open(drain);
    while (goes_on(drain, status)) {
        status = step(drain);
    }
    if (status == DC_OK && drain->loop.has_permit) {
        status = drain->env->return_permit(drain->context);
    }
    drain->result.suspects = dc_id_map_count_value(marks, DC_MARK_SUSPECT);
    dc_status closed = dc_stores_close(drain);
    /* Finished work that could not be deleted matters more than why the loop stopped. */
    return status == DC_OK || closed == DC_DB_ERROR ? closed : status;
}

void dc_drain_free(dc_drain *drain)
{
    dc_marks_free(&drain->marks);
    dc_twins_free(&drain->twins);
}
