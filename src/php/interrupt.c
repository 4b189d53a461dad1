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
    if (dc_call_is_over_limit(session)) {
        char message[DC_ERROR_SIZE];
        dc_describe_overrun(message, session->call.job->id, session->call.job->time_limit, false);
        zend_throw_exception(dc_ce.time_limit_exceeded, message, 0);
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
