/* The dc_host of a run: passes what the C asks on to the Host, the LockService and run()'s closures. */
#include "src/php/php_run.h"

static dc_php_run *run_of(dc_host *host)
{
    return (dc_php_run *)host;
}

static long long now(dc_host *host)
{
    zval answer;
    dc_php_ask(run_of(host), run_of(host)->host_object, "now", &answer, 0, NULL);
    return Z_TYPE(answer) == IS_LONG ? Z_LVAL(answer) : dc_wall_clock() / DC_SECOND;
}

/* Without an answer, the safe guess is the one that deletes nothing natively. */
static bool in_transaction(dc_host *host)
{
    return dc_php_tell_host(run_of(host), "intransaction", 0, NULL, true);
}

static bool starting(dc_host *host, dc_job *job)
{
    zval id;
    ZVAL_STRING(&id, job->id);
    bool starts = dc_php_tell_host(run_of(host), "starting", 1, &id, false);
    if (starts && run_of(host)->run.worker.session.settings.history_count > 0) {
        zend_memory_reset_peak_usage();
    }
    return starts;
}

static char *messages(dc_host *host, dc_job *job)
{
    zval id;
    zval answer;
    ZVAL_STRING(&id, job->id);
    dc_php_ask(run_of(host), run_of(host)->host_object, "messages", &answer, 1, &id);
    char *text = Z_TYPE(answer) == IS_STRING ? dc_copy_text(Z_STRVAL(answer)) : NULL;
    zval_ptr_dtor(&answer);
    return text;
}

static bool is_paused(dc_host *host, dc_job *job)
{
    zval id;
    ZVAL_STRING(&id, job->id);
    return dc_php_tell_host(run_of(host), "ispaused", 1, &id, false);
}

static bool wants_stop(dc_host *host)
{
    const dc_php_run *run = run_of(host);
    return (run->sheet != NULL && run->sheet->dismissed) ||
           (run->parent_watch != NULL && dc_parent_watch_is_orphaned(run->parent_watch));
}

static dc_time in_code_since(dc_host *host)
{
    return run_of(host)->guard.entered_at;
}

static bool progress(dc_host *host, dc_job *job)
{
    zval report;
    dc_php_job_report(&report, job);
    return dc_php_tell_host(run_of(host), "progress", 1, &report, false);
}

static void finished(dc_host *host, dc_job *job)
{
    zval report;
    dc_php_job_report(&report, job);
    (void)dc_php_tell_host(run_of(host), "finished", 1, &report, false);
}

static void tell_about_item(dc_host *host, const char *method, const char *job, const char *item,
                            const char *error)
{
    zval arguments[3];
    ZVAL_STRING(&arguments[0], job);
    ZVAL_NULL(&arguments[1]);
    if (item[0] != '\0') {
        ZVAL_STRING(&arguments[1], item);
    }
    ZVAL_STRING(&arguments[2], error);
    (void)dc_php_tell_host(run_of(host), method, 3, arguments, false);
}

static void died(dc_host *host, const char *job, const char *item, const char *error)
{
    tell_about_item(host, "died", job, item, error);
}

static void rescued(dc_host *host, const dc_death *death)
{
    zval report;
    dc_php_death(&report, death);
    (void)dc_php_tell_host(run_of(host), "rescued", 1, &report, false);
}

static void item_failed(dc_host *host, const char *job, const char *item, const char *error)
{
    tell_about_item(host, "itemfailed", job, item, error);
}

static void set_aside(dc_host *host, const char *job, const char *item, const char *error)
{
    tell_about_item(host, "setaside", job, item, error);
}

static bool give_back(dc_host *host, const char *job, const dc_announcement *held, long long from)
{
    zval arguments[5];
    ZVAL_STRING(&arguments[0], job);
    ZVAL_STRING(&arguments[1], held->item);
    ZVAL_STRING(&arguments[2], held->fingerprint);
    ZVAL_LONG(&arguments[3], (zend_long)held->held_until);
    ZVAL_LONG(&arguments[4], (zend_long)from);
    return dc_php_tell_host(run_of(host), "giveback", 5, arguments, false);
}

static void call_closure(zend_object *closure, zval *result)
{
    zval callable;
    ZVAL_OBJ(&callable, closure);
    call_user_function(NULL, NULL, &callable, result, 0, NULL);
}

static void build_queues(void *argument)
{
    dc_php_run *run = argument;
    zval definitions;
    call_closure(run->list_queues, &definitions);
    if (Z_TYPE(definitions) == IS_ARRAY) {
        run->queue_jobs = dc_php_jobs_new(run, Z_ARRVAL(definitions), dc_ce.queue, &run->queue_count);
    } else if (EG(exception) == NULL) {
        zend_type_error("The closure for the queues must return an array");
    }
    zval_ptr_dtor(&definitions);
}

static void call_finish(void *argument)
{
    zval result;
    call_closure(((dc_php_run *)argument)->finish, &result);
    zval_ptr_dtor(&result);
}

static void list_queues(dc_host *host, dc_job **queues, size_t *count)
{
    if (run_of(host)->list_queues != NULL) {
        dc_php_run_step(run_of(host), build_queues, host);
    }
    *queues = run_of(host)->queue_jobs;
    *count = run_of(host)->queue_count;
}

static void finish(dc_host *host)
{
    if (run_of(host)->finish != NULL) {
        dc_php_run_step(run_of(host), call_finish, host);
    }
}

static void lock_id(dc_host *host, char id[DC_KEY_SIZE])
{
    zval answer;
    dc_php_ask(run_of(host), run_of(host)->host_object, "lockid", &answer, 0, NULL);
    dc_format(id, DC_KEY_SIZE, "%s", Z_TYPE(answer) == IS_STRING ? Z_STRVAL(answer) : "");
    zval_ptr_dtor(&answer);
}

static long long free_locks(dc_host *host, const char *id)
{
    zval argument;
    zval answer;
    ZVAL_STRING(&argument, id);
    dc_php_ask(run_of(host), run_of(host)->host_object, "freelocks", &answer, 1, &argument);
    return Z_TYPE(answer) == IS_LONG ? DC_MIN(Z_LVAL(answer), INT32_MAX) : 0;
}

static bool is_connected(dc_host *host, const char *id)
{
    zval argument;
    ZVAL_STRING(&argument, id);
    return dc_php_tell_host(run_of(host), "isconnected", 1, &argument, true);
}

static long long connections(dc_host *host, bool used)
{
    zval answer;
    dc_php_ask(run_of(host), run_of(host)->host_object, used ? "connectionsinuse" : "connectionlimit",
               &answer, 0, NULL);
    return Z_TYPE(answer) == IS_LONG ? DC_MIN(Z_LVAL(answer), INT32_MAX) : 0;
}

static bool acquire_lock(dc_host *host, dc_time lifetime)
{
    zval seconds;
    zval answer;
    ZVAL_DOUBLE(&seconds, (double)lifetime / DC_SECOND);
    dc_php_ask(run_of(host), run_of(host)->lock_service, "acquire", &answer, 1, &seconds);
    return Z_TYPE(answer) == IS_TRUE;
}

static void release_lock(dc_host *host)
{
    dc_php_ask(run_of(host), run_of(host)->lock_service, "release", NULL, 0, NULL);
}

void dc_php_host_init(dc_php_run *run)
{
    run->host = (dc_host){
        .on_web = !dc_php_is_command_line(),
        .now = now,
        .in_transaction = in_transaction,
        .resources = dc_php_resources,
        .call = dc_php_call_job,
        .explain = dc_php_explain,
        .list_queues = list_queues,
        .finish = finish,
        .starting = starting,
        .prepare = dc_php_prepare,
        .is_paused = is_paused,
        .progress = progress,
        .messages = messages,
        .finished = finished,
        .died = died,
        .rescued = rescued,
        .item_failed = item_failed,
        .set_aside = set_aside,
        .give_back = give_back,
        .lock_id = lock_id,
        .free_locks = free_locks,
        .is_connected = is_connected,
        .connections = connections,
        .acquire_lock = run->lock_service != NULL ? acquire_lock : NULL,
        .release_lock = release_lock,
        .wants_stop = wants_stop,
        .poke = dc_php_poke,
        .in_code_since = in_code_since,
        .peek_stack = dc_php_peek_stack,
    };
}
