/* A Drucron\Transaction as a dc_transaction. */
#ifndef DRUCRON_PHP_TRANSACTION_H
#define DRUCRON_PHP_TRANSACTION_H

#include "src/php/database.h"

#include "src/run/transaction.h"

typedef struct {
    dc_transaction transaction;
    dc_php_database database;
} dc_php_transaction;

/* The object is borrowed. */
void dc_php_transaction_init(dc_php_transaction *self, zend_object *object, dc_php_guard *guard);

#endif
