/* Drucron\Runner. */
#include "src/php/php_run.h"
#include "src/php/values.h"
#include "src/store/stores.h"

#include "src/liveness/rescue.h"
#include "src/os/programs.h"

static dc_status execute(dc_php_run *run)
{
    if (!dc_php_run_enter(run)) {
        return DC_BUSY;
    }
    dc_status status = dc_run_execute(&run->run);
    dc_php_run_leave(run);
    return status;
}

static void report_run(zval *report, const dc_run *run, dc_status status)
{
    dc_php_run_report(report, status, run->took, &run->worker.session, &run->scheduler);
    for (size_t i = 0; i < run->hook_count + run->queue_count; i++) {
        dc_php_add_job_report(report,
                              i < run->hook_count ? &run->hooks[i] : &run->queues[i - run->hook_count]);
    }
    dc_php_set_flag(Z_OBJ_P(report), "handedOver",
                    run->worker.role == DC_ROLE_FIRST && run->ledger->work_is_left);
}

ZEND_METHOD(Drucron_Runner, run)
{
    HashTable *hooks = (HashTable *)&zend_empty_array;
    HashTable *first = hooks;
    zval *queues = NULL;
    zval *finish = NULL;
    double time_limit = 0;
    zval *mode = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "|hzO!dOh", &hooks, &queues, &finish, zend_ce_closure,
                              &time_limit, &mode, dc_ce.lock_mode, &first) != SUCCESS ||
        !dc_php_check_seconds(4, time_limit)) {
        RETURN_THROWS();
    }
    if (queues != NULL && Z_TYPE_P(queues) != IS_ARRAY &&
        (Z_TYPE_P(queues) != IS_OBJECT || Z_OBJCE_P(queues) != zend_ce_closure)) {
        zend_argument_type_error(2, "must be of type Closure|array, %s given", zend_zval_type_name(queues));
        RETURN_THROWS();
    }
    dc_php_run *run = dc_php_run_new(Z_OBJ_P(ZEND_THIS), dc_php_lock_mode(mode, DC_LOCK_EXCLUSIVE));
    if (run == NULL) {
        RETURN_THROWS();
    }
    run->first = first;
    run->finish = finish == NULL ? NULL : Z_OBJ_P(finish);
    run->run.time_limit = dc_php_time(time_limit);
    run->run.lists_first = zend_hash_num_elements(first) > 0;
    dc_sheet *sheet = DRUCRON_G(sheet);
    /* The first run of a visit or after Supervisor::split(), and none that it has set off. */
    if (sheet != NULL && sheet->task == DC_TASK_FIRST && sheet->ledger.count == 0 && DRUCRON_G(run) == NULL &&
        run->run.worker.session.mode == DC_LOCK_EXCLUSIVE) {
        run->run.worker.role = DC_ROLE_FIRST;
        run->run.ledger = &sheet->ledger;
        run->run.worker.progress = &sheet->progress;
        /* Or the queues that it does not reach would not go first next time. */
        run->run.lists_first |= time_limit > 0;
        dc_php_keep_memory_plan(sheet);
    }
    run->run.hooks = dc_php_jobs_new(run, hooks, dc_ce.hook, &run->run.hook_count);
    if (queues != NULL && Z_TYPE_P(queues) == IS_OBJECT) {
        run->list_queues = Z_OBJ_P(queues);
    } else if (queues != NULL && EG(exception) == NULL) {
        run->queue_jobs = dc_php_jobs_new(run, Z_ARRVAL_P(queues), dc_ce.queue, &run->queue_count);
    }

    dc_status status = execute(run);
    if (dc_php_run_has_result(run, status, run->run.error)) {
        report_run(return_value, &run->run, status);
    }
    dc_php_run_free(run);
}

/* Gives the run its only job. Throws and returns NULL if that is refused. */
static dc_job *set_only_job(dc_php_run *run, zval *definition)
{
    zval list;
    array_init(&list);
    Z_ADDREF_P(definition);
    add_next_index_zval(&list, definition);
    dc_job *job = NULL;
    if (Z_OBJCE_P(definition) == dc_ce.hook) {
        job = run->run.hooks = dc_php_jobs_new(run, Z_ARRVAL(list), dc_ce.hook, &run->run.hook_count);
    } else {
        job = run->queue_jobs = dc_php_jobs_new(run, Z_ARRVAL(list), dc_ce.queue, &run->queue_count);
    }
    zval_ptr_dtor(&list);
    return job;
}

ZEND_METHOD(Drucron_Runner, drain)
{
    zval *queue = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "O", &queue, dc_ce.queue) != SUCCESS) {
        RETURN_THROWS();
    }
    dc_php_run *run = dc_php_run_new(Z_OBJ_P(ZEND_THIS), DC_LOCK_NONE);
    if (run == NULL) {
        RETURN_THROWS();
    }
    dc_job *job = set_only_job(run, queue);
    run->run.worker.session.settings.suspend_max_wait = 0;

    dc_status status = execute(run);
    if (dc_php_run_has_result(run, status, run->run.error)) {
        job->stop = job->stop != DC_STOP_NONE ? job->stop
                    : status == DC_BUSY       ? DC_STOP_LOCKED
                    : status == DC_OK         ? DC_STOP_BUDGET
                                              : DC_STOP_INTERRUPTED;
        dc_php_job_report(return_value, job);
    }
    dc_php_run_free(run);
}

static dc_status take_turn(dc_php_run *run, dc_status status, dc_job *job)
{
    dc_sheet *sheet = run->sheet;
    run->run.queues = run->queue_jobs;
    run->run.queue_count = run->queue_count;
    sheet->portable = !job->native;
    sheet->began = true;
    dc_sheet_get_marks(sheet, &job->drain.marks.of_item);

    dc_turn_result result;
    status = dc_run_turn(&run->run, status, job, &sheet->orders, &result);

    dc_sheet_set_marks(sheet, &job->drain.marks.of_item);
    sheet->progress.result = result;
    sheet->portable |= job->drain.used_portable;
    const char *error = job->error != NULL ? job->error : dc_is_database_error(status) ? run->run.error : "";
    dc_format(sheet->error, sizeof sheet->error, "%s", error);
    sheet->answered = true;
    sheet->may_stay = sheet->may_stay && status == DC_OK && dc_run_can_go_on(&run->run, job);
    return status;
}

/* The turns of one Runner::take(). */
typedef struct {
    dc_php_run *run;
    zval *next;
    dc_job *job;
    bool has_more;
} turns;

static void ask_for_next(void *argument)
{
    turns *self = argument;
    zval report;
    zval definition;
    dc_php_job_report(&report, self->job);
    call_user_function(NULL, NULL, self->next, &definition, 1, &report);
    zval_ptr_dtor(&report);
    if (Z_TYPE(definition) == IS_OBJECT && !self->run->sheet->began) {
        dc_php_jobs_free(self->run);
        self->job = set_only_job(self->run, &definition);
        self->has_more = self->job != NULL;
    }
    zval_ptr_dtor(&definition);
}

static dc_status take_turns(turns *self)
{
    dc_php_run *run = self->run;
    dc_sheet *sheet = run->sheet;
    /* Again, since the application may have set a limit of its own while it booted. */
    dc_php_keep_memory_plan(sheet);
    run->run.worker.role = DC_ROLE_ORDERED;
    run->run.worker.progress = &sheet->progress;
    run->run.worker.memory_cap = sheet->memory_cap;
    sheet->began = true;
    if (sheet->orders.apart) {
        /* It only waits for its programs, so it has no stack worth noting and need not keep stock cron out.
         */
        run->run.worker.session.mode = DC_LOCK_NONE;
        run->run.worker.session.settings.slow_after = DC_FOREVER;
        dc_programs_heed_broken_pipes();
    }
    dc_status status = dc_run_open(&run->run);
    do {
        status = take_turn(run, status, self->job);
        self->has_more = false;
        if (self->next != NULL && !run->host.ending && !dc_is_database_error(status)) {
            dc_php_run_step(run, ask_for_next, self);
        }
    } while (self->has_more);
    sheet->may_stay = false;
    return dc_run_close(&run->run, status);
}

ZEND_METHOD(Drucron_Runner, take)
{
    zval *turn = NULL;
    zval *definition = NULL;
    zval *mode = NULL;
    turns self = {0};
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "Oo|OO!", &turn, dc_ce.turn, &definition, &mode,
                              dc_ce.lock_mode, &self.next, zend_ce_closure) != SUCCESS) {
        RETURN_THROWS();
    }
    dc_sheet *sheet = DRUCRON_G(sheet);
    if (sheet == NULL || sheet->task != DC_TASK_TURN || sheet->began || DRUCRON_G(run) != NULL) {
        zend_throw_error(NULL, "This process has no turn to take");
        RETURN_THROWS();
    }
    dc_php_run *run = self.run = dc_php_run_new(Z_OBJ_P(ZEND_THIS), dc_php_lock_mode(mode, DC_LOCK_NONE));
    if (run == NULL) {
        RETURN_THROWS();
    }
    self.job = set_only_job(run, definition);
    dc_status status = DC_ENDING;
    if (dc_php_run_enter(run)) {
        status = take_turns(&self);
        dc_php_run_leave(run);
    }
    if (dc_php_run_has_result(run, status, run->run.error)) {
        dc_php_job_report(return_value, self.job);
    }
    dc_php_run_free(run);
}

ZEND_METHOD(Drucron_Runner, rescue)
{
    const char *forced = NULL;
    size_t length = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "|p!", &forced, &length) != SUCCESS) {
        RETURN_THROWS();
    }
    dc_php_run *run = dc_php_run_new(Z_OBJ_P(ZEND_THIS), DC_LOCK_NONE);
    if (run == NULL) {
        RETURN_THROWS();
    }
    dc_owner rescuer = dc_rescuer(&run->run.worker.session.settings);
    long long rescued = 0;
    dc_status status = dc_rescue(&rescuer, run->database.db, &run->host, forced, &rescued);
    if (dc_php_run_has_result(run, status, run->database.db->error)) {
        RETVAL_LONG((zend_long)rescued);
    }
    dc_php_run_free(run);
}

ZEND_METHOD(Drucron_Runner, settle)
{
    zend_string *name = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S", &name) != SUCCESS) {
        RETURN_THROWS();
    }
    array_init(return_value);
    dc_php_run *run = DRUCRON_G(run);
    dc_job *queue = run != NULL && run->guard.pid == dc_pid() ? run->run.worker.job : NULL;
    /* The table's collation ignores letter case. */
    if (queue == NULL || !dc_stores_are_native(&queue->drain) ||
        strcasecmp(dc_job_queue_name(queue), ZSTR_VAL(name)) != 0) {
        return;
    }
    dc_status status = dc_stores_make_way(&queue->drain);
    if ((run->guard.ended && dc_php_resume(&run->guard)) ||
        dc_php_throw_database_error(status, run->database.db->error)) {
        return;
    }
    const dc_batch *batch = &queue->drain.hand.batch;
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->items[i].fate == DC_FATE_DONE || batch->items[i].fate == DC_FATE_UNCOMMITTED) {
            add_next_index_long(return_value, (zend_long)batch->items[i].id);
        }
    }
}
