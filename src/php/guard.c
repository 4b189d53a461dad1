#include "src/php/guard.h"

#include "src/os/os.h"
#include "src/php/delayed_oom.h"

#include <ext/standard/php_string.h>
#include <stdatomic.h>
#include <zend_ini.h>

/* Enough for the clean-up to load and run the code that logs. */
#define CLEAN_UP_MEMORY ((size_t)32 << 20)

void dc_php_guard_init(dc_php_guard *guard)
{
    *guard = (dc_php_guard){.pid = dc_pid()};
}

/* Takes the engine's exception without disturbing the frame that called us, which is internal. */
static zend_object *take_exception(void)
{
    zend_object *exception = EG(exception);
    if (exception != NULL) {
        GC_ADDREF(exception);
        zend_clear_exception();
    }
    return exception;
}

static void make_room_for_clean_up(dc_php_guard *guard)
{
    /* A delayed error refuses every call until the request shuts down, so it is held back with the exit. */
    guard->out_of_memory_state = dc_exchange_delayed_oom(DC_OOM_NONE);
    size_t needed = zend_memory_usage(true) + CLEAN_UP_MEMORY;
    if (PG(memory_limit) < 0 || (size_t)PG(memory_limit) >= needed) {
        return;
    }
    /* Through the ini entry, so that the next request has the old limit again. */
    char limit[32];
    dc_format(limit, sizeof limit, "%zu", needed);
    zend_ini_entry *entry = zend_hash_str_find_ptr(EG(ini_directives), ZEND_STRL("memory_limit"));
    zend_set_memory_limit(needed);
    zend_alter_ini_entry_chars_ex(entry->name, limit, strlen(limit), ZEND_INI_USER, ZEND_INI_STAGE_RUNTIME,
                                  true);
}

static void note_ending(dc_php_guard *guard, bool bailed_out, zend_object *exit)
{
    guard->bailed_out |= bailed_out;
    if (guard->exit == NULL) {
        guard->exit = exit;
    } else if (exit != NULL) {
        OBJ_RELEASE(exit);
    }
    if (guard->ended) {
        return;
    }
    guard->ended = true;
    guard->fatal = bailed_out || CG(unclean_shutdown);
    guard->blameless = exit != NULL && zend_is_graceful_exit(exit);
    if (!guard->fatal) {
        dc_format(guard->cause, sizeof guard->cause, "exit() was called, with status %d", EG(exit_status));
    } else if (PG(last_error_message) != NULL && (PG(last_error_type) & E_FATAL_ERRORS) != 0) {
        dc_format(guard->cause, sizeof guard->cause, "Fatal error: %.700s in %s on line %d",
                  ZSTR_VAL(PG(last_error_message)), ZSTR_VAL(PG(last_error_file)),
                  (int)PG(last_error_lineno));
    } else {
        dc_format(guard->cause, sizeof guard->cause, "PHP aborted the request");
    }
    if (guard->fatal) {
        make_room_for_clean_up(guard);
    }
}

/* The run is the parent's, with its connections, thread and locks, so the child leaves as by exit(). */
static ZEND_NORETURN void end_forked_child(const zend_object *exception)
{
    if (exception != NULL && !zend_is_unwind_exit(exception)) {
        EG(exit_status) = 255;
    }
    zend_bailout();
}

void dc_php_interrupt(dc_php_guard *guard, zend_object *error)
{
    if (guard->interruption == NULL) {
        /* What the engine ends a Fiber with. It is no Throwable. */
        guard->interruption = zend_create_graceful_exit();
        guard->interruption_error = error;
    } else {
        OBJ_RELEASE(error);
    }
    GC_ADDREF(guard->interruption);
    zend_throw_exception_internal(guard->interruption);
}

static bool is_exit(const zend_object *exception)
{
    return exception != NULL && (zend_is_unwind_exit(exception) || zend_is_graceful_exit(exception));
}

/* What an interrupted call counts as having thrown, whatever its finally blocks made of the interruption. */
static zend_object *end_interruption(dc_php_guard *guard, zend_object *caught, bool bailed_out)
{
    zend_object *error = guard->interruption_error;
    bool ends = bailed_out || (is_exit(caught) && caught != guard->interruption);
    OBJ_RELEASE(guard->interruption);
    guard->interruption = guard->interruption_error = NULL;
    dc_php_release(guard, ends ? error : caught);
    return ends ? caught : error;
}

dc_php_result dc_php_guarded(dc_php_guard *guard, void (*body)(void *), void *argument,
                             zend_object **exception)
{
    if (guard->closed) {
        return DC_PHP_ENDED;
    }
    zend_execute_data *const frame = EG(current_execute_data);
    volatile bool bailed_out = false;
    if (guard->depth++ == 0) {
        atomic_store_explicit(&guard->entered_at, dc_monotonic(), memory_order_relaxed);
    }
    zend_try
    {
        body(argument);
        dc_raise_delayed_oom();
    }
    zend_catch
    {
        bailed_out = true;
        EG(current_execute_data) = frame;
    }
    zend_end_try();

    zend_object *caught = take_exception();
    if (dc_pid() != guard->pid) {
        end_forked_child(caught);
    }
    if (--guard->depth == 0) {
        atomic_store_explicit(&guard->entered_at, 0, memory_order_relaxed);
    }
    if (guard->depth == 0 && guard->interruption != NULL) {
        caught = end_interruption(guard, caught, bailed_out);
    }
    if (bailed_out || is_exit(caught)) {
        note_ending(guard, bailed_out, is_exit(caught) ? caught : NULL);
        return DC_PHP_ENDED;
    }
    if (caught == NULL) {
        return DC_PHP_RETURNED;
    }
    *exception = caught;
    return DC_PHP_THREW;
}

typedef struct {
    zend_object *object;
    const char *name;
    zval *result;
    uint32_t count;
    zval *arguments;
} method_call;

static void call_method(void *argument)
{
    const method_call *call = argument;
    zend_function *method =
        zend_hash_str_find_ptr(&call->object->ce->function_table, call->name, strlen(call->name));
    if (method != NULL && (method->common.fn_flags & ZEND_ACC_STATIC) == 0) {
        zend_call_known_instance_method(method, call->object, call->result, call->count, call->arguments);
    }
    for (uint32_t i = 0; i < call->count; i++) {
        zval_ptr_dtor(&call->arguments[i]);
    }
}

dc_php_result dc_php_call_method(dc_php_guard *guard, zend_object *object, const char *lowercase_name,
                                 zval *result, uint32_t count, zval *arguments, zend_object **exception)
{
    if (result != NULL) {
        ZVAL_NULL(result);
    }
    method_call call = {object, lowercase_name, result, count, arguments};
    dc_php_result ended = dc_php_guarded(guard, call_method, &call, exception);
    if (result != NULL && Z_ISREF_P(result)) {
        zend_unwrap_reference(result);
    }
    if (result != NULL && ended != DC_PHP_RETURNED) {
        ZVAL_NULL(result);
    }
    return ended;
}

static void release(void *object)
{
    OBJ_RELEASE((zend_object *)object);
}

void dc_php_release(dc_php_guard *guard, zend_object *object)
{
    /* What a destructor throws here has nobody to go to, and is released in its turn. */
    while (object != NULL) {
        zend_object *exception = NULL;
        (void)dc_php_guarded(guard, release, object, &exception);
        object = exception;
    }
}

void dc_php_throw_later(dc_php_guard *guard, zend_object *exception)
{
    if (guard->thrown == NULL) {
        guard->thrown = exception;
    } else {
        dc_php_release(guard, exception);
    }
}

bool dc_php_hold_exception(dc_php_guard *guard)
{
    zend_object *exception = take_exception();
    if (exception != NULL) {
        dc_php_throw_later(guard, exception);
    }
    return exception != NULL;
}

void dc_php_describe(zend_object *exception, char *text, size_t size)
{
    zval holder;
    zval *message = zend_read_property_ex(zend_get_exception_base(exception), exception,
                                          ZSTR_KNOWN(ZEND_STR_MESSAGE), true, &holder);
    ZVAL_DEREF(message);
    const char *bytes = Z_TYPE_P(message) == IS_STRING ? Z_STRVAL_P(message) : "";
    size_t length = Z_TYPE_P(message) == IS_STRING ? DC_MIN(Z_STRLEN_P(message), size) : 0;
    zend_string *whole = php_str_to_str(bytes, length, "\0", 1, ZEND_STRL("\\x00"));
    dc_format(text, size, "%s: %s", ZSTR_VAL(exception->ce->name), ZSTR_VAL(whole));
    zend_string_release(whole);
    if (strlen(text) == size - 1) {
        /* Back to the start of a character, to show that there was more. */
        size_t end = size - sizeof "...";
        while (((unsigned char)text[end] & 0xC0) == 0x80) {
            end--;
        }
        memcpy(text + end, "...", sizeof "...");
    }
}

bool dc_php_resume(dc_php_guard *guard)
{
    zend_object *exception = guard->exit != NULL ? guard->exit : guard->thrown;
    if (guard->out_of_memory_state != DC_OOM_NONE) {
        dc_exchange_delayed_oom(guard->out_of_memory_state);
    }
    if (guard->bailed_out) {
        zend_bailout();
    }
    if (guard->exit != NULL && guard->thrown != NULL) {
        OBJ_RELEASE(guard->thrown);
    }
    guard->exit = guard->thrown = NULL;
    if (exception != NULL) {
        zend_throw_exception_internal(exception);
    }
    return exception != NULL;
}
