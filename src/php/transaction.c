#include "src/php/transaction.h"

static dc_status ask(dc_transaction *transaction, const char *method, bool *answer, uint32_t count,
                     zval *arguments)
{
    dc_php_database *database = &((dc_php_transaction *)transaction)->database;
    zval result;
    zend_object *exception = NULL;
    dc_php_result ended =
        dc_php_call_method(database->guard, database->object, method, &result, count, arguments, &exception);
    if (answer != NULL) {
        *answer = Z_TYPE(result) == IS_TRUE;
    }
    return ended == DC_PHP_RETURNED ? DC_OK
           : ended == DC_PHP_THREW  ? dc_php_database_fail(database, exception)
                                    : DC_ENDING;
}

static bool says_yes(dc_transaction *transaction, const char *method)
{
    bool answer = false;
    (void)ask(transaction, method, &answer, 0, NULL);
    return answer;
}

static dc_status begin(dc_transaction *transaction)
{
    return ask(transaction, "begin", NULL, 0, NULL);
}

static bool is_open(dc_transaction *transaction)
{
    return says_yes(transaction, "isopen");
}

static bool must_commit(dc_transaction *transaction)
{
    return says_yes(transaction, "mustcommit");
}

static dc_status prepare(dc_transaction *transaction)
{
    return ask(transaction, "prepare", NULL, 0, NULL);
}

static dc_status commit(dc_transaction *transaction)
{
    return ask(transaction, "commit", NULL, 0, NULL);
}

static bool roll_back(dc_transaction *transaction)
{
    return says_yes(transaction, "rollback");
}

static void ended(dc_transaction *transaction, bool committed, bool early)
{
    zval arguments[2];
    ZVAL_BOOL(&arguments[0], committed);
    ZVAL_BOOL(&arguments[1], early);
    (void)ask(transaction, "ended", NULL, 2, arguments);
}

void dc_php_transaction_init(dc_php_transaction *self, zend_object *object, dc_php_guard *guard)
{
    (void)dc_php_database_init(&self->database, object, guard);
    self->transaction =
        (dc_transaction){self->database.db, begin, is_open, must_commit, prepare, commit, roll_back, ended};
}
