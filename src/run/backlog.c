#include "src/run/backlog.h"

#include "src/run/backlog_items.h"
#include "src/run/call.h"
#include "src/run/pace.h"

#include <stdint.h>

/* The longest that a backlog waits for more permits than one. */
#define LONGEST_FILL (5 * DC_SECOND)

/* After a batch that has done nothing, for want of items or in spite of them. */
static void end_idly(dc_session *session, dc_job *job)
{
    dc_backlog *self = &job->backlog;
    dc_turn_result *result = &job->drain.result;
    dc_result records;
    dc_backlog_records(session, job, NULL, &records);
    dc_time next_try = DC_FOREVER;
    for (size_t row = 0; row < dc_result_rows(&records); row++) {
        dc_time wait = dc_backlog_wait(job, &records, row) * DC_SECOND;
        next_try = wait > 0 ? DC_MIN(next_try, wait) : next_try;
    }
    dc_result_free(&records);
    bool is_explained = next_try < DC_FOREVER;
    result->stop = DC_STOP_EMPTY;
    result->stuck = self->batch.left > 0;
    result->delay = is_explained ? next_try : 0;
    result->counts.passed_over = is_explained ? 0 : self->batch.left;
    if (!is_explained && !result->stuck) {
        self->trouble = (dc_trouble){0};
    }
    bool got_nowhere =
        result->counts.passed_over > 0 && dc_counts_moved(&result->counts) == 0 && session->peers == 0;
    /* Once is no proof, as an item may have come between the batch and the count. */
    if (got_nowhere && self->trouble.streak++ + self->trouble.rests > 0) {
        dc_replace_text(&job->error, "It has items, and its batches do none of them");
        if (self->failures_before_rest > 0) {
            dc_backlog_rest(session, job, DC_STOP_EMPTY);
        }
    }
}

/* Of a batch that has returned. */
static void add_up(dc_session *session, dc_job *job, bool has_successor)
{
    dc_turn_result *result = &job->drain.result;
    const dc_backlog_batch *batch = &job->backlog.batch;
    if (!batch->is_busy) {
        dc_backlog_settle(session, job, NULL);
    }
    result->counts.succeeded += batch->done;
    result->counts.failed += batch->failed;
    if (batch->done > 0 && batch->taken == 0) {
        job->backlog.trouble = (dc_trouble){0};
    } else if (batch->done == 0 && result->stop == DC_STOP_NONE) {
        dc_backlog_count_failures(session, job, batch->failed);
    }
    bool has_moved = batch->done + batch->failed > 0 || batch->had_setback;
    if (result->stop != DC_STOP_NONE) {
        return;
    }
    if (batch->is_busy) {
        result->stop = DC_STOP_LOCKED;
    } else if (batch->needs_new_process &&
               (has_moved || dc_counts_moved(&result->counts) > 0 || !has_successor)) {
        result->stop = has_successor ? DC_STOP_EXHAUSTED : DC_STOP_ITEM_LIMIT;
    } else if (!has_moved) {
        end_idly(session, job);
    }
}

static dc_status die(dc_session *session, dc_job *job, const dc_verdict *verdict)
{
    dc_backlog *self = &job->backlog;
    dc_item item = {0};
    dc_format(item.key, sizeof item.key, "%s", self->in_hand == 1 ? self->hand->key : "");
    job->drain.result.stop = DC_STOP_DIED;
    (void)dc_call_blame(session, job, &item, verdict, &(dc_record){0});
    /* What was written before the call stands. */
    bool was_in_item = self->in_hand > 0;
    self->trouble = self->stored;
    self->shown = &job->drain.result;
    dc_backlog_let_go(session, job);
    job->drain.result.in_item = was_in_item;
    return DC_ENDING;
}

static dc_status work_batch(dc_session *session, dc_job *job, bool has_successor)
{
    dc_drain *drain = &job->drain;
    dc_turn_result *result = &drain->result;
    dc_verdict verdict;
    dc_status status = drain->env->deliver(drain->context, NULL, false, &verdict);
    if (status != DC_OK) {
        return status;
    }
    bool asks_for_wait = verdict.kind == DC_VERDICT_SUSPEND || verdict.kind == DC_VERDICT_DELAY;
    if (verdict.kind == DC_VERDICT_DEATH) {
        return die(session, job, &verdict);
    }
    if (verdict.kind == DC_VERDICT_SUCCESS) {
        add_up(session, job, has_successor);
    } else if (asks_for_wait && verdict.delay >= 0) {
        result->stop = DC_STOP_SUSPENDED;
        result->delay = verdict.delay;
    } else if (verdict.kind == DC_VERDICT_FAILURE && job->backlog.in_hand > 0) {
        dc_backlog_settle(session, job, verdict.error);
    } else if (verdict.kind == DC_VERDICT_FAILURE || asks_for_wait) {
        dc_backlog_rest(session, job, asks_for_wait ? DC_STOP_SUSPENDED : DC_STOP_ERROR);
    } else if (verdict.kind != DC_VERDICT_ABANDONED) {
        result->stop = DC_STOP_ERROR;
    }
    result->counts.succeeded += verdict.kind == DC_VERDICT_SUCCESS ? 0 : job->backlog.batch.finished;
    dc_backlog_let_go(session, job);
    return verdict.kind == DC_VERDICT_ABANDONED ? DC_ENDING : job->backlog.status;
}

/* The same under a rate. Its permits are for items, or without a burst for batches. */
static dc_status work_paced_batch(dc_session *session, dc_job *job, bool has_successor)
{
    dc_turn_result *result = &job->drain.result;
    dc_backlog_batch *batch = &job->backlog.batch;
    long long burst = job->backlog.burst;
    long long permits = DC_MAX(burst, 1);
    dc_time fill = DC_MIN(burst * job->interval / 4 * 3, LONGEST_FILL);
    dc_time wait = 0;
    long long until = 0;
    dc_status status = dc_pace_take_permits(session->db, job->id, job->interval, &permits, &wait, &until);
    if (status != DC_OK || wait > 0) {
        result->stop = status == DC_OK ? DC_STOP_THROTTLED : DC_STOP_NONE;
        result->delay = DC_MAX(wait, fill);
        return status;
    }
    batch->limit = burst > 0 ? DC_MIN(batch->limit, permits) : batch->limit;
    dc_time began = dc_monotonic();
    status = work_batch(session, job, has_successor);
    bool has_tried =
        result->counts.passed_over > 0 || result->stop == DC_STOP_ERROR || result->stop == DC_STOP_SUSPENDED;
    long long used = DC_MAX(DC_MAX(batch->taken, batch->done + batch->failed), has_tried);
    /* The next batch counts from this one's end, as its call may have come late in it. */
    dc_time unused =
        burst == 0 && used > 0 ? began - dc_monotonic() : DC_MAX(permits - used, 0) * job->interval;
    if (status == DC_OK && burst > 1 && used >= permits && result->stop == DC_STOP_NONE &&
        fill > job->interval) {
        result->stop = DC_STOP_THROTTLED;
        result->delay = DC_MAX(fill - (dc_monotonic() - began), 1);
    }
    return status == DC_OK && unused != 0
               ? dc_pace_return_permits(session->db, job->id, job->interval, until, unused)
               : status;
}

/* A hung process loses its slot, but may still be at work on the items that the next would take. */
static void keep_alone(dc_session *session, dc_job *job)
{
    bool has_rival = false;
    dc_backlog_check(job,
                     dc_db_execute(session->db, &has_rival, DC_BIND(job->id, session->owner.id),
                                   "SELECT id FROM {drucron_owner} WHERE job = ? AND id <> ? AND pid > 0"));
    job->drain.result.stop = has_rival ? DC_STOP_LOCKED : job->drain.result.stop;
}

dc_status dc_backlog_turn(dc_session *session, dc_job *job, const dc_turn_orders *orders, bool has_successor)
{
    dc_drain *drain = &job->drain;
    dc_turn_result *result = &drain->result;
    drain->orders = *orders;
    *result = (dc_turn_result){.started = true};
    dc_time deadline = dc_monotonic() + orders->slice;
    dc_backlog_recall(session, job);
    if (!job->backlog.is_parallel) {
        keep_alone(session, job);
    }
    dc_status status = job->backlog.status;
    bool had_setback = false;
    while (status == DC_OK && result->stop == DC_STOP_NONE &&
           (status = drain->env->proceed(drain->context)) == DC_OK && result->stop == DC_STOP_NONE) {
        long long room = orders->item_limit > 0 ? orders->item_limit - result->counts.succeeded : INT32_MAX;
        job->backlog.batch = (dc_backlog_batch){.limit = room};
        if (room <= 0 || dc_monotonic() >= deadline) {
            result->stop = room <= 0 ? DC_STOP_ITEM_LIMIT : DC_STOP_BUDGET;
        } else {
            status = (job->interval > 0 ? work_paced_batch : work_batch)(session, job, has_successor);
            had_setback |= job->backlog.batch.had_setback;
        }
    }
    /* A call that has failed counts, even if no item has been blamed for it yet. */
    result->counts.failed += had_setback && dc_counts_moved(&result->counts) == 0;
    return status;
}
