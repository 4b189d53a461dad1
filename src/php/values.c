#include "src/php/values.h"

#include "src/run/job.h"

#include <math.h>

zval *dc_php_get(zend_object *object, const char *name)
{
    const zend_property_info *info = zend_hash_str_find_ptr(&object->ce->properties_info, name, strlen(name));
    zval *value = OBJ_PROP(object, info->offset);
    return Z_ISUNDEF_P(value) ? &EG(uninitialized_zval) : value;
}

zend_object *dc_php_get_object(zend_object *object, const char *name)
{
    zval *value = dc_php_get(object, name);
    return Z_TYPE_P(value) == IS_OBJECT ? Z_OBJ_P(value) : NULL;
}

const char *dc_php_get_text(zend_object *object, const char *name)
{
    zval *value = dc_php_get(object, name);
    return Z_TYPE_P(value) == IS_STRING ? Z_STRVAL_P(value) : NULL;
}

long long dc_php_get_number(zend_object *object, const char *name)
{
    return zval_get_long(dc_php_get(object, name));
}

dc_time dc_php_get_time(zend_object *object, const char *name)
{
    return dc_php_time(zval_get_double(dc_php_get(object, name)));
}

bool dc_php_get_flag(zend_object *object, const char *name)
{
    return Z_TYPE_P(dc_php_get(object, name)) == IS_TRUE;
}

void dc_php_set(zend_object *object, const char *name, zval *value)
{
    zend_update_property(object->ce, object, name, strlen(name), value);
    zval_ptr_dtor(value);
}

void dc_php_set_text(zend_object *object, const char *name, const char *text)
{
    zval value;
    ZVAL_NULL(&value);
    if (text != NULL) {
        ZVAL_STRING(&value, text);
    }
    dc_php_set(object, name, &value);
}

void dc_php_set_number(zend_object *object, const char *name, long long number)
{
    zval value;
    ZVAL_LONG(&value, (zend_long)number);
    dc_php_set(object, name, &value);
}

void dc_php_set_flag(zend_object *object, const char *name, bool flag)
{
    zval value;
    ZVAL_BOOL(&value, flag);
    dc_php_set(object, name, &value);
}

void dc_php_set_time(zend_object *object, const char *name, dc_time time)
{
    zval value;
    ZVAL_DOUBLE(&value, (double)time / DC_SECOND);
    dc_php_set(object, name, &value);
}

void dc_php_set_case(zend_object *object, const char *name, zend_class_entry *enumeration,
                     const char *case_name)
{
    zval value;
    ZVAL_OBJ_COPY(&value, zend_enum_get_case_cstr(enumeration, case_name));
    dc_php_set(object, name, &value);
}

dc_time dc_php_time(double seconds)
{
    const dc_time longest = DC_FOREVER / 8;
    double microseconds = seconds * DC_SECOND;
    return microseconds >= (double)longest ? longest
           : microseconds > 0              ? DC_MAX(llround(microseconds), 1)
                                           : 0;
}

bool dc_php_check_seconds(uint32_t argument, double seconds)
{
    if (seconds >= 0) {
        return true;
    }
    zend_argument_value_error(argument, "must be 0 or more seconds");
    return false;
}

bool dc_php_check_constructed(zend_object *object)
{
    if (Z_ISUNDEF(object->properties_table[object->ce->default_properties_count - 1])) {
        zend_throw_error(NULL, "%s has not been constructed", ZSTR_VAL(object->ce->name));
        return false;
    }
    return true;
}

bool dc_php_throw_database_error(dc_status status, const char *message)
{
    if (!dc_is_database_error(status)) {
        return false;
    }
    zend_throw_exception(dc_ce.database_exception, message,
                         status == DC_DUPLICATE  ? DC_CODE_DUPLICATE
                         : status == DC_NO_TABLE ? DC_CODE_MISSING_TABLE
                                                 : 0);
    return true;
}

char **dc_php_command(HashTable *words)
{
    char **command = NULL;
    zval *word = NULL;
    ZEND_HASH_FOREACH_VAL(words, word)
    {
        ZVAL_DEREF(word);
        if (Z_TYPE_P(word) != IS_STRING || strlen(Z_STRVAL_P(word)) != Z_STRLEN_P(word)) {
            zend_type_error("A command must contain only strings without null bytes");
            dc_free_texts(command);
            return NULL;
        }
        command = dc_add_text(command, Z_STRVAL_P(word));
    }
    ZEND_HASH_FOREACH_END();
    return command;
}

/* Numbers that are not listed may be anything from 0 up. */
static const struct {
    const char *name;
    double least;
    double most;
} ranges[] = {
    {"lease", 1, 1e9},          {"concurrency", 1, 1000},
    {"workers", 1, 1000},       {"lockTimeout", 1, INFINITY},
    {"deadAfter", 1, 3600},     {"slowAfter", 0.05, INFINITY},
    {"maxDeaths", 1, INFINITY}, {"requeueTries", 1, INFINITY},
};

static bool check_number(uint32_t argument, const char *name, double number)
{
    double least = 0;
    double most = INFINITY;
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        if (strcmp(ranges[i].name, name) == 0) {
            least = ranges[i].least;
            most = ranges[i].most;
        }
    }
    if (number >= least && number <= most) {
        return true;
    }
    zend_argument_value_error(argument, number > most ? "must be at most %.10G" : "must be at least %.10G",
                              number > most ? most : least);
    return false;
}

static bool check_job_name(uint32_t argument, const zend_class_entry *class, const zend_string *name)
{
    size_t longest = class == dc_ce.hook ? DC_JOB_SIZE - 1 : 255;
    char clean[DC_JOB_SIZE];
    dc_format(clean, longest + 1, "%s", ZSTR_VAL(name));
    if (clean[0] == '\0' || !zend_string_equals_cstr(name, clean, strlen(clean))) {
        zend_argument_value_error(argument, "must be 1 to %zu bytes of UTF-8, without null bytes", longest);
        return false;
    }
    if (class == dc_ce.hook && dc_is_queue_id(clean)) {
        zend_argument_value_error(argument, "must not start with \"%s\"",
                                  dc_is_backlog_id(clean) ? DC_BACKLOG_PREFIX : DC_QUEUE_PREFIX);
        return false;
    }
    return true;
}

static bool check_waits(uint32_t argument, HashTable *waits)
{
    bool valid = zend_hash_num_elements(waits) <= DC_MOST_WAITS;
    zval *wait = NULL;
    ZEND_HASH_FOREACH_VAL(waits, wait)
    {
        valid &= Z_TYPE_P(wait) == IS_LONG && Z_LVAL_P(wait) >= 1 && Z_LVAL_P(wait) <= 1000000000;
    }
    ZEND_HASH_FOREACH_END();
    if (!valid) {
        zend_argument_value_error(argument, "must be at most %d integers from 1 to 1000000000",
                                  DC_MOST_WAITS);
    }
    return valid;
}

static bool check_value(uint32_t argument, const zend_class_entry *class, const char *name, zval *value)
{
    if (class == dc_ce.item) {
        return true;
    }
    if (Z_TYPE_P(value) == IS_LONG || Z_TYPE_P(value) == IS_DOUBLE) {
        return check_number(argument, name, zval_get_double(value));
    }
    if (strcmp(name, "backoff") == 0) {
        return check_waits(argument, Z_ARRVAL_P(value));
    }
    bool names_job = Z_TYPE_P(value) == IS_STRING &&
                     (class == dc_ce.hook || class == dc_ce.queue || class == dc_ce.backlog);
    return !names_job || check_job_name(argument, class, Z_STR_P(value));
}

/* The constructor of every value class: each argument becomes the property of its name, as with
 * promotion in PHP, so that types and defaults stand in the stub file alone. */
ZEND_METHOD(Drucron_Settings, __construct)
{
    zend_object *object = Z_OBJ_P(ZEND_THIS);
    const zend_internal_function *constructor = &EX(func)->internal_function;
    uint32_t given = ZEND_NUM_ARGS();
    if (given < constructor->required_num_args || given > constructor->num_args) {
        zend_wrong_parameters_count_error(constructor->required_num_args, constructor->num_args);
        RETURN_THROWS();
    }
    for (uint32_t i = 0; i < constructor->num_args && EG(exception) == NULL; i++) {
        const char *name = constructor->arg_info[i].name;
        zend_property_info *property =
            zend_hash_str_find_ptr(&object->ce->properties_info, name, strlen(name));
        zval value;
        if (i < given) {
            ZVAL_COPY(&value, ZEND_CALL_ARG(execute_data, i + 1));
        } else if (zend_get_default_from_internal_arg_info(&value, &constructor->arg_info[i]) != SUCCESS) {
            RETURN_THROWS();
        }
        if (zend_verify_property_type(property, &value, ZEND_ARG_USES_STRICT_TYPES()) &&
            check_value(i + 1, object->ce, name, &value)) {
            dc_php_set(object, name, &value);
        } else {
            zval_ptr_dtor(&value);
        }
    }
}

/* The private constructor of the classes that only the extension makes. */
ZEND_METHOD(Drucron_LockHolder, __construct)
{
    ZEND_PARSE_PARAMETERS_NONE();
}
