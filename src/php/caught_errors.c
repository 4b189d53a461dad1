/* Notices a database error that a worker catches.
 *
 * A worker that has lost its connection may return with its work undone: Drupal's lock then just says that it
 * is taken. Core keeps such an item, since its delete fails too. Ours would succeed, on the other connection.
 */
#include "src/php/php_run.h"

static void (*previous_hook)(zend_object *exception);

static void on_throw(zend_object *exception)
{
    if (previous_hook != NULL) {
        previous_hook(exception);
    }
    dc_php_run *run = DRUCRON_G(run);
    if (exception != NULL && run != NULL && run->watches_errors && run->caught == NULL &&
        (zend_string_equals_literal(exception->ce->name, "PDOException") ||
         zend_string_equals_literal(exception->ce->name, "mysqli_sql_exception"))) {
        GC_ADDREF(exception);
        run->caught = exception;
    }
}

static bool is_conflict(dc_php_run *run, zend_object *error)
{
    zval argument;
    ZVAL_OBJ_COPY(&argument, error);
    return dc_php_tell_host(run, "isconflict", 1, &argument, false);
}

dc_php_result dc_php_end_error_watch(dc_php_run *run, dc_php_result ended)
{
    zend_object *caught = run->caught;
    run->caught = NULL;
    run->watches_errors = false;
    /* Workers wrap the error, or throw one of their own in its place. */
    run->met_conflict = caught != NULL && ended == DC_PHP_THREW &&
                        (is_conflict(run, run->exception) || is_conflict(run, caught));
    if (caught != NULL && ended == DC_PHP_RETURNED &&
        dc_php_tell_host(run, "haslostconnection", 0, NULL, true)) {
        run->exception = caught;
        return DC_PHP_THREW;
    }
    dc_php_release(&run->guard, caught);
    return ended;
}

void dc_php_caught_errors_startup(void)
{
    previous_hook = zend_throw_exception_hook;
    zend_throw_exception_hook = on_throw;
}

void dc_php_caught_errors_shutdown(void)
{
    zend_throw_exception_hook = previous_hook;
}
