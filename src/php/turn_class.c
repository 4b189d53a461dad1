/* Drucron\Turn: a job process's side of its sheet. */
#include "src/php/values.h"

#include "src/db/mysql_db.h"
#include "src/process/fork_server.h"
#include "src/process/launch.h"
#include "src/process/parent_watch.h"
#include "src/process/tally.h"

/* How long the hook or item in hand may go on once the supervisor has died. */
#define ORPHAN_GRACE (10 * DC_SECOND)

void dc_php_keep_memory_plan(const dc_sheet *sheet)
{
    long long bytes = sheet->memory_limit;
    if (bytes <= 0) {
        return;
    }
    char value[32];
    dc_format(value, sizeof value, "%lld", bytes);
    zend_string *name = zend_string_init(ZEND_STRL("memory_limit"), false);
    (void)zend_alter_ini_entry_chars(name, value, strlen(value), ZEND_INI_SYSTEM, ZEND_INI_STAGE_RUNTIME);
    zend_string_release(name);
}

void dc_php_become_job_process(dc_sheet *sheet)
{
    DRUCRON_G(sheet) = sheet;
    /* As in any cron run. PHP would otherwise end a job whose output nobody reads. */
    PG(ignore_user_abort) = true;
#ifdef ZEND_MAX_EXECUTION_TIMERS
    zend_max_execution_timer_init();
#endif
}

/* The request is over, also for every extension. Unloading those would be a quarter of the process's life,
 * and some wait there for threads that no fork has. */
static int exit_after_request(void)
{
    (void)fflush(NULL);
    int first_status = DRUCRON_G(sheet)->first_exit_status;
    dc_exit_now(first_status != 0 ? first_status : EG(exit_status));
    return SUCCESS;
}

static void read_turn(zval *object, const dc_sheet *sheet)
{
    static const char *const tasks[] = {[DC_TASK_TURN] = "Job",
                                        [DC_TASK_SURVEY] = "Survey",
                                        [DC_TASK_FINISH] = "Finish",
                                        [DC_TASK_FIRST] = "Visit",
                                        [DC_TASK_TAKE_OVER] = "TakeOver"};
    zval orders;
    ZVAL_STRINGL(&orders, sheet->text, sheet->text_size);
    object_init_ex(object, dc_ce.turn);
    zend_object *turn = Z_OBJ_P(object);
    dc_php_set_case(turn, "task", dc_ce.task, tasks[sheet->task]);
    dc_php_set_text(turn, "job", sheet->job);
    dc_php_set(turn, "orders", &orders);
    dc_php_set_flag(turn, "continues", sheet->orders.continues);
}

void dc_php_serve_supervisor(zval *turn, dc_sheet *sheet, long long parent)
{
    if (parent != 0 && (DRUCRON_G(parent_watch) = dc_parent_watch_start(parent, ORPHAN_GRACE)) == NULL) {
        zend_throw_exception(dc_ce.start_exception, "The system refused to start a thread", 0);
        return;
    }
    dc_php_become_job_process(sheet);
    sapi_module.deactivate = exit_after_request;
    dc_php_keep_memory_plan(sheet);
    read_turn(turn, sheet);
}

ZEND_METHOD(Drucron_Turn, await)
{
    ZEND_PARSE_PARAMETERS_NONE();
    if (DRUCRON_G(run) != NULL || DRUCRON_G(parent_watch) != NULL || DRUCRON_G(sheet) != NULL) {
        RETURN_NULL();
    }
    long long server = dc_pid();
    /* Once, and not in every process that is forked. */
    dc_mysql_start();
    int descriptor = dc_fork_server_serve();
    dc_sheet *sheet = dc_sheet_take(descriptor >= 0 ? descriptor : DC_LAUNCH_DESCRIPTOR);
    if (sheet != NULL) {
        dc_php_serve_supervisor(return_value, sheet, descriptor >= 0 ? server : 0);
    } else if (descriptor >= 0) {
        zend_throw_exception(dc_ce.start_exception,
                             "The supervisor has another version of the extension: restart it", 0);
    }
}

/* The sheet is set by the time that there is a Turn. */

static bool is_wanted(const dc_sheet *sheet)
{
    return !sheet->dismissed && !dc_parent_watch_is_orphaned(DRUCRON_G(parent_watch));
}

ZEND_METHOD(Drucron_Turn, next)
{
    ZEND_PARSE_PARAMETERS_NONE();
    dc_sheet *sheet = DRUCRON_G(sheet);
    if (!sheet->answered || !sheet->may_stay) {
        RETURN_NULL();
    }
    sheet->waits = true;
    dc_fork_server_nudge();
    while (sheet->waits && is_wanted(sheet)) {
        dc_sheet_wait(sheet);
    }
    if (!sheet->waits && is_wanted(sheet)) {
        read_turn(return_value, sheet);
    }
}

ZEND_METHOD(Drucron_Turn, answer)
{
    const char *answer = "";
    size_t size = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "|s", &answer, &size) != SUCCESS) {
        RETURN_THROWS();
    }
    if (!dc_sheet_set_text(DRUCRON_G(sheet), answer, size)) {
        zend_argument_value_error(1, "must be shorter than 4 MB");
        RETURN_THROWS();
    }
    if (DRUCRON_G(sheet)->task == DC_TASK_SURVEY) {
        /* It may stay to count, until the next survey ends it. */
        DRUCRON_G(sheet)->end_by = DC_FOREVER;
    }
    DRUCRON_G(sheet)->answered = true;
    dc_fork_server_nudge();
}

ZEND_METHOD(Drucron_Turn, begin)
{
    ZEND_PARSE_PARAMETERS_NONE();
    dc_sheet_enter_run(DRUCRON_G(sheet));
    DRUCRON_G(sheet)->began = true;
}

ZEND_METHOD(Drucron_Turn, decline)
{
    ZEND_PARSE_PARAMETERS_NONE();
    DRUCRON_G(sheet)->declined = DRUCRON_G(sheet)->ledger.is_outdated = true;
}

ZEND_METHOD(Drucron_Turn, skip)
{
    ZEND_PARSE_PARAMETERS_NONE();
    dc_sheet *sheet = DRUCRON_G(sheet);
    sheet->progress.result = (dc_turn_result){.stop = DC_STOP_NOT_DUE};
    sheet->began = true;
    sheet->answered = true;
}

ZEND_METHOD(Drucron_Turn, setDue)
{
    zend_long time = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "l", &time) != SUCCESS) {
        RETURN_THROWS();
    }
    DRUCRON_G(sheet)->due_at = DC_MAX(time, 1);
}

/* How often the counting process looks for a count that is due. */
#define COUNTER_PAUSE (100 * DC_MS)

static long long take_count(void *closure)
{
    zval count;
    ZVAL_NULL(&count);
    call_user_function(NULL, NULL, (zval *)closure, &count, 0, NULL);
    /* The job's own turn says what is wrong. */
    if (EG(exception) != NULL && !zend_is_unwind_exit(EG(exception))) {
        zend_clear_exception();
    }
    long long items = Z_TYPE(count) == IS_LONG ? DC_MAX(Z_LVAL(count), 0) : -1;
    zval_ptr_dtor(&count);
    return items;
}

ZEND_METHOD(Drucron_Turn, count)
{
    HashTable *counts = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "h", &counts) != SUCCESS) {
        RETURN_THROWS();
    }
    /* In the request's memory, since a count may never return. */
    dc_tally *tallies = ecalloc(zend_hash_num_elements(counts) + 1, sizeof *tallies);
    size_t count = 0;
    zend_ulong index = 0;
    zval *closure = NULL;
    ZEND_HASH_FOREACH_NUM_KEY_VAL(counts, index, closure)
    {
        if (index < DC_SHEET_ENTRIES) {
            tallies[count++] = (dc_tally){.index = index, .handle = closure};
        }
    }
    ZEND_HASH_FOREACH_END();
    dc_sheet *sheet = DRUCRON_G(sheet);
    while (count > 0 && is_wanted(sheet) && dc_tally_take(sheet, tallies, count, take_count)) {
        dc_sleep(COUNTER_PAUSE);
    }
    efree(tallies);
}
