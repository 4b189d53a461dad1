/* A Drucron\Database as a dc_db. */
#ifndef DRUCRON_PHP_DATABASE_H
#define DRUCRON_PHP_DATABASE_H

#include "src/php/guard.h"

#include "src/db/mysql_db.h"

typedef struct {
    dc_db adapter;
    zend_object *object; /* borrowed; NULL for a database that has no rows and keeps none */
    dc_php_guard *guard;

    dc_db *db; /* a Connection's own, or the adapter */
} dc_php_database;

/* Throws and returns false for a Connection that was not constructed. */
bool dc_php_database_init(dc_php_database *self, zend_object *object, dc_php_guard *guard);
/* Takes over what one of the object's methods has thrown, and gives the status that it stands for. */
dc_status dc_php_database_fail(dc_php_database *self, zend_object *exception);

#endif
