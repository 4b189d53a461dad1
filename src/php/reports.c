#include "runner.h"
#include "values.h"

static const char *const outcomes[] = {
    [DC_OUTCOME_NOT_REACHED] = "NotReached", [DC_OUTCOME_SUCCEEDED] = "Succeeded",
    [DC_OUTCOME_FAILED] = "Failed",          [DC_OUTCOME_DIED] = "Died",
    [DC_OUTCOME_LOCKED] = "Locked",          [DC_OUTCOME_NOT_DUE] = "NotDue",
};

static const char *const stop_reasons[] = {
    [DC_STOP_NONE] = "None",           [DC_STOP_EMPTY] = "Drained",
    [DC_STOP_BUDGET] = "Budget",       [DC_STOP_ITEM_LIMIT] = "ItemLimit",
    [DC_STOP_SUSPENDED] = "Suspended", [DC_STOP_LOCKED] = "Locked",
    [DC_STOP_NOT_DUE] = "NotDue",      [DC_STOP_INTERRUPTED] = "Interrupted",
    [DC_STOP_ERROR] = "Error",         [DC_STOP_DIED] = "Died",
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
    default:
        return "Completed";
    }
}

static void describe_queue(zend_object *report, const dc_job *queue)
{
    const dc_drain *drain = &queue->drain;
    dc_php_set_text(report, "name", dc_job_queue_name(queue));
    dc_php_set_case(report, "store", dc_ce.store,
                    queue->native && !drain->used_portable ? "Native" : "Portable");
    dc_php_set_case(report, "stopReason", dc_ce.stop_reason, stop_reasons[drain->stop]);
    dc_php_set_number(report, "succeeded", drain->counts.succeeded);
    dc_php_set_number(report, "failed", drain->counts.failed);
    dc_php_set_number(report, "requeued", drain->counts.requeued);
    dc_php_set_number(report, "delayed", drain->counts.delayed);
    dc_php_set_number(report, "passedOver", drain->counts.passed_over);
    dc_php_set_number(report, "setAside", drain->counts.set_aside);
}

void dc_php_job_report(zval *report, const dc_job *job)
{
    object_init_ex(report, job->is_queue ? dc_ce.queue_report : dc_ce.hook_report);
    zend_object *object = Z_OBJ_P(report);
    dc_php_set_text(object, "id", job->id);
    dc_php_set_time(object, "seconds", job->spent);
    dc_php_set_text(object, "error", job->error);
    dc_php_set_text(object, "stack", job->stack);
    if (job->is_queue) {
        describe_queue(object, job);
    } else {
        dc_php_set_case(object, "outcome", dc_ce.outcome, outcomes[job->outcome]);
    }
}

static void set_job_reports(zend_object *report, const char *property, const dc_job *jobs, size_t count)
{
    zval list;
    array_init(&list);
    for (size_t i = 0; i < count; i++) {
        zval entry;
        dc_php_job_report(&entry, &jobs[i]);
        add_assoc_zval(&list, jobs[i].is_queue ? dc_job_queue_name(&jobs[i]) : jobs[i].id, &entry);
    }
    dc_php_set(report, property, &list);
}

void dc_php_run_report(zval *report, const dc_run *run, dc_status status)
{
    object_init_ex(report, dc_ce.run_report);
    dc_php_set_case(Z_OBJ_P(report), "status", dc_ce.run_status, run_status(status));
    dc_php_set_time(Z_OBJ_P(report), "seconds", run->took);
    set_job_reports(Z_OBJ_P(report), "hooks", run->hooks, run->hook_count);
    set_job_reports(Z_OBJ_P(report), "queues", run->queues, run->queue_count);
    const char *problem = run->session.heartbeat_problem;
    dc_php_set_text(Z_OBJ_P(report), "heartbeatProblem", problem[0] == '\0' ? NULL : problem);
}
