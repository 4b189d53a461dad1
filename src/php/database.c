#include "src/php/database.h"

#include "src/php/connection.h"
#include "src/php/values.h"

static void add_cell(dc_result *result, zval *value)
{
    ZVAL_DEREF(value);
    if (Z_TYPE_P(value) == IS_STRING) {
        dc_result_add(result, Z_STRVAL_P(value), Z_STRLEN_P(value));
    } else if (Z_TYPE_P(value) == IS_LONG || Z_TYPE_P(value) == IS_DOUBLE) {
        char number[32];
        dc_format(number, sizeof number, "%.0f", zval_get_double(value));
        dc_result_add(result, number, strlen(number));
    } else {
        dc_result_add(result, NULL, 0);
    }
}

static void add_rows(dc_result *result, HashTable *rows)
{
    zval *row = NULL;
    ZEND_HASH_FOREACH_VAL(rows, row)
    {
        ZVAL_DEREF(row);
        if (Z_TYPE_P(row) == IS_ARRAY) {
            zval *value = NULL;
            result->columns = zend_hash_num_elements(Z_ARRVAL_P(row));
            ZEND_HASH_FOREACH_VAL(Z_ARRVAL_P(row), value)
            {
                add_cell(result, value);
            }
            ZEND_HASH_FOREACH_END();
        }
    }
    ZEND_HASH_FOREACH_END();
}

dc_status dc_php_database_fail(dc_php_database *self, zend_object *exception)
{
    dc_php_describe(exception, self->adapter.error, sizeof self->adapter.error);
    zend_long code = 0;
    if (exception->ce == dc_ce.database_exception) {
        zval holder;
        code =
            zval_get_long(zend_read_property(zend_ce_exception, exception, ZEND_STRL("code"), true, &holder));
        /* It will be thrown as this class again. */
        const char *message = strchr(self->adapter.error, ' ') + 1;
        memmove(self->adapter.error, message, strlen(message) + 1);
    }
    dc_php_release(self->guard, exception);
    return code == DC_CODE_DUPLICATE       ? DC_DUPLICATE
           : code == DC_CODE_MISSING_TABLE ? DC_NO_TABLE
           : code == DC_CODE_CONFLICT      ? DC_BUSY
                                           : DC_DB_ERROR;
}

static dc_status run(dc_db *db, const dc_sql *sql, dc_result *result)
{
    dc_php_database *self = (dc_php_database *)db;
    if (self->guard->closed || self->object == NULL) {
        return self->guard->closed ? DC_ENDING : DC_OK;
    }
    zval arguments[2];
    ZVAL_STRINGL(&arguments[0], dc_sql_text(sql), sql->length);
    array_init(&arguments[1]);
    for (size_t i = 0; i < sql->value_count; i++) {
        add_next_index_string(&arguments[1], sql->values[i]);
    }

    zval answer;
    zend_object *exception = NULL;
    const char *method = strncmp(dc_sql_text(sql), "SELECT", 6) == 0 ? "select" : "execute";
    dc_php_result ended =
        dc_php_call_method(self->guard, self->object, method, &answer, 2, arguments, &exception);
    if (ended != DC_PHP_RETURNED) {
        return ended == DC_PHP_THREW ? dc_php_database_fail(self, exception) : DC_ENDING;
    }
    if (Z_TYPE(answer) == IS_ARRAY) {
        add_rows(result, Z_ARRVAL(answer));
    } else {
        result->matched = zval_get_long(&answer);
    }
    zval_ptr_dtor(&answer);
    return DC_OK;
}

bool dc_php_database_init(dc_php_database *self, zend_object *object, dc_php_guard *guard)
{
    *self = (dc_php_database){.adapter.run = run, .object = object, .guard = guard, .db = &self->adapter};
    if (object != NULL && object->ce == dc_ce.connection) {
        self->db = dc_php_connection_db(object);
    }
    return self->db != NULL;
}
