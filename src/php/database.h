/* A Drucron\Database as a dc_db. */
#ifndef DRUCRON_PHP_DATABASE_H
#define DRUCRON_PHP_DATABASE_H

#include "guard.h"

#include "../mysql_db.h"

typedef struct {
    dc_db adapter;
    zend_object *object; /* borrowed */
    dc_php_guard *guard;

    dc_db *db;                       /* a Connection's own, or the adapter */
    const dc_mysql_options *options; /* NULL unless it is a Connection */
} dc_php_database;

/* Throws and returns false for a Connection that was not constructed. */
bool dc_php_database_init(dc_php_database *self, zend_object *object, dc_php_guard *guard);
/* Throws DatabaseException and returns true if the status is a database's. */
bool dc_php_throw_database_error(dc_status status, const char *message);

/* From connection.c. */
dc_db *dc_php_connection_db(zend_object *connection, const dc_mysql_options **options);

#endif
