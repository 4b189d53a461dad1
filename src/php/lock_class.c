/* Drucron\Lock. */
#include "src/php/database.h"
#include "src/php/values.h"

#include "src/liveness/lock.h"
#include "src/os/os.h"

typedef struct {
    zval database;
    long long acquired_by; /* the pid that has locks to release, or 0 */
    zend_object std;
} lock_object;

/* One method call. */
typedef struct {
    dc_php_guard guard;
    dc_php_database database;
    const char *id;
    const char *name;
    dc_time span;
} lock_call;

static zend_object_handlers handlers;

static lock_object *lock_of(zend_object *object)
{
    return (lock_object *)((char *)object - offsetof(lock_object, std));
}

static zend_object *create_lock(zend_class_entry *class)
{
    lock_object *self = zend_object_alloc(sizeof *self, class);
    zend_object_std_init(&self->std, class);
    object_properties_init(&self->std, class);
    self->std.handlers = &handlers;
    return &self->std;
}

static bool prepare(lock_call *call, zend_object *object)
{
    dc_php_guard_init(&call->guard);
    call->id = dc_php_get_text(object, "id");
    return dc_php_check_constructed(object) &&
           dc_php_database_init(&call->database, Z_OBJ(lock_of(object)->database), &call->guard);
}

static void destroy_lock(zend_object *object)
{
    lock_call call;
    if (lock_of(object)->acquired_by != dc_pid() || !prepare(&call, object)) {
        return;
    }
    /* The object may be going because an exception is unwinding the stack. */
    zend_object *unwinding = EG(exception);
    const zend_op *thrown_at = EG(opline_before_exception);
    EG(exception) = NULL;
    /* If this fails, the locks expire. */
    (void)dc_lock_release_all(call.database.db, call.id);
    if (!dc_php_resume(&call.guard)) {
        EG(exception) = unwinding;
        EG(opline_before_exception) = thrown_at;
    }
}

static void free_lock(zend_object *object)
{
    zval_ptr_dtor(&lock_of(object)->database);
    zend_object_std_dtor(object);
}

static HashTable *lock_references(zend_object *object, zval **table, int *count)
{
    *table = &lock_of(object)->database;
    *count = 1;
    return NULL;
}

void dc_php_lock_startup(void)
{
    handlers = std_object_handlers;
    handlers.offset = offsetof(lock_object, std);
    handlers.dtor_obj = destroy_lock;
    handlers.free_obj = free_lock;
    handlers.get_gc = lock_references;
    handlers.clone_obj = NULL;
    dc_ce.lock->create_object = create_lock;
}

ZEND_METHOD(Drucron_Lock, __construct)
{
    zval *database = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "O", &database, dc_ce.database) != SUCCESS) {
        RETURN_THROWS();
    }
    char id[DC_ID_SIZE];
    dc_new_id(id);
    dc_php_set_text(Z_OBJ_P(ZEND_THIS), "id", id);
    if (EG(exception) == NULL) {
        ZVAL_COPY(&lock_of(Z_OBJ_P(ZEND_THIS))->database, database);
    }
}

/* Reads a name and, if the format has it, a span of time. Throws and returns false on bad ones. */
static bool begin(lock_call *call, zend_execute_data *execute_data, const char *format)
{
    size_t length = 0;
    double seconds = 30;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), format, &call->name, &length, &seconds) != SUCCESS ||
        !dc_php_check_seconds(2, seconds)) {
        return false;
    }
    if (length < 1 || length > 255 || !dc_is_ascii(call->name)) {
        zend_argument_value_error(1, "must be 1 to 255 ASCII characters");
        return false;
    }
    call->span = dc_php_time(seconds);
    return prepare(call, Z_OBJ_P(ZEND_THIS));
}

/* Whether the operation succeeded. Throws if it neither did nor was refused. */
static bool end(lock_call *call, dc_status status)
{
    return !dc_php_resume(&call->guard) && !dc_php_throw_database_error(status, call->database.db->error) &&
           status == DC_OK;
}

ZEND_METHOD(Drucron_Lock, acquire)
{
    lock_call call;
    if (begin(&call, execute_data, "p|d")) {
        RETVAL_BOOL(end(&call, dc_lock_acquire(call.database.db, call.name, call.id, call.span)));
    }
    if (Z_TYPE_P(return_value) == IS_TRUE) {
        lock_of(Z_OBJ_P(ZEND_THIS))->acquired_by = dc_pid();
    }
}

ZEND_METHOD(Drucron_Lock, extend)
{
    lock_call call;
    if (begin(&call, execute_data, "p|d")) {
        RETURN_BOOL(end(&call, dc_lock_extend(call.database.db, call.name, call.id, call.span)));
    }
}

ZEND_METHOD(Drucron_Lock, release)
{
    lock_call call;
    if (begin(&call, execute_data, "p")) {
        (void)end(&call, dc_lock_release(call.database.db, call.name, call.id));
    }
}

ZEND_METHOD(Drucron_Lock, wait)
{
    lock_call call;
    if (begin(&call, execute_data, "p|d")) {
        RETURN_BOOL(end(&call, dc_lock_wait(call.database.db, call.name, call.span)));
    }
}

ZEND_METHOD(Drucron_Lock, holder)
{
    lock_call call;
    dc_lock_holder holder;
    if (begin(&call, execute_data, "p") &&
        end(&call, dc_lock_inspect(call.database.db, call.name, &holder)) && holder.held) {
        object_init_ex(return_value, dc_ce.lock_holder);
        dc_php_set_text(Z_OBJ_P(return_value), "id", holder.value);
        dc_php_set_time(Z_OBJ_P(return_value), "expires", holder.expires);
    }
}
