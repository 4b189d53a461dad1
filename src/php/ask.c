/* Calls to the application's objects on behalf of a run. */
#include "src/php/php_run.h"

static void note_ending(dc_php_run *run)
{
    run->host.ending |= run->guard.ended || run->guard.thrown != NULL;
    run->host.cause_of_death = run->guard.ended && !run->guard.blameless ? run->guard.cause : NULL;
}

static void call(dc_php_run *run, zend_object *object, const char *method, zval *answer, uint32_t count,
                 zval *arguments)
{
    zend_object *exception = NULL;
    if (dc_php_call_method(&run->guard, object, method, answer, count, arguments, &exception) ==
        DC_PHP_THREW) {
        dc_php_throw_later(&run->guard, exception);
    }
}

void dc_php_notice_ending(dc_php_run *run)
{
    if (run->guard.fatal && !run->rolled_back) {
        run->rolled_back = true;
        call(run, run->host_object, "rollback", NULL, 0, NULL);
    }
    note_ending(run);
}

void dc_php_ask(dc_php_run *run, zend_object *object, const char *lowercase_name, zval *answer,
                uint32_t count, zval *arguments)
{
    call(run, object, lowercase_name, answer, count, arguments);
    dc_php_notice_ending(run);
}

bool dc_php_tell_host(dc_php_run *run, const char *lowercase_name, uint32_t count, zval *arguments,
                      bool otherwise)
{
    zval answer;
    dc_php_ask(run, run->host_object, lowercase_name, &answer, count, arguments);
    return Z_TYPE(answer) == IS_NULL ? otherwise : Z_TYPE(answer) == IS_TRUE;
}

void dc_php_run_step(dc_php_run *run, void (*step)(void *), void *argument)
{
    zend_object *exception = NULL;
    if (dc_php_guarded(&run->guard, step, argument, &exception) == DC_PHP_THREW) {
        dc_php_throw_later(&run->guard, exception);
    }
    dc_php_notice_ending(run);
}

bool dc_php_report_failure(dc_php_run *run, const dc_job *job, zend_object *exception)
{
    zval arguments[2];
    ZVAL_STRING(&arguments[0], job->id);
    ZVAL_OBJ(&arguments[1], exception);
    return dc_php_tell_host(run, "failed", 2, arguments, false);
}
