/* What happens inside a hook or worker when the watchdog pokes PHP: its stack is recorded, or its time is up.
 */
#include "src/php/php_run.h"

#include <zend_builtin_functions.h>

#define STACK_FRAMES 40

static void (*previous_interrupt)(zend_execute_data *execute_data);

void dc_php_poke(dc_host *host)
{
    zend_atomic_bool_store(((dc_php_run *)host)->interrupt_flag, true);
}

static void record_stack(dc_session *session)
{
    zval frames;
    zend_fetch_debug_backtrace(&frames, 0, DEBUG_BACKTRACE_IGNORE_ARGS, STACK_FRAMES);
    zend_string *trace = zend_trace_to_string(Z_ARRVAL(frames), false);
    char *stack = dc_alloc(DC_STACK_SIZE, 1);
    dc_format(stack, DC_STACK_SIZE, "%s(%u)\n%s", zend_get_executed_filename(),
              (unsigned)zend_get_executed_lineno(), ZSTR_VAL(trace));
    zend_string_release(trace);
    zval_ptr_dtor(&frames);
    dc_call_note_stack(session, stack, (long long)zend_memory_usage(false));
    free(stack);
}

/* While the run's Fiber is suspended, the code that runs is not the job's. */
static bool is_inside_job(const dc_php_run *run)
{
    return run != NULL && run->run.worker.session.call.job != NULL && run->guard.pid == dc_pid() &&
           (run->fiber == NULL || run->fiber->caller != NULL);
}

/* The Host rolls back here, while the job's transactions still stand. One that fails does not save the job.
 */
static bool host_agrees(dc_php_run *run)
{
    zval answer;
    zend_object *exception = NULL;
    dc_php_result ended =
        dc_php_call_method(&run->guard, run->host_object, "interrupting", &answer, 0, NULL, &exception);
    dc_php_release(&run->guard, exception);
    return ended != DC_PHP_RETURNED || Z_TYPE(answer) != IS_FALSE;
}

static zend_object *new_time_limit_error(const dc_job *job)
{
    zval error;
    char message[DC_ERROR_SIZE];
    dc_describe_overrun(message, job->id, job->time_limit, false);
    object_init_ex(&error, dc_ce.time_limit_exceeded);
    zend_update_property_string(zend_ce_error, Z_OBJ(error), ZEND_STRL("message"), message);
    return Z_OBJ(error);
}

static void enforce_limit(dc_php_run *run, const zend_execute_data *frame)
{
    dc_session *session = &run->run.worker.session;
    if (host_agrees(run)) {
        dc_call_note_interruption(session);
        dc_php_interrupt(&run->guard, new_time_limit_error(session->call.job));
    } else if (run->spared_at != frame->opline) {
        /* Asks again at the next call or jump, since the watchdog's next poke may come at as bad a moment. */
        run->spared_at = frame->opline;
        dc_php_poke(&run->host);
    }
}

static void on_interrupt(zend_execute_data *execute_data)
{
    if (previous_interrupt != NULL) {
        previous_interrupt(execute_data);
    }
    dc_php_run *run = DRUCRON_G(run);
    if (EG(exception) != NULL || !is_inside_job(run)) {
        return;
    }
    dc_session *session = &run->run.worker.session;
    if (dc_call_wants_stack(session)) {
        record_stack(session);
    }
    /* Any deeper, it is the Host's code that runs. */
    if (run->guard.depth == 1 && execute_data != NULL && dc_call_is_over_limit(session)) {
        enforce_limit(run, execute_data);
    }
}

void dc_php_interrupt_startup(void)
{
    previous_interrupt = zend_interrupt_function;
    zend_interrupt_function = on_interrupt;
}

void dc_php_interrupt_shutdown(void)
{
    zend_interrupt_function = previous_interrupt;
}
