#ifndef DRUCRON_PHP_CONNECTION_H
#define DRUCRON_PHP_CONNECTION_H

#include "src/php/classes.h"

#include "src/db/mysql_db.h"

/* Throws and returns NULL for a Drucron\Connection that was not constructed. */
dc_db *dc_php_connection_db(zend_object *connection);

#endif
