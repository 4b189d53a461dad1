/* Calls a hook or a worker, and says what its way of ending means. */
#include "src/php/php_run.h"
#include "src/php/values.h"

#include <ext/standard/php_var.h>

typedef struct {
    dc_php_job *job;
    const dc_item *item;
    bool reached; /* the payload was read, so what happens is the worker's doing */
} job_call;

static bool read_payload(const dc_item *item, zval *payload)
{
    if (item->handle != NULL && dc_php_get_object(item->handle, "read") != NULL) {
        call_user_function(NULL, NULL, dc_php_get(item->handle, "read"), payload, 0, NULL);
        return EG(exception) == NULL;
    }
    if (item->handle != NULL) {
        ZVAL_COPY(payload, dc_php_get(item->handle, "data"));
        return dc_php_get_flag(item->handle, "readable");
    }
    php_unserialize_with_options(payload, item->data, item->size, NULL, "unserialize");
    return EG(exception) == NULL && (Z_TYPE_P(payload) != IS_FALSE || strcmp(item->data, "b:0;") == 0);
}

static void call(void *argument)
{
    job_call *self = argument;
    zend_fcall_info *info = &self->job->call;
    zval payload;
    zval result;
    ZVAL_NULL(&payload);
    ZVAL_NULL(&result);
    self->reached = self->item == NULL || read_payload(self->item, &payload);
    if (self->reached) {
        /* Core passes a variable, so a worker may take it by reference. */
        zend_fcall_info_cache callee = self->job->callee;
        if (self->item != NULL && ARG_SHOULD_BE_SENT_BY_REF(callee.function_handler, 1)) {
            ZVAL_NEW_REF(&payload, &payload);
        }
        info->params = &payload;
        info->param_count = self->item != NULL;
        info->retval = &result;
        zend_call_function(info, &callee);
    }
    zval_ptr_dtor(&result);
    zval_ptr_dtor(&payload);
}

/* PHP's own, for a class such as Closure. What a __wakeup() throws may well pass. */
static bool is_refusal_to_unserialize(zend_object *exception)
{
    if (exception->ce != zend_ce_exception) {
        return false;
    }
    zval holder;
    zval *message =
        zend_read_property_ex(exception->ce, exception, ZSTR_KNOWN(ZEND_STR_MESSAGE), true, &holder);
    return Z_TYPE_P(message) == IS_STRING && strstr(Z_STRVAL_P(message), "Unserialization of '") != NULL;
}

void dc_php_call_job(dc_host *host, dc_job *job, const dc_item *item, dc_verdict *verdict)
{
    dc_php_run *run = (dc_php_run *)host;
    job_call self = {job->handle, item, item == NULL};
    /* Only an item that has asked to be requeued is worth watching, as that slows its statements down. */
    bool watches = item != NULL && (dc_id_map_get(&job->drain.marks.of_item, item->id) > 0 ||
                                    run->run.worker.session.settings.requeue_tries == 1);
    if (watches) {
        (void)dc_php_tell_host(run, "watchwrites", 0, NULL, false);
    }
    run->watches_errors = item != NULL && !job->is_backlog;
    dc_php_result ended = job->is_backlog ? dc_php_call_backlog(run)
                                          : dc_php_guarded(&run->guard, call, &self, &run->exception);
    ended = dc_php_end_error_watch(run, ended);
    verdict->wrote = watches && ended != DC_PHP_ENDED && dc_php_tell_host(run, "haswritten", 0, NULL, false);
    if (ended == DC_PHP_ENDED) {
        verdict->kind = run->guard.blameless ? DC_VERDICT_ABANDONED : DC_VERDICT_DEATH;
    } else if (!self.reached && (ended != DC_PHP_THREW || is_refusal_to_unserialize(run->exception))) {
        verdict->kind = DC_VERDICT_UNREADABLE;
    } else {
        verdict->kind = ended == DC_PHP_THREW ? DC_VERDICT_FAILURE : DC_VERDICT_SUCCESS;
    }
}

static void call_closure(void *closure)
{
    zval result;
    call_user_function(NULL, NULL, (zval *)closure, &result, 0, NULL);
    zval_ptr_dtor(&result);
}

bool dc_php_prepare(dc_host *host, dc_job *job)
{
    dc_php_run *run = (dc_php_run *)host;
    zval *prepare = dc_php_get(((dc_php_job *)job->handle)->definition, "prepare");
    zend_object *exception = NULL;
    dc_php_result ended = Z_TYPE_P(prepare) == IS_NULL
                              ? DC_PHP_RETURNED
                              : dc_php_guarded(&run->guard, call_closure, prepare, &exception);
    if (ended == DC_PHP_THREW) {
        char error[DC_ERROR_SIZE];
        dc_php_describe(exception, error, sizeof error);
        dc_replace_text(&job->error, error);
        (void)dc_php_report_failure(run, job, exception);
    }
    dc_php_notice_ending(run);
    return ended == DC_PHP_RETURNED;
}

static bool is_signal(const dc_php_run *run, const zend_object *exception, const char *setting)
{
    zval *name = dc_php_get(run->settings, setting);
    /* A class that is not loaded has no instances. */
    zend_class_entry *class = Z_TYPE_P(name) == IS_STRING
                                  ? zend_lookup_class_ex(Z_STR_P(name), NULL, ZEND_FETCH_CLASS_NO_AUTOLOAD)
                                  : NULL;
    return class != NULL && instanceof_function(exception->ce, class);
}

/* Negative when it has none. */
static dc_time delay_of(dc_php_run *run, zend_object *signal)
{
    zval delay;
    zend_object *exception = NULL;
    (void)dc_php_call_method(&run->guard, signal, "getdelay", &delay, 0, NULL, &exception);
    dc_php_release(&run->guard, exception);
    dc_time time =
        Z_TYPE(delay) == IS_LONG || Z_TYPE(delay) == IS_DOUBLE ? dc_php_time(zval_get_double(&delay)) : -1;
    zval_ptr_dtor(&delay);
    return time;
}

/* Whether the exception is one of the three that a worker uses to steer its queue. */
static bool read_signal(dc_php_run *run, const dc_job *job, zend_object *exception, dc_verdict *verdict)
{
    if (is_signal(run, exception, "delayException")) {
        dc_time delay = delay_of(run, exception);
        verdict->kind = DC_VERDICT_DELAY;
        verdict->delay = DC_MAX(delay, 0);
    } else if (is_signal(run, exception, "requeueException")) {
        verdict->kind = DC_VERDICT_REQUEUE;
    } else if (is_signal(run, exception, "suspendException")) {
        zval id;
        ZVAL_STRING(&id, job->id);
        verdict->kind = DC_VERDICT_SUSPEND;
        dc_php_describe(exception, verdict->error, sizeof verdict->error);
        verdict->delay = delay_of(run, exception);
        (void)dc_php_tell_host(run, "suspended", 1, &id, false);
    }
    return verdict->kind != DC_VERDICT_FAILURE;
}

void dc_php_explain(dc_host *host, dc_job *job, dc_verdict *verdict)
{
    dc_php_run *run = (dc_php_run *)host;
    zend_object *exception = run->exception;
    bool timed_out = run->run.worker.session.call.timed_out;
    run->exception = NULL;

    if (verdict->kind == DC_VERDICT_DEATH || verdict->kind == DC_VERDICT_ABANDONED) {
        dc_format(verdict->error, sizeof verdict->error, "%s",
                  verdict->kind == DC_VERDICT_DEATH ? run->guard.cause : "");
    } else if (exception == NULL) {
        /* Every other failure has one. */
        dc_format(verdict->error, sizeof verdict->error, "The payload cannot be unserialized");
    } else if (verdict->kind == DC_VERDICT_FAILURE && job->is_queue && !timed_out &&
               read_signal(run, job, exception, verdict)) {
        dc_php_release(&run->guard, exception);
    } else {
        verdict->kind = timed_out ? DC_VERDICT_FAILURE : verdict->kind;
        dc_php_describe(exception, verdict->error, sizeof verdict->error);
        bool is_of_item = job->is_queue && !job->is_backlog && !timed_out;
        if (is_of_item && is_signal(run, exception, "permanentException")) {
            verdict->kind = DC_VERDICT_PERMANENT;
        } else if (is_of_item && run->met_conflict) {
            verdict->kind = DC_VERDICT_CONFLICT;
        }
        if (dc_php_report_failure(run, job, exception) && job->is_queue && !timed_out &&
            verdict->kind == DC_VERDICT_FAILURE) {
            verdict->kind = DC_VERDICT_EXCUSED;
        }
    }
    dc_php_notice_ending(run);
}
