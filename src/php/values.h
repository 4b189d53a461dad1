/* Reading and writing the readonly properties of our value classes. */
#ifndef DRUCRON_PHP_VALUES_H
#define DRUCRON_PHP_VALUES_H

#include "src/php/classes.h"

/* Borrowed. Null where the constructor never ran. */
zval *dc_php_get(zend_object *object, const char *name);
/* These two give NULL for null. */
zend_object *dc_php_get_object(zend_object *object, const char *name);
const char *dc_php_get_text(zend_object *object, const char *name);
long long dc_php_get_number(zend_object *object, const char *name);
dc_time dc_php_get_time(zend_object *object, const char *name);
bool dc_php_get_flag(zend_object *object, const char *name);

/* Takes over the value. */
void dc_php_set(zend_object *object, const char *name, zval *value);
void dc_php_set_text(zend_object *object, const char *name, const char *text);
void dc_php_set_number(zend_object *object, const char *name, long long number);
void dc_php_set_flag(zend_object *object, const char *name, bool flag);
void dc_php_set_time(zend_object *object, const char *name, dc_time time);
void dc_php_set_case(zend_object *object, const char *name, zend_class_entry *enumeration,
                     const char *case_name);

/* Clamps to what can be added to a clock reading. */
dc_time dc_php_time(double seconds);
/* Throws unless the argument is a span of time. */
bool dc_php_check_seconds(uint32_t argument, double seconds);
/* Throws unless the constructor ran to its end. */
bool dc_php_check_constructed(zend_object *object);
/* Throws DatabaseException and returns true if the status is a database's. */
bool dc_php_throw_database_error(dc_status status, const char *message);
/* Copies a command line; NULL for an empty one. Throws and returns NULL if it has anything but strings. */
char **dc_php_command(HashTable *words);

/* DatabaseException's constants. */
enum { DC_CODE_DUPLICATE = 1, DC_CODE_MISSING_TABLE = 2, DC_CODE_CONFLICT = 3 };

#endif
