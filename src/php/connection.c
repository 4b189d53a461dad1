/* Drucron\Connection. The password lives only on the C heap, where no dump or trace finds it. */
#include "src/php/connection.h"

#include "src/php/values.h"

/* The longest that one statement may go unanswered, however short the time for retries. */
#define LEAST_TIMEOUT (10 * DC_SECOND)

typedef struct {
    dc_mysql_options options;
    dc_db *db;
    zend_object std;
} connection_object;

static zend_object_handlers handlers;

static connection_object *connection_of(zend_object *object)
{
    return (connection_object *)((char *)object - offsetof(connection_object, std));
}

static zend_object *create_connection(zend_class_entry *class)
{
    connection_object *self = zend_object_alloc(sizeof *self, class);
    zend_object_std_init(&self->std, class);
    self->std.handlers = &handlers;
    return &self->std;
}

static void free_connection(zend_object *object)
{
    connection_object *self = connection_of(object);
    dc_mysql_free(self->db);
    dc_mysql_options_free(&self->options);
    zend_object_std_dtor(object);
}

void dc_php_connection_startup(void)
{
    handlers = std_object_handlers;
    handlers.offset = offsetof(connection_object, std);
    handlers.free_obj = free_connection;
    handlers.clone_obj = NULL;
    dc_ce.connection->create_object = create_connection;
}

dc_db *dc_php_connection_db(zend_object *connection)
{
    connection_object *self = connection_of(connection);
    if (self->db == NULL) {
        zend_throw_error(NULL, "Drucron\\Connection has not been constructed");
    }
    return self->db;
}

/* Borrows the strings of an array argument. Throws and returns NULL if it has anything else. */
static const char **texts_of(uint32_t argument, HashTable *array, size_t *count)
{
    const char **texts = dc_alloc(zend_hash_num_elements(array), sizeof *texts);
    zval *value = NULL;
    *count = 0;
    ZEND_HASH_FOREACH_VAL(array, value)
    {
        ZVAL_DEREF(value);
        if (Z_TYPE_P(value) != IS_STRING || strlen(Z_STRVAL_P(value)) != Z_STRLEN_P(value)) {
            zend_argument_type_error(argument, "must contain only strings without null bytes");
            free((void *)texts);
            return NULL;
        }
        texts[(*count)++] = Z_STRVAL_P(value);
    }
    ZEND_HASH_FOREACH_END();
    return texts;
}

static void read_tls(dc_mysql_options *options, zend_object *tls)
{
    options->tls = true;
    options->tls_verify = dc_php_get_flag(tls, "verify");
    options->tls_ca = dc_copy_text(dc_php_get_text(tls, "ca"));
    options->tls_ca_path = dc_copy_text(dc_php_get_text(tls, "caPath"));
    options->tls_certificate = dc_copy_text(dc_php_get_text(tls, "certificate"));
    options->tls_key = dc_copy_text(dc_php_get_text(tls, "key"));
    options->tls_cipher = dc_copy_text(dc_php_get_text(tls, "cipher"));
}

ZEND_METHOD(Drucron_Connection, __construct)
{
    const char *database = NULL;
    const char *username = NULL;
    const char *password = "";
    const char *host = "127.0.0.1";
    const char *socket_path = NULL;
    const char *prefix = "";
    size_t length = 0;
    zend_long port = 3306;
    HashTable *init_commands = (HashTable *)&zend_empty_array;
    zval *tls = NULL;
    double retry_for = 30;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "pp|pplp!phO!d", &database, &length, &username, &length,
                              &password, &length, &host, &length, &port, &socket_path, &length, &prefix,
                              &length, &init_commands, &tls, dc_ce.tls, &retry_for) != SUCCESS ||
        !dc_php_check_seconds(10, retry_for) || (tls != NULL && !dc_php_check_constructed(Z_OBJ_P(tls)))) {
        RETURN_THROWS();
    }
    connection_object *self = connection_of(Z_OBJ_P(ZEND_THIS));
    if (self->db != NULL) {
        zend_throw_error(NULL, "Drucron\\Connection cannot be constructed twice");
        RETURN_THROWS();
    }
    if (port < 1 || port > 65535) {
        zend_argument_value_error(5, "must be from 1 to 65535");
        RETURN_THROWS();
    }
    size_t command_count = 0;
    const char **commands = texts_of(8, init_commands, &command_count);
    if (commands == NULL) {
        RETURN_THROWS();
    }

    self->options = (dc_mysql_options){.host = dc_copy_text(host),
                                       .socket = dc_copy_text(socket_path),
                                       .port = (unsigned)port,
                                       .database = dc_copy_text(database),
                                       .username = dc_copy_text(username),
                                       .password = dc_copy_text(password),
                                       .prefix = dc_copy_text(prefix),
                                       .init_commands = dc_alloc(command_count, sizeof(char *)),
                                       .init_command_count = command_count};
    for (size_t i = 0; i < command_count; i++) {
        self->options.init_commands[i] = dc_copy_text(commands[i]);
    }
    free((void *)commands);
    if (tls != NULL) {
        read_tls(&self->options, Z_OBJ_P(tls));
    }
    self->db =
        dc_mysql_new(&self->options, dc_php_time(retry_for), DC_MAX(dc_php_time(retry_for), LEAST_TIMEOUT));
}

/* Throws and returns false if the statement in the method's arguments does not run. */
static bool run_statement(zend_execute_data *execute_data, dc_result *result)
{
    const char *text = NULL;
    size_t length = 0;
    HashTable *values = (HashTable *)&zend_empty_array;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "p|h", &text, &length, &values) != SUCCESS) {
        return false;
    }
    dc_db *db = dc_php_connection_db(Z_OBJ_P(ZEND_THIS));
    dc_sql sql = {0};
    if (db == NULL || (sql.values = texts_of(2, values, &sql.value_count)) == NULL) {
        return false;
    }
    dc_sql_append(&sql, text, length);
    return !dc_php_throw_database_error(dc_db_run(db, &sql, result), db->error);
}

ZEND_METHOD(Drucron_Connection, select)
{
    dc_result result;
    if (!run_statement(execute_data, &result)) {
        RETURN_THROWS();
    }
    array_init(return_value);
    for (size_t row = 0; row < dc_result_rows(&result); row++) {
        zval cells;
        array_init(&cells);
        for (size_t column = 0; column < result.columns; column++) {
            dc_cell cell = dc_result_cell(&result, row, column);
            if (cell.bytes == NULL) {
                add_next_index_null(&cells);
            } else {
                add_next_index_stringl(&cells, cell.bytes, cell.size);
            }
        }
        add_next_index_zval(return_value, &cells);
    }
    dc_result_free(&result);
}

ZEND_METHOD(Drucron_Connection, execute)
{
    dc_result result;
    if (!run_statement(execute_data, &result)) {
        RETURN_THROWS();
    }
    RETVAL_LONG((zend_long)result.matched);
    dc_result_free(&result);
}
