/* Drucron\Supervisor. */
#include "src/php/connection.h"
#include "src/php/overseer.h"
#include "src/php/values.h"

#include "src/process/memory_plan.h"
#include "src/process/output_relay.h"
#include "src/process/sites.h"
#include "src/process/split.h"
#include "src/process/visits.h"

/* One call of a method. */
typedef struct {
    union {
        dc_sites sites;
        dc_visits visits;
    };
    dc_php_overseer own; /* of the only site, or of none as a pattern for many */
    dc_php_run *run;
    dc_pool pool;
    dc_output_relay relay;
    zval *closures[2]; /* the method's arguments */
} php_supervisor;

static void fit_into_cgroup(php_supervisor *self)
{
    dc_supervisor *supervisor = &self->own.supervisor;
    long long cgroup_limit = dc_cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    dc_memory_plan plan =
        dc_memory_plan_fit((dc_memory_plan){supervisor->workers, DC_MAX(PG(memory_limit), 0)}, cgroup_limit);
    if (plan.workers < supervisor->workers) {
        char text[DC_ERROR_SIZE];
        dc_format(text, sizeof text,
                  "The container's memory limit has room for %lld of the %lld workers, at %lld MB each.",
                  plan.workers, supervisor->workers, plan.memory_limit >> 20);
        supervisor->overseer->notice(supervisor->overseer, text);
    }
    supervisor->workers = plan.workers;
    supervisor->memory_limit = cgroup_limit > 0 ? plan.memory_limit : 0;
}

/* Throws and returns NULL if it is empty, or not all text. */
static char **read_command(HashTable *words)
{
    char **command = dc_php_command(words);
    if (command == NULL && EG(exception) == NULL) {
        zend_value_error("The command must not be empty");
    }
    return command;
}

/* Throws and returns false if a part is not fit for use. For many sites, there is no overseer. */
static bool open_parts(php_supervisor *self, HashTable *words, zend_object *runner, zend_object *overseer,
                       dc_supervisor wishes)
{
    char **command = read_command(words);
    dc_php_run *run = command == NULL ? NULL : dc_php_run_new(runner, wishes.session.mode);
    if (run == NULL) {
        dc_free_texts(command);
        return false;
    }
    *self = (php_supervisor){.run = run, .pool.command = command, .relay = dc_output_relay_start()};
    wishes.session = run->run.worker.session;
    /* The supervisor does that itself, for longer than its session lasts. */
    wishes.session.catch_signals = false;
    wishes.pool = &self->pool;
    dc_php_overseer_init(&self->own, run, overseer, wishes);
    fit_into_cgroup(self);
    return true;
}

static bool open_supervisor(php_supervisor *self, zend_object *object, dc_lock_mode mode)
{
    return dc_php_check_constructed(object) &&
           open_parts(self, Z_ARRVAL_P(dc_php_get(object, "command")), dc_php_get_object(object, "runner"),
                      dc_php_get_object(object, "overseer"),
                      (dc_supervisor){.session.mode = mode,
                                      .workers = dc_php_get_number(object, "workers"),
                                      .memory_cap = dc_php_get_number(object, "memoryLimit")});
}

static void throw_if_nothing_starts(php_supervisor *self, dc_status status)
{
    if (status == DC_BACKEND_ERROR) {
        zend_throw_exception(dc_ce.start_exception, self->own.supervisor.error, 0);
        dc_php_hold_exception(&self->run->guard);
    }
}

/* A suspect runs only after the takeover, and the command must fail for as long as that dies. */
static void fail_for_deaths(const dc_scheduler *scheduler, dc_sheet *sheet)
{
    for (size_t i = 0; i < scheduler->lane_count && sheet->first_exit_status == 0; i++) {
        sheet->first_exit_status = ((dc_planned_job *)scheduler->lanes[i]->job)->job.stop == DC_STOP_DIED;
    }
}

static void close_supervisor(php_supervisor *self, bool was_resident)
{
    dc_php_overseer_free(&self->own);
    dc_pool_free(&self->pool);
    /* Or its last words would keep it from stopping. A run's report is worth the wait. */
    dc_output_relay_stop(&self->relay, was_resident);
    dc_php_run_free(self->run);
}

ZEND_METHOD(Drucron_Supervisor, run)
{
    HashTable *plans = NULL;
    zval *finish = NULL;
    double time_limit = 0;
    zval *mode = NULL;
    php_supervisor self;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "h|O!dO", &plans, &finish, zend_ce_closure, &time_limit, &mode,
                              dc_ce.lock_mode) != SUCCESS ||
        !dc_php_check_seconds(3, time_limit) ||
        !open_supervisor(&self, Z_OBJ_P(ZEND_THIS), dc_php_lock_mode(mode, DC_LOCK_EXCLUSIVE))) {
        RETURN_THROWS();
    }
    dc_supervisor *supervisor = &self.own.supervisor;
    dc_survey survey = {0};
    dc_php_read_plans(self.run, plans, &survey);
    dc_sheet *sheet = DRUCRON_G(sheet);
    supervisor->takes_over = sheet != NULL && sheet->task == DC_TASK_TAKE_OVER;
    supervisor->ledger = supervisor->takes_over ? &sheet->ledger : NULL;
    bool is_finished = supervisor->takes_over && sheet->ledger.finished;
    self.run->finish = finish == NULL || is_finished ? NULL : Z_OBJ_P(finish);
    dc_time started = dc_monotonic();
    dc_status status = self.run->host.ending || DRUCRON_G(run) != NULL ? DC_BUSY : DC_OK;
    bool is_watched = status == DC_OK && sheet != NULL;
    if (is_watched) {
        dc_sheet_enter_run(sheet);
    }
    status = status == DC_OK ? dc_supervisor_run(supervisor, &survey, dc_php_time(time_limit)) : status;
    if (is_watched) {
        dc_sheet_leave_run(sheet, &supervisor->session.settings, 0, 0);
    }
    free(survey.jobs);
    /* Only suspects were left, and the run that has the lock now tries them. */
    status = is_finished && status == DC_BUSY ? DC_OK : status;
    if (supervisor->takes_over && !sheet->ledger.makes_way) {
        fail_for_deaths(&supervisor->scheduler, sheet);
    }

    throw_if_nothing_starts(&self, status);
    if (dc_php_run_has_result(self.run, status, supervisor->error)) {
        const dc_scheduler *scheduler = &supervisor->scheduler;
        dc_php_run_report(return_value, status, dc_monotonic() - started, &supervisor->session, scheduler);
        dc_php_set_flag(Z_OBJ_P(return_value), "handedOver", false);
        for (size_t i = 0; i < scheduler->lane_count; i++) {
            dc_php_add_job_report(return_value, &((dc_planned_job *)scheduler->lanes[i]->job)->job);
        }
    }
    close_supervisor(&self, false);
}

static void list_own_site(dc_sites *sites)
{
    if (sites->count == 0) {
        dc_sites_add(sites, &((php_supervisor *)sites)->own.supervisor);
    }
}

static void release_site(dc_supervisor *supervisor)
{
    if (supervisor->is_one_of_many) {
        dc_php_overseer *site = (dc_php_overseer *)supervisor->overseer;
        dc_php_overseer_free(site);
        dc_php_release(&site->run->guard, site->object);
        free(site);
    }
}

static void work(php_supervisor *self, void (*list)(dc_sites *))
{
    self->sites = (dc_sites){.pool = &self->pool,
                             .overseer = &self->own.overseer,
                             .host = &self->run->host,
                             .list = list,
                             .release = release_site};
    throw_if_nothing_starts(self, dc_sites_work(&self->sites));
    close_supervisor(self, true);
}

ZEND_METHOD(Drucron_Supervisor, work)
{
    ZEND_PARSE_PARAMETERS_NONE();
    php_supervisor self;
    if (open_supervisor(&self, Z_OBJ_P(ZEND_THIS), DC_LOCK_NONE)) {
        work(&self, list_own_site);
    }
}

static void adopt_sites(php_supervisor *self, HashTable *overseers)
{
    dc_sites *sites = &self->sites;
    HashTable known;
    zend_hash_init(&known, 0, NULL, NULL, false);
    for (size_t i = 0; i < sites->count; i++) {
        sites->sites[i]->is_removed = true;
        zend_hash_index_add_ptr(&known,
                                ((dc_php_overseer *)sites->sites[i]->supervisor->overseer)->object->handle,
                                sites->sites[i]);
    }
    zval *overseer = NULL;
    ZEND_HASH_FOREACH_VAL(overseers, overseer)
    {
        if (Z_TYPE_P(overseer) != IS_OBJECT || !instanceof_function(Z_OBJCE_P(overseer), dc_ce.overseer)) {
            zend_type_error("Expected only Drucron\\Overseer objects, but found %s",
                            zend_zval_type_name(overseer));
            break;
        }
        dc_site *site = zend_hash_index_find_ptr(&known, Z_OBJ_HANDLE_P(overseer));
        if (site != NULL) {
            site->is_removed = false;
            continue;
        }
        dc_php_overseer *added = dc_alloc(1, sizeof *added);
        Z_ADDREF_P(overseer);
        dc_php_overseer_init(added, self->run, Z_OBJ_P(overseer), self->own.supervisor);
        dc_sites_add(sites, &added->supervisor);
    }
    ZEND_HASH_FOREACH_END();
    zend_hash_destroy(&known);
}

static void ask_for_sites(void *argument)
{
    php_supervisor *self = argument;
    zval overseers;
    call_user_function(NULL, NULL, self->closures[0], &overseers, 0, NULL);
    if (Z_TYPE(overseers) == IS_ARRAY) {
        adopt_sites(self, Z_ARRVAL(overseers));
    } else if (EG(exception) == NULL) {
        zend_type_error("The closure for the sites must return an array");
    }
    zval_ptr_dtor(&overseers);
}

static void list_sites(dc_sites *sites)
{
    dc_php_run_step(((php_supervisor *)sites)->run, ask_for_sites, sites);
}

static bool open_for_many(php_supervisor *self, HashTable *words, zend_object *runner, zend_long workers,
                          zend_long memory_cap)
{
    if (workers < 1 || memory_cap < 0) {
        zend_value_error("The workers must be at least 1, and the memory limit at least 0");
        return false;
    }
    bool is_open = open_parts(self, words, runner, NULL,
                              (dc_supervisor){.session.mode = DC_LOCK_NONE,
                                              .is_one_of_many = true,
                                              .workers = workers,
                                              .memory_cap = memory_cap});
    self->pool.has_no_database = true;
    return is_open;
}

ZEND_METHOD(Drucron_Supervisor, workSites)
{
    HashTable *words = NULL;
    zval *sites = NULL;
    zend_long workers = 1;
    zend_long memory_cap = 0;
    php_supervisor self;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "hO|ll", &words, &sites, zend_ce_closure, &workers,
                              &memory_cap) == SUCCESS &&
        open_for_many(&self, words, NULL, workers, memory_cap)) {
        self.closures[0] = sites;
        work(&self, list_sites);
    }
}

/* One call of a closure of visit(). */
typedef struct {
    zval *closure;
    zval result;
    uint32_t count;
    zval arguments[4];
} closure_call;

static void call_closure(void *argument)
{
    closure_call *call = argument;
    call_user_function(NULL, NULL, call->closure, &call->result, call->count, call->arguments);
    for (uint32_t i = 0; i < call->count; i++) {
        zval_ptr_dtor(&call->arguments[i]);
    }
}

static bool next_visit(dc_visits *visits, dc_sheet *sheet)
{
    php_supervisor *self = (php_supervisor *)visits;
    closure_call call = {.closure = self->closures[0]};
    dc_php_run_step(self->run, call_closure, &call);
    bool has_more = Z_TYPE(call.result) == IS_STRING &&
                    dc_sheet_set_text(sheet, Z_STRVAL(call.result), Z_STRLEN(call.result));
    zval_ptr_dtor(&call.result);
    return has_more;
}

static void end_visit(dc_visits *visits, long long number, const dc_sheet *sheet, const char *how)
{
    php_supervisor *self = (php_supervisor *)visits;
    closure_call call = {.closure = self->closures[1], .count = 4};
    ZVAL_LONG(&call.arguments[0], (zend_long)number);
    ZVAL_NULL(&call.arguments[1]);
    if (sheet->answered) {
        ZVAL_STRINGL(&call.arguments[1], sheet->text, DC_MIN(sheet->text_size, DC_SHEET_TEXT_SIZE));
    }
    ZVAL_NULL(&call.arguments[2]);
    if (how != NULL) {
        ZVAL_STRING(&call.arguments[2], how);
    }
    ZVAL_BOOL(&call.arguments[3], sheet->began);
    dc_php_run_step(self->run, call_closure, &call);
    zval_ptr_dtor(&call.result);
}

static bool may_fork(void)
{
    return dc_php_is_command_line() && DRUCRON_G(sheet) == NULL && DRUCRON_G(run) == NULL;
}

ZEND_METHOD(Drucron_Supervisor, visit)
{
    HashTable *words = NULL;
    zval *next = NULL;
    zval *ended = NULL;
    zend_long workers = 1;
    double patience = (double)DC_BOOT_LIMIT / DC_SECOND;
    zend_object *booted = NULL;
    ZEND_PARSE_PARAMETERS_START(3, 6)
    Z_PARAM_ARRAY_HT(words)
    Z_PARAM_OBJECT_OF_CLASS(next, zend_ce_closure)
    Z_PARAM_OBJECT_OF_CLASS(ended, zend_ce_closure)
    Z_PARAM_OPTIONAL
    Z_PARAM_LONG(workers)
    Z_PARAM_DOUBLE(patience)
    Z_PARAM_OBJ_OF_CLASS_OR_NULL(booted, dc_ce.runner)
    ZEND_PARSE_PARAMETERS_END();
    /* Before the relay has a thread. */
    bool forks = booted != NULL && may_fork() && dc_split_is_safe();
    php_supervisor self;
    if (!dc_php_check_seconds(5, patience) || !open_for_many(&self, words, booted, workers, 0)) {
        RETURN_THROWS();
    }
    dc_db *db = self.own.supervisor.session.db;
    if (db->kind == DC_DB_MYSQL) {
        /* So that each process connects for itself. */
        dc_mysql_hang_up(db);
    }
    self.closures[0] = next;
    self.closures[1] = ended;
    self.visits = (dc_visits){.supervisor = &self.own.supervisor,
                              .patience = dc_php_time(patience),
                              .next = next_visit,
                              .ended = end_visit,
                              .is_booted = forks && db->kind == DC_DB_MYSQL,
                              .relay = &self.relay};
    long long parent = dc_pid();
    dc_status status = dc_visits_make(&self.visits);
    if (self.visits.inherited != NULL) {
        dc_php_guard_init(&self.run->guard);
        close_supervisor(&self, false);
        dc_php_serve_supervisor(return_value, self.visits.inherited, parent);
        return;
    }
    throw_if_nothing_starts(&self, status);
    RETVAL_BOOL(status == DC_OK);
    close_supervisor(&self, false);
}

ZEND_METHOD(Drucron_Supervisor, split)
{
    HashTable *words = NULL;
    const char *orders = "";
    size_t size = 0;
    zval *connection = NULL;
    const dc_db *db = &(dc_db){.kind = DC_DB_HOST};
    char **command = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "h|sO!", &words, &orders, &size, &connection,
                              dc_ce.connection) != SUCCESS ||
        (connection != NULL && (db = dc_php_connection_db(Z_OBJ_P(connection))) == NULL) ||
        (command = read_command(words)) == NULL) {
        RETURN_THROWS();
    }
    dc_sheet *sheet = may_fork() ? dc_split(command, orders, size, db) : NULL;
    dc_free_texts(command);
    if (sheet != NULL) {
        dc_php_become_job_process(sheet);
    }
    RETURN_BOOL(sheet != NULL);
}
