/* The life of a run on the PHP side, for every method that has one. */
#include "src/php/php_run.h"

#include "src/php/values.h"

#include "src/os/programs.h"

static zend_object *part_of(zend_object *runner, const char *name)
{
    return runner != NULL ? dc_php_get_object(runner, name) : NULL;
}

/* The Runner's own object of that name, or else a new one with the class's defaults. */
static zend_object *part_or_default(zend_object *runner, const char *name, zend_class_entry *class)
{
    zval part;
    if (part_of(runner, name) != NULL) {
        ZVAL_OBJ_COPY(&part, part_of(runner, name));
    } else {
        object_init_ex(&part, class);
        if (class->constructor != NULL) {
            zend_call_known_instance_method_with_0_params(class->constructor, Z_OBJ(part), NULL);
        }
    }
    return Z_OBJ(part);
}

/* In a threaded web server, other requests would end too. */
static bool may_end_process(void)
{
#ifdef ZTS
    return dc_php_is_command_line();
#else
    return true;
#endif
}

static dc_settings read_settings(zend_object *settings)
{
    return (dc_settings){
        .lock_timeout = dc_php_get_time(settings, "lockTimeout"),
        .dead_after = dc_php_get_time(settings, "deadAfter"),
        .slow_after = dc_php_get_time(settings, "slowAfter"),
        .grace = may_end_process() ? dc_php_get_time(settings, "grace") : 0,
        .backoff_start = dc_php_get_time(settings, "backoffStart"),
        .backoff_max = dc_php_get_time(settings, "backoffMax"),
        .suspend_max_wait = dc_php_get_time(settings, "suspendMaxWait"),
        .suspend_deadline = dc_php_get_time(settings, "suspendDeadline"),
        .ignore_suspensions = dc_php_get_flag(settings, "ignoreSuspensions"),
        .max_deaths = dc_php_get_number(settings, "maxDeaths"),
        .prompt_attempts = dc_php_get_number(settings, "promptAttempts"),
        .requeue_tries = dc_php_get_number(settings, "requeueTries"),
        .history_count = dc_php_get_number(settings, "historyCount"),
    };
}

/* Where the Settings name no site, a Connection's database does. Not its address, which a proxy changes. */
static void name_site(dc_settings *settings, const char *given, const dc_db *db)
{
    if (given[0] != '\0' || db->kind == DC_DB_HOST) {
        dc_format(settings->site, sizeof settings->site, "%s", given);
        return;
    }
    const dc_mysql_options *options = dc_mysql_options_of(db);
    char name[DC_ERROR_SIZE];
    dc_format(name, sizeof name, "%s %s", options->database, options->prefix);
    dc_format(settings->site, sizeof settings->site, "%llx",
              (unsigned long long)zend_hash_func(name, strlen(name)));
}

dc_settings dc_php_read_settings(zend_object *settings, const dc_db *db)
{
    dc_settings read = read_settings(settings);
    name_site(&read, dc_php_get_text(settings, "site"), db);
    return read;
}

dc_php_run *dc_php_run_new(zend_object *runner, dc_lock_mode mode)
{
    zend_object *settings = part_of(runner, "settings");
    if ((runner != NULL && !dc_php_check_constructed(runner)) ||
        (settings != NULL && !dc_php_check_constructed(settings))) {
        return NULL;
    }
    dc_php_run *run = dc_alloc(1, sizeof *run);
    dc_php_guard_init(&run->guard);
    if (!dc_php_database_init(&run->database, part_of(runner, "database"), &run->guard)) {
        free(run);
        return NULL;
    }
    run->settings = part_or_default(runner, "settings", dc_ce.settings);
    run->host_object = part_or_default(runner, "host", dc_ce.host);
    run->lock_service = part_of(runner, "lockService");
    run->fiber = EG(active_fiber);
    run->interrupt_flag = &EG(vm_interrupt);
    run->current_frame = &EG(current_execute_data);
    run->parent_watch = DRUCRON_G(parent_watch);
    run->sheet = DRUCRON_G(sheet);
    dc_php_host_init(run);

    dc_session *session = &run->run.worker.session;
    *session = (dc_session){
        .db = run->database.db,
        .host = &run->host,
        .settings = dc_php_read_settings(run->settings, run->database.db),
        .mode = mode,
        /* A web server's signals are its own. */
        .catch_signals = dc_php_get_flag(run->settings, "catchSignals") && dc_php_is_command_line(),
    };
    return run;
}

bool dc_php_run_enter(dc_php_run *run)
{
    if (dc_php_hold_exception(&run->guard) || DRUCRON_G(run) != NULL) {
        return false;
    }
    DRUCRON_G(run) = run;
    dc_sockets_keep_from_programs();
    dc_sheet *sheet = DRUCRON_G(sheet);
    if (sheet != NULL && sheet->counts_connections) {
        sheet->counts_connections = false;
        sheet->connections = dc_connections_of(&run->host, run->database.db);
        sheet->has_counted = true;
    }
    if (sheet != NULL) {
        dc_sheet_enter_run(sheet);
    }
    /* Traces get logged, and a worker's argument is its payload. */
    run->showed_arguments = !EG(exception_ignore_args);
    EG(exception_ignore_args) = true;
    return true;
}

void dc_php_run_leave(dc_php_run *run)
{
    EG(exception_ignore_args) = !run->showed_arguments;
    DRUCRON_G(run) = NULL;
    if (DRUCRON_G(sheet) != NULL) {
        dc_sheet_leave_run(DRUCRON_G(sheet), &run->run.worker.session.settings,
                           run->run.worker.usage.exit_limit, run->run.took);
    }
}

bool dc_php_run_has_result(dc_php_run *run, dc_status status, const char *error)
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

void dc_php_run_free(dc_php_run *run)
{
    dc_run_free(&run->run);
    dc_php_jobs_free(run);
    dc_php_release(&run->guard, run->settings);
    dc_php_release(&run->guard, run->host_object);

    dc_php_guard guard = run->guard;
    free(run);
    (void)(guard.closed || dc_php_resume(&guard));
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
    dc_php_run_free(run);
}

dc_lock_mode dc_php_lock_mode(const zval *mode, dc_lock_mode otherwise)
{
    if (mode == NULL) {
        return otherwise;
    }
    if (Z_OBJ_P(mode) == zend_enum_get_case_cstr(dc_ce.lock_mode, "Exclusive")) {
        return DC_LOCK_EXCLUSIVE;
    }
    return Z_OBJ_P(mode) == zend_enum_get_case_cstr(dc_ce.lock_mode, "Shared") ? DC_LOCK_SHARED
                                                                               : DC_LOCK_NONE;
}
