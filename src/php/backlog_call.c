/* Calls the worker of a Drucron\Backlog, and answers what that asks about its items. */
#include "src/php/php_run.h"
#include "src/php/values.h"

#include "php_drucron.h"
#include "src/run/backlog_items.h"

static void call(void *argument)
{
    dc_worker *worker = argument;
    dc_job *backlog = worker->job;
    dc_backlog_batch *batch = &backlog->backlog.batch;
    dc_php_job *handle = backlog->handle;
    zval arguments[3];
    zval result;
    ZVAL_LONG(&arguments[0], (zend_long)batch->limit);
    ZVAL_STRING(&arguments[1], worker->session.owner.id);
    ZVAL_OBJ(&arguments[2], handle->definition);
    ZVAL_NULL(&result);
    call_user_function(NULL, NULL, dc_php_get(handle->definition, "worker"), &result, 3, arguments);
    if (Z_TYPE(result) == IS_OBJECT && Z_OBJCE(result) == dc_ce.batch_result) {
        batch->done = dc_php_get_number(Z_OBJ(result), "done");
        batch->failed = dc_php_get_number(Z_OBJ(result), "failed");
        batch->left = dc_php_get_number(Z_OBJ(result), "left");
        batch->needs_new_process = dc_php_get_flag(Z_OBJ(result), "needsNewProcess");
        batch->is_busy = dc_php_get_flag(Z_OBJ(result), "isBusy");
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

/* The run in which this backlog's worker is being called. Throws if there is none. */
static dc_php_run *run_of(const zval *backlog)
{
    dc_php_run *run = DRUCRON_G(run);
    dc_job *job = run != NULL && run->guard.pid == dc_pid() ? run->run.worker.session.call.job : NULL;
    if (job == NULL || ((dc_php_job *)job->handle)->definition != Z_OBJ_P(backlog)) {
        zend_throw_error(NULL, "Only a backlog's own worker can ask about its items");
        return NULL;
    }
    return run;
}

/* The host's code, or its database, may have begun to end the process. */
static void resume_ending(dc_php_run *run)
{
    (void)(run->guard.ended && dc_php_resume(&run->guard));
}

static bool is_key(const zval *id)
{
    char clean[DC_KEY_SIZE];
    dc_format(clean, sizeof clean, "%s", Z_TYPE_P(id) == IS_STRING ? Z_STRVAL_P(id) : "");
    return clean[0] != '\0' && zend_string_equals_cstr(Z_STR_P(id), clean, strlen(clean));
}

ZEND_METHOD(Drucron_Backlog, take)
{
    HashTable *ids = NULL;
    zend_long size = 1;
    dc_php_run *run = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "h|l", &ids, &size) != SUCCESS ||
        (run = run_of(ZEND_THIS)) == NULL) {
        RETURN_THROWS();
    }
    const char **keys = ecalloc(zend_hash_num_elements(ids) + 1, sizeof *keys);
    size_t *chosen = ecalloc(zend_hash_num_elements(ids) + 1, sizeof *chosen);
    size_t count = 0;
    zval *id = NULL;
    ZEND_HASH_FOREACH_VAL(ids, id)
    {
        ZVAL_DEREF(id);
        keys[count] = is_key(id) ? Z_STRVAL_P(id) : NULL;
        count += keys[count] != NULL;
    }
    ZEND_HASH_FOREACH_END();
    array_init(return_value);
    if (count < zend_hash_num_elements(ids)) {
        zend_argument_value_error(1, "must have only strings of 1 to %d bytes of UTF-8", DC_KEY_SIZE - 1);
    } else {
        dc_worker *worker = &run->run.worker;
        count = dc_backlog_take(&worker->session, worker->job, keys, count, (size_t)DC_MAX(size, 0), chosen);
        for (size_t i = 0; i < count; i++) {
            add_next_index_string(return_value, keys[chosen[i]]);
        }
    }
    efree((void *)keys);
    efree(chosen);
    resume_ending(run);
}

ZEND_METHOD(Drucron_Backlog, fail)
{
    zend_string *id = NULL;
    zend_string *error = NULL;
    dc_php_run *run = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "SS!", &id, &error) != SUCCESS ||
        (run = run_of(ZEND_THIS)) == NULL) {
        RETURN_THROWS();
    }
    char text[DC_ERROR_SIZE];
    dc_format(text, sizeof text, "%s", error == NULL ? "" : ZSTR_VAL(error));
    if (!dc_backlog_fail(run->run.worker.job, ZSTR_VAL(id), error == NULL ? NULL : text)) {
        zend_argument_value_error(1, "must be an item that was taken last");
    }
}

ZEND_METHOD(Drucron_Backlog, waiting)
{
    ZEND_PARSE_PARAMETERS_NONE();
    dc_php_run *run = run_of(ZEND_THIS);
    if (run == NULL) {
        RETURN_THROWS();
    }
    dc_result records;
    dc_backlog_records(&run->run.worker.session, run->run.worker.job, NULL, &records);
    array_init(return_value);
    for (size_t row = 0; row < dc_result_rows(&records); row++) {
        long long wait = dc_backlog_wait(run->run.worker.job, &records, row);
        if (wait > 0) {
            add_assoc_long(return_value, dc_result_text(&records, row, DC_RECORD_KEY), (zend_long)wait);
        }
    }
    dc_result_free(&records);
    resume_ending(run);
}
