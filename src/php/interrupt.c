/* What happens inside a hook or worker when the watchdog pokes PHP: its stack is recorded, or its time is up.
 */
#include "runner.h"

#include <zend_builtin_functions.h>

#define STACK_FRAMES 40

static void (*previous_interrupt)(zend_execute_data *execute_data);

void dc_php_poke(void *host)
{
    zend_atomic_bool_store(((dc_php_run *)host)->interrupt_flag, true);
}

void dc_php_describe_time_limit(const dc_job *job, char *text, size_t size)
{
    char seconds[32];
    slprintf(seconds, sizeof seconds, "%.6G", (double)job->time_limit / DC_SECOND);
    dc_format(text, size, "%s ran for longer than its time limit of %s s", job->id, seconds);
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
    dc_session_note_stack(session, stack, (long long)zend_memory_usage(false));
    free(stack);
}

/* While the run's Fiber is suspended, the code that runs is not the job's. */
static bool is_inside_job(const dc_php_run *run)
{
    return run != NULL && run->run.session.job != NULL && run->guard.pid == dc_pid() &&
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
    dc_session *session = &run->run.session;
    if (dc_session_wants_stack(session)) {
        record_stack(session);
    }
    if (dc_session_is_over_limit(session)) {
        char message[DC_ERROR_SIZE];
        dc_php_describe_time_limit(session->job, message, sizeof message);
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
