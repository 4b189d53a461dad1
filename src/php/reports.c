#include "src/php/php_run.h"
#include "src/php/values.h"

static const char *const outcomes[] = {
    [DC_OUTCOME_NOT_REACHED] = "NotReached",
    [DC_OUTCOME_SUCCEEDED] = "Succeeded",
    [DC_OUTCOME_FAILED] = "Failed",
    [DC_OUTCOME_DIED] = "Died",
    [DC_OUTCOME_LOCKED] = "Locked",
    [DC_OUTCOME_NOT_DUE] = "NotDue",
    [DC_OUTCOME_PAUSED] = "Paused",
    [DC_OUTCOME_INTERRUPTED] = "Interrupted",
    [DC_OUTCOME_SUSPENDED] = "Suspended",
    [DC_OUTCOME_UNFINISHED] = "Unfinished",
    [DC_OUTCOME_EMPTY] = "Empty",
};

static const char *const stop_reasons[] = {
    [DC_STOP_NONE] = "None",           [DC_STOP_EMPTY] = "Drained",
    [DC_STOP_BUDGET] = "Budget",       [DC_STOP_ITEM_LIMIT] = "ItemLimit",
    [DC_STOP_SUSPENDED] = "Suspended", [DC_STOP_LOCKED] = "Locked",
    [DC_STOP_NOT_DUE] = "NotDue",      [DC_STOP_INTERRUPTED] = "Interrupted",
    [DC_STOP_ERROR] = "Error",         [DC_STOP_DIED] = "Died",
    [DC_STOP_EXHAUSTED] = "Exhausted", [DC_STOP_PAUSED] = "Paused",
    [DC_STOP_THROTTLED] = "Throttled", [DC_STOP_OUTAGE] = "Outage",
};

static const char *run_status(dc_status status)
{
    switch (status) {
    case DC_BUSY:
        return "Locked";
    case DC_INTERRUPTED:
        return "Interrupted";
    case DC_LOST:
        return "LockLost";
    case DC_TIME_UP:
        return "TimeLimit";
    case DC_EXHAUSTED:
        return "Exhausted";
    default:
        return "Completed";
    }
}

static void describe_queue(zend_object *report, const dc_job *queue)
{
    dc_php_set_text(report, "name", dc_job_queue_name(queue));
    dc_php_set_case(report, "store", dc_ce.store, dc_job_is_native(queue) ? "Native" : "Portable");
    dc_php_set_case(report, "stopReason", dc_ce.stop_reason, stop_reasons[queue->stop]);
    dc_php_set_number(report, "succeeded", queue->counts.succeeded);
    dc_php_set_number(report, "failed", queue->counts.failed);
    dc_php_set_number(report, "requeued", queue->counts.requeued);
    dc_php_set_number(report, "delayed", queue->counts.delayed);
    dc_php_set_number(report, "passedOver", queue->counts.passed_over);
    dc_php_set_number(report, "setAside", queue->counts.set_aside);
}

void dc_php_job_report(zval *report, const dc_job *job)
{
    object_init_ex(report, job->is_queue ? dc_ce.queue_report : dc_ce.hook_report);
    zend_object *object = Z_OBJ_P(report);
    dc_php_set_text(object, "id", job->id);
    dc_php_set_time(object, "seconds", job->spent);
    dc_php_set_text(object, "error", job->error);
    dc_php_set_text(object, "stack", job->stack);
    dc_php_set_case(object, "outcome", dc_ce.outcome, outcomes[dc_job_outcome(job)]);
    if (job->is_queue) {
        describe_queue(object, job);
    }
}

void dc_php_add_job_report(zval *run_report, const dc_job *job)
{
    zval entry;
    dc_php_job_report(&entry, job);
    zval *list = dc_php_get(Z_OBJ_P(run_report), job->is_queue ? "queues" : "hooks");
    add_assoc_zval(list, job->is_queue ? dc_job_queue_name(job) : job->id, &entry);
}

void dc_php_run_report(zval *report, dc_status status, dc_time took, const dc_session *session,
                       const dc_scheduler *scheduler)
{
    object_init_ex(report, dc_ce.run_report);
    zend_object *object = Z_OBJ_P(report);
    dc_php_set_case(object, "status", dc_ce.run_status, run_status(status));
    dc_php_set_time(object, "seconds", took);
    zval list;
    array_init(&list);
    dc_php_set(object, "hooks", &list);
    array_init(&list);
    dc_php_set(object, "queues", &list);
    dc_php_set_text(object, "heartbeatProblem",
                    session->heartbeat_problem[0] == '\0' ? NULL : session->heartbeat_problem);
    dc_php_set_flag(object, "finished", scheduler->finished);
    array_init(&list);
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        if (dc_lane_is_owed(scheduler, scheduler->lanes[i])) {
            add_next_index_string(&list, ((dc_job *)scheduler->lanes[i]->job)->id);
        }
    }
    dc_php_set(object, "owed", &list);
}

void dc_php_death(zval *report, const dc_death *death)
{
    object_init_ex(report, dc_ce.death);
    zend_object *object = Z_OBJ_P(report);
    dc_php_set_text(object, "job", death->job);
    dc_php_set_text(object, "item", death->item[0] == '\0' ? NULL : death->item);
    dc_php_set_text(object, "error", death->error);
    dc_php_set_text(object, "host", death->hostname == NULL ? "" : death->hostname);
    dc_php_set_time(object, "started", death->started_at);
    dc_php_set_time(object, "seconds", death->took);
    dc_php_set_number(object, "succeeded", death->succeeded);
    dc_php_set_text(object, "stack", death->stack);
    dc_php_set_number(object, "memory", death->memory);
    dc_php_set_flag(object, "overLimit", death->over_limit);
}
