#include "src/run/backlog.h"

#include <stdint.h>

/* Under a rate each item has a permit, and so a batch, of its own. */
static long long batch_limit(const dc_drain *drain)
{
    if (drain->options.paced) {
        return 1;
    }
    return drain->orders.item_limit > 0 ? drain->orders.item_limit - drain->result.counts.succeeded
                                        : INT32_MAX;
}

/* Of a batch that has returned. */
static dc_status add_up(dc_job *backlog, bool has_successor)
{
    dc_drain *drain = &backlog->drain;
    dc_turn_result *result = &drain->result;
    const dc_backlog_batch *batch = &backlog->batch;
    result->counts.succeeded += batch->done;
    result->counts.failed += batch->failed;
    if (batch->needs_new_process && (dc_counts_moved(&result->counts) > 0 || !has_successor)) {
        result->stop = has_successor ? DC_STOP_EXHAUSTED : DC_STOP_ITEM_LIMIT;
    } else if (batch->done + batch->failed == 0) {
        result->stop = DC_STOP_EMPTY;
        result->stuck = batch->left > 0;
        result->counts.passed_over = batch->left;
    }
    bool permit_unused = drain->options.paced && batch->done + batch->failed == 0;
    return permit_unused ? drain->env->return_permit(drain->context) : DC_OK;
}

static dc_status work_batch(dc_job *backlog, bool has_successor)
{
    dc_drain *drain = &backlog->drain;
    dc_turn_result *result = &drain->result;
    dc_verdict verdict;
    backlog->batch = (dc_backlog_batch){.limit = batch_limit(drain)};
    dc_status status = drain->env->deliver(drain->context, NULL, false, &verdict);
    if (status != DC_OK) {
        return status;
    }
    switch (verdict.kind) {
    case DC_VERDICT_SUCCESS:
        return add_up(backlog, has_successor);
    case DC_VERDICT_SUSPEND:
    case DC_VERDICT_DELAY:
        result->stop = DC_STOP_SUSPENDED;
        result->delay = verdict.delay;
        return DC_OK;
    case DC_VERDICT_ABANDONED:
        return DC_ENDING;
    case DC_VERDICT_DEATH:
        result->stop = DC_STOP_DIED;
        (void)drain->env->blame(drain->context, NULL, &verdict, &(dc_record){0});
        return DC_ENDING;
    default:
        result->stop = DC_STOP_ERROR;
        return DC_OK;
    }
}

static dc_status step(dc_job *backlog, dc_time deadline, bool has_successor)
{
    dc_drain *drain = &backlog->drain;
    dc_turn_result *result = &drain->result;
    dc_status status = drain->env->proceed(drain->context);
    if (status != DC_OK || result->stop != DC_STOP_NONE) {
        return status;
    }
    if (drain->orders.item_limit > 0 && result->counts.succeeded >= drain->orders.item_limit) {
        result->stop = DC_STOP_ITEM_LIMIT;
    } else if (drain->env->now(drain->context) >= deadline) {
        result->stop = DC_STOP_BUDGET;
    } else if (drain->options.paced) {
        status = drain->env->take_permit(drain->context, &result->delay);
        result->stop = status == DC_OK && result->delay > 0 ? DC_STOP_THROTTLED : DC_STOP_NONE;
    }
    return status == DC_OK && result->stop == DC_STOP_NONE ? work_batch(backlog, has_successor) : status;
}

dc_status dc_backlog_turn(dc_job *backlog, const dc_turn_orders *orders, bool has_successor)
{
    dc_drain *drain = &backlog->drain;
    drain->orders = *orders;
    drain->result = (dc_turn_result){.started = true};
    dc_time deadline = drain->env->now(drain->context) + orders->slice;
    dc_status status = DC_OK;
    while (status == DC_OK && drain->result.stop == DC_STOP_NONE) {
        status = step(backlog, deadline, has_successor);
    }
    return status;
}
