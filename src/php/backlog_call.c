/* Calls the worker of a Drucron\Backlog. */
#include "src/php/php_run.h"
#include "src/php/values.h"

static void call(void *argument)
{
    dc_worker *worker = argument;
    dc_job *backlog = worker->job;
    dc_php_job *handle = backlog->handle;
    zval arguments[2];
    zval result;
    ZVAL_LONG(&arguments[0], (zend_long)backlog->batch.limit);
    ZVAL_STRING(&arguments[1], worker->session.owner.id);
    ZVAL_NULL(&result);
    call_user_function(NULL, NULL, dc_php_get(handle->definition, "worker"), &result, 2, arguments);
    if (Z_TYPE(result) == IS_OBJECT && Z_OBJCE(result) == dc_ce.batch_result) {
        backlog->batch.done = dc_php_get_number(Z_OBJ(result), "done");
        backlog->batch.failed = dc_php_get_number(Z_OBJ(result), "failed");
        backlog->batch.left = dc_php_get_number(Z_OBJ(result), "left");
        backlog->batch.needs_new_process = dc_php_get_flag(Z_OBJ(result), "needsNewProcess");
    } else if (EG(exception) == NULL) {
        zend_type_error("The worker of %s must return a Drucron\\BatchResult", backlog->id);
    }
    zval_ptr_dtor(&result);
    zval_ptr_dtor(&arguments[1]);
}

dc_php_result dc_php_call_backlog(dc_php_run *run)
{
    return dc_php_guarded(&run->guard, call, &run->run.worker, &run->exception);
}
