/* Drucron\Supervisor. */
#include "src/php/connection.h"
#include "src/php/php_run.h"
#include "src/php/values.h"

#include "src/process/memory_plan.h"
#include "src/process/output_relay.h"
#include "src/process/split.h"
#include "src/process/supervisor.h"

typedef struct {
    dc_overseer overseer;
    dc_supervisor supervisor;
    dc_php_run *run;     /* has the host, and no jobs */
    zend_object *object; /* the Overseer; borrowed */
    dc_output_relay relay;
} php_supervisor;

static void ask(dc_overseer *overseer, const char *method, zval *answer, uint32_t count, zval *arguments)
{
    php_supervisor *self = (php_supervisor *)overseer;
    dc_php_ask(self->run, self->object, method, answer, count, arguments);
}

static void write_orders(dc_overseer *overseer, dc_sheet *sheet)
{
    zval orders;
    ask(overseer, "orders", &orders, 0, NULL);
    if (Z_TYPE(orders) == IS_STRING && !dc_sheet_set_text(sheet, Z_STRVAL(orders), Z_STRLEN(orders))) {
        dc_php_run *run = ((php_supervisor *)overseer)->run;
        zend_value_error("The orders must be shorter than 4 MB");
        dc_php_hold_exception(&run->guard);
        dc_php_notice_ending(run);
    }
    zval_ptr_dtor(&orders);
}

static void revision(dc_overseer *overseer, char text[DC_KEY_SIZE])
{
    zval answer;
    ask(overseer, "revision", &answer, 0, NULL);
    dc_format(text, DC_KEY_SIZE, "%s", Z_TYPE(answer) == IS_STRING ? Z_STRVAL(answer) : "");
    zval_ptr_dtor(&answer);
}

static dc_planned_job read_plan(const dc_php_run *run, zend_object *plan)
{
    dc_planned_job planned = {.due = dc_php_get_number(plan, "due")};
    dc_job *job = &planned.job;
    dc_format(job->id, sizeof job->id, "%s", dc_php_get_text(plan, "job"));
    job->is_queue = dc_is_queue_id(job->id);
    job->native = job->is_queue && dc_php_get_flag(plan, "native") && dc_is_ascii(job->id);
    job->drain.used_portable = run->database.db->kind == DC_DB_HOST;
    planned.plan = (dc_plan){.is_queue = job->is_queue,
                             .concurrency = job->is_queue ? dc_php_get_number(plan, "concurrency") : 1,
                             .budget = dc_php_get_time(plan, "budget"),
                             .item_limit = dc_php_get_number(plan, "itemLimit"),
                             .owed = dc_php_get_flag(plan, "first"),
                             .follows_all = dc_php_get_flag(plan, "followsAll"),
                             .trial_first = job->is_queue && dc_php_get_flag(plan, "first"),
                             .scheduled = !job->is_queue || Z_TYPE_P(dc_php_get(plan, "due")) != IS_NULL,
                             .apart = dc_php_get_flag(plan, "apart"),
                             .in_round = dc_php_get_flag(plan, "inRound")};
    return planned;
}

/* Anything but a constructed Plan ends the run with an error. */
static void read_plans(dc_php_run *run, HashTable *plans, dc_survey *survey)
{
    survey->jobs = dc_alloc(zend_hash_num_elements(plans), sizeof *survey->jobs);
    zval *plan = NULL;
    ZEND_HASH_FOREACH_VAL(plans, plan)
    {
        ZVAL_DEREF(plan);
        if (Z_TYPE_P(plan) != IS_OBJECT || Z_OBJCE_P(plan) != dc_ce.plan) {
            zend_type_error("Expected only Drucron\\Plan objects, but found %s", zend_zval_type_name(plan));
        } else if (dc_php_check_constructed(Z_OBJ_P(plan))) {
            survey->jobs[survey->count++] = read_plan(run, Z_OBJ_P(plan));
        }
        dc_php_hold_exception(&run->guard);
    }
    ZEND_HASH_FOREACH_END();
    dc_php_notice_ending(run);
}

static void read_survey(dc_overseer *overseer, const dc_sheet *sheet, dc_survey *survey)
{
    dc_php_run *run = ((php_supervisor *)overseer)->run;
    zval text;
    zval answer;
    ZVAL_STRINGL(&text, sheet->text, DC_MIN(sheet->text_size, DC_SHEET_TEXT_SIZE));
    ask(overseer, "survey", &answer, 1, &text);
    survey->paused = true;
    if (Z_TYPE(answer) != IS_OBJECT) {
        return;
    }
    zend_object *object = Z_OBJ(answer);
    survey->paused = dc_php_get_flag(object, "paused");
    survey->finish_due =
        Z_TYPE_P(dc_php_get(object, "finishDue")) == IS_NULL ? -1 : dc_php_get_number(object, "finishDue");
    dc_format(survey->generation, DC_KEY_SIZE, "%s", dc_php_get_text(object, "release"));
    read_plans(run, Z_ARRVAL_P(dc_php_get(object, "plans")), survey);
    dc_php_release(&run->guard, object);
}

static void report(dc_overseer *overseer, long long pid, const dc_job *turn, bool ended)
{
    zval arguments[3];
    ZVAL_LONG(&arguments[0], (zend_long)pid);
    dc_php_job_report(&arguments[1], turn);
    ZVAL_BOOL(&arguments[2], ended);
    ask(overseer, "report", NULL, 3, arguments);
}

static void notice(dc_overseer *overseer, const char *text)
{
    zval argument;
    ZVAL_STRING(&argument, text);
    ask(overseer, "notice", NULL, 1, &argument);
}

static void fit_into_cgroup(php_supervisor *self)
{
    dc_supervisor *supervisor = &self->supervisor;
    long long cgroup_limit = dc_cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    dc_memory_plan plan =
        dc_memory_plan_fit((dc_memory_plan){supervisor->workers, DC_MAX(PG(memory_limit), 0)}, cgroup_limit);
    if (plan.workers < supervisor->workers) {
        char text[DC_ERROR_SIZE];
        dc_format(text, sizeof text,
                  "The container's memory limit has room for %lld of the %lld workers, at %lld MB each.",
                  plan.workers, supervisor->workers, plan.memory_limit >> 20);
        notice(&self->overseer, text);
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

/* Throws and returns false if the object or one of its parts is not fit for use. */
static bool open_supervisor(php_supervisor *self, zend_object *object, dc_lock_mode mode)
{
    char **command =
        dc_php_check_constructed(object) ? read_command(Z_ARRVAL_P(dc_php_get(object, "command"))) : NULL;
    dc_php_run *run = command == NULL ? NULL : dc_php_run_new(dc_php_get_object(object, "runner"), mode);
    if (run == NULL) {
        dc_free_texts(command);
        return false;
    }
    *self = (php_supervisor){.overseer = {write_orders, revision, read_survey, report, notice},
                             .supervisor = {.session = run->run.worker.session,
                                            .overseer = &self->overseer,
                                            .pool.command = command,
                                            .workers = dc_php_get_number(object, "workers"),
                                            .memory_cap = dc_php_get_number(object, "memoryLimit")},
                             .run = run,
                             .object = dc_php_get_object(object, "overseer")};
    /* The supervisor does that itself, for longer than its session lasts. */
    self->supervisor.session.catch_signals = false;
    self->relay = dc_output_relay_start();
    fit_into_cgroup(self);
    return true;
}

static void throw_if_nothing_starts(php_supervisor *self, dc_status status)
{
    if (status == DC_BACKEND_ERROR) {
        zend_throw_exception(dc_ce.start_exception, self->supervisor.error, 0);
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

static void close_supervisor(php_supervisor *self)
{
    bool was_resident = self->supervisor.scheduler.resident;
    dc_supervisor_free(&self->supervisor);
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
    dc_supervisor *supervisor = &self.supervisor;
    dc_survey survey = {0};
    read_plans(self.run, plans, &survey);
    dc_sheet *sheet = DRUCRON_G(sheet);
    supervisor->takes_over = sheet != NULL && sheet->task == DC_TASK_TAKE_OVER;
    supervisor->ledger = supervisor->takes_over ? &sheet->ledger : NULL;
    bool is_finished = supervisor->takes_over && sheet->ledger.finished;
    self.run->finish = finish == NULL || is_finished ? NULL : Z_OBJ_P(finish);
    dc_time started = dc_monotonic();
    dc_status status = self.run->host.ending || DRUCRON_G(run) != NULL
                           ? DC_BUSY
                           : dc_supervisor_run(supervisor, &survey, dc_php_time(time_limit));
    free(survey.jobs);
    /* Only suspects were left, and the run that has the lock now tries them. */
    status = is_finished && status == DC_BUSY ? DC_OK : status;
    if (supervisor->takes_over) {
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
    close_supervisor(&self);
}

ZEND_METHOD(Drucron_Supervisor, work)
{
    ZEND_PARSE_PARAMETERS_NONE();
    php_supervisor self;
    if (!open_supervisor(&self, Z_OBJ_P(ZEND_THIS), DC_LOCK_NONE)) {
        RETURN_THROWS();
    }
    throw_if_nothing_starts(&self, dc_supervisor_work(&self.supervisor));
    close_supervisor(&self);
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
    bool may_fork = dc_php_is_command_line() && DRUCRON_G(sheet) == NULL && DRUCRON_G(run) == NULL;
    dc_sheet *sheet = may_fork ? dc_split(command, orders, size, db) : NULL;
    dc_free_texts(command);
    if (sheet != NULL) {
        dc_php_become_job_process(sheet);
    }
    RETURN_BOOL(sheet != NULL);
}
