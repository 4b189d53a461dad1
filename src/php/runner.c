/* Drucron\Runner. */
#include "runner.h"

#include "values.h"

#include "../rescue.h"

#include <SAPI.h>

/* The Runner's own object of that name, or else a new one with the class's defaults. */
static zend_object *part_or_default(zend_object *runner, const char *name, zend_class_entry *class)
{
    zval part;
    ZVAL_COPY(&part, dc_php_get(runner, name));
    if (Z_TYPE(part) != IS_OBJECT) {
        object_init_ex(&part, class);
        if (class->constructor != NULL) {
            zend_call_known_instance_method_with_0_params(class->constructor, Z_OBJ(part), NULL);
        }
    }
    return Z_OBJ(part);
}

static dc_settings read_settings(zend_object *settings)
{
    return (dc_settings){
        .lock_timeout = dc_php_get_time(settings, "lockTimeout"),
        .dead_after = dc_php_get_time(settings, "deadAfter"),
        .slow_after = dc_php_get_time(settings, "slowAfter"),
        .backoff_start = dc_php_get_time(settings, "backoffStart"),
        .backoff_max = dc_php_get_time(settings, "backoffMax"),
        .suspend_max_wait = dc_php_get_time(settings, "suspendMaxWait"),
        .suspend_deadline = dc_php_get_time(settings, "suspendDeadline"),
        .max_deaths = dc_php_get_number(settings, "maxDeaths"),
        .prompt_attempts = dc_php_get_number(settings, "promptAttempts"),
        .requeue_tries = dc_php_get_number(settings, "requeueTries"),
    };
}

/* Where the Settings name no site, a Connection's database does. Not its address, which a proxy changes. */
static void name_site(dc_settings *settings, const char *given, const dc_mysql_options *options)
{
    if (given[0] != '\0' || options == NULL) {
        dc_format(settings->site, sizeof settings->site, "%s", given);
        return;
    }
    char name[DC_ERROR_SIZE];
    dc_format(name, sizeof name, "%s %s", options->database, options->prefix);
    dc_format(settings->site, sizeof settings->site, "%llx",
              (unsigned long long)zend_hash_func(name, strlen(name)));
}

static void free_run(dc_php_run *run)
{
    run->run.queues = run->queue_jobs;
    run->run.queue_count = run->queue_count;
    dc_run_free(&run->run);
    dc_php_jobs_free(run, run->run.hooks, run->run.hook_count);
    dc_php_jobs_free(run, run->queue_jobs, run->queue_count);
    dc_php_release(&run->guard, run->settings);
    dc_php_release(&run->guard, run->host_object);

    dc_php_guard guard = run->guard;
    free(run);
    (void)(guard.closed || dc_php_resume(&guard));
}

/* Throws and returns NULL if the Runner or one of its parts was not constructed. */
static dc_php_run *new_run(zend_object *runner)
{
    zend_object *settings = dc_php_get_object(runner, "settings");
    if (!dc_php_check_constructed(runner) || (settings != NULL && !dc_php_check_constructed(settings))) {
        return NULL;
    }
    dc_php_run *run = dc_alloc(1, sizeof *run);
    dc_php_guard_init(&run->guard);
    if (!dc_php_database_init(&run->database, dc_php_get_object(runner, "database"), &run->guard)) {
        free(run);
        return NULL;
    }
    run->settings = part_or_default(runner, "settings", dc_ce.settings);
    run->host_object = part_or_default(runner, "host", dc_ce.host);
    run->lock_service = dc_php_get_object(runner, "lockService");
    run->fiber = EG(active_fiber);
    run->interrupt_flag = &EG(vm_interrupt);
    dc_php_host_init(run);

    run->run.session = (dc_session){
        .db = run->database.db,
        .options = run->database.options,
        .host = &run->host,
        .settings = read_settings(run->settings),
        .mode = DC_LOCK_NONE,
        /* A web server's signals are its own. */
        .catch_signals =
            dc_php_get_flag(run->settings, "catchSignals") && strcmp(sapi_module.name, "cli") == 0,
    };
    name_site(&run->run.session.settings, dc_php_get_text(run->settings, "site"), run->database.options);
    return run;
}

static dc_status execute(dc_php_run *run)
{
    /* Cron called from inside cron. */
    if (DRUCRON_G(run) != NULL) {
        return DC_BUSY;
    }
    DRUCRON_G(run) = run;
    /* Traces get logged, and a worker's argument is its payload. */
    run->showed_arguments = !EG(exception_ignore_args);
    EG(exception_ignore_args) = true;

    dc_status status = dc_run_execute(&run->run);

    EG(exception_ignore_args) = !run->showed_arguments;
    DRUCRON_G(run) = NULL;
    return status;
}

/* Whether there is a result to return. If not, the method throws or ends once the run is freed. */
static bool has_result(dc_php_run *run, dc_status status, const char *error)
{
    if (run->guard.ended || run->guard.thrown != NULL) {
        return false;
    }
    if (dc_php_throw_database_error(status, error)) {
        dc_php_hold_exception(&run->guard);
        return false;
    }
    return true;
}

static dc_lock_mode lock_mode_of(zend_object *mode)
{
    if (mode == NULL || mode == zend_enum_get_case_cstr(dc_ce.lock_mode, "Exclusive")) {
        return DC_LOCK_EXCLUSIVE;
    }
    return mode == zend_enum_get_case_cstr(dc_ce.lock_mode, "Shared") ? DC_LOCK_SHARED : DC_LOCK_NONE;
}

ZEND_METHOD(Drucron_Runner, run)
{
    HashTable *hooks = (HashTable *)&zend_empty_array;
    zval *queues = NULL;
    zval *finish = NULL;
    double time_limit = 0;
    zval *mode = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "|hzO!dO", &hooks, &queues, &finish, zend_ce_closure,
                              &time_limit, &mode, dc_ce.lock_mode) != SUCCESS ||
        !dc_php_check_seconds(4, time_limit)) {
        RETURN_THROWS();
    }
    if (queues != NULL && Z_TYPE_P(queues) != IS_ARRAY &&
        (Z_TYPE_P(queues) != IS_OBJECT || Z_OBJCE_P(queues) != zend_ce_closure)) {
        zend_argument_type_error(2, "must be of type Closure|array, %s given", zend_zval_type_name(queues));
        RETURN_THROWS();
    }
    dc_php_run *run = new_run(Z_OBJ_P(ZEND_THIS));
    if (run == NULL) {
        RETURN_THROWS();
    }
    run->run.time_limit = dc_php_time(time_limit);
    run->run.session.mode = lock_mode_of(mode == NULL ? NULL : Z_OBJ_P(mode));
    run->finish = finish == NULL ? NULL : Z_OBJ_P(finish);
    run->run.hooks = dc_php_jobs_new(run, hooks, dc_ce.hook, &run->run.hook_count);
    if (queues != NULL && Z_TYPE_P(queues) == IS_OBJECT) {
        run->list_queues = Z_OBJ_P(queues);
    } else if (queues != NULL && EG(exception) == NULL) {
        run->queue_jobs = dc_php_jobs_new(run, Z_ARRVAL_P(queues), dc_ce.queue, &run->queue_count);
    }

    dc_status status = dc_php_hold_exception(&run->guard) ? DC_ENDING : execute(run);
    if (has_result(run, status, run->run.error)) {
        dc_php_run_report(return_value, &run->run, status);
    }
    free_run(run);
}

ZEND_METHOD(Drucron_Runner, drain)
{
    zval *queue = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "O", &queue, dc_ce.queue) != SUCCESS) {
        RETURN_THROWS();
    }
    dc_php_run *run = new_run(Z_OBJ_P(ZEND_THIS));
    if (run == NULL) {
        RETURN_THROWS();
    }
    zval queues;
    array_init(&queues);
    Z_ADDREF_P(queue);
    add_next_index_zval(&queues, queue);
    run->queue_jobs = dc_php_jobs_new(run, Z_ARRVAL(queues), dc_ce.queue, &run->queue_count);
    zval_ptr_dtor(&queues);
    run->run.session.settings.suspend_max_wait = 0;

    dc_status status = dc_php_hold_exception(&run->guard) ? DC_ENDING : execute(run);
    if (has_result(run, status, run->run.error)) {
        dc_stop *stop = &run->queue_jobs[0].drain.stop;
        *stop = *stop != DC_STOP_NONE ? *stop : status == DC_BUSY ? DC_STOP_LOCKED : DC_STOP_INTERRUPTED;
        dc_php_job_report(return_value, &run->queue_jobs[0]);
    }
    free_run(run);
}

ZEND_METHOD(Drucron_Runner, rescue)
{
    const char *forced = NULL;
    size_t length = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "|p!", &forced, &length) != SUCCESS) {
        RETURN_THROWS();
    }
    dc_php_run *run = new_run(Z_OBJ_P(ZEND_THIS));
    if (run == NULL) {
        RETURN_THROWS();
    }
    dc_owner rescuer = {.settings = &run->run.session.settings, .mode = DC_LOCK_NONE};
    dc_new_id(rescuer.id);
    long long rescued = 0;
    dc_status status = dc_rescue(&rescuer, run->database.db, &run->host, forced, &rescued);
    if (has_result(run, status, run->database.db->error)) {
        RETVAL_LONG((zend_long)rescued);
    }
    free_run(run);
}

ZEND_METHOD(Drucron_Runner, settle)
{
    zend_string *name = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S", &name) != SUCCESS) {
        RETURN_THROWS();
    }
    array_init(return_value);
    dc_php_run *run = DRUCRON_G(run);
    dc_job *queue = run != NULL && run->guard.pid == dc_pid() ? run->run.visiting : NULL;
    /* The table's collation ignores letter case. */
    if (queue == NULL || queue->drain.store != queue->drain.native ||
        strcasecmp(dc_job_queue_name(queue), ZSTR_VAL(name)) != 0) {
        return;
    }
    dc_status status = dc_drain_settle(&queue->drain);
    if ((run->guard.ended && dc_php_resume(&run->guard)) ||
        dc_php_throw_database_error(status, run->database.db->error)) {
        return;
    }
    const dc_batch *batch = &queue->drain.batch;
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->items[i].fate == DC_FATE_DONE) {
            add_next_index_long(return_value, (zend_long)batch->items[i].id);
        }
    }
}

void dc_php_run_abandon(void)
{
    dc_php_run *run = DRUCRON_G(run);
    DRUCRON_G(run) = NULL;
    if (run == NULL) {
        return;
    }
    if (run->guard.pid != dc_pid()) {
        /* All that a forked child owns of the run is its copy of the signal handlers. */
        dc_signals_restore();
        return;
    }
    run->guard.closed = true;
    EG(exception_ignore_args) = !run->showed_arguments;
    dc_run_abandon(&run->run);
    free_run(run);
}
