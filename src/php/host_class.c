/* Drucron\Host's own methods: an application with no opinions. */
#include "src/php/classes.h"

#include "src/os/os.h"

ZEND_METHOD(Drucron_Host, now)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_LONG((zend_long)(dc_wall_clock() / DC_SECOND));
}

ZEND_METHOD(Drucron_Host, inTransaction)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_FALSE;
}

ZEND_METHOD(Drucron_Host, interrupting)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_TRUE;
}

ZEND_METHOD(Drucron_Host, starting)
{
    zend_string *job = NULL;
    RETURN_BOOL(zend_parse_parameters(ZEND_NUM_ARGS(), "S", &job) == SUCCESS);
}

ZEND_METHOD(Drucron_Host, isPaused)
{
    zend_string *job = NULL;
    (void)zend_parse_parameters(ZEND_NUM_ARGS(), "S", &job);
    RETURN_FALSE;
}

ZEND_METHOD(Drucron_Host, failed)
{
    zend_string *job = NULL;
    zval *error = NULL;
    (void)zend_parse_parameters(ZEND_NUM_ARGS(), "SO", &job, &error, zend_ce_throwable);
    RETURN_FALSE;
}

ZEND_METHOD(Drucron_Host, isConflict)
{
    zval *error = NULL;
    (void)zend_parse_parameters(ZEND_NUM_ARGS(), "O", &error, zend_ce_throwable);
    RETURN_FALSE;
}

ZEND_METHOD(Drucron_Host, suspended)
{
    zend_string *job = NULL;
    (void)zend_parse_parameters(ZEND_NUM_ARGS(), "S", &job);
}

ZEND_METHOD(Drucron_Host, messages)
{
    zend_string *job = NULL;
    (void)zend_parse_parameters(ZEND_NUM_ARGS(), "S", &job);
}

ZEND_METHOD(Drucron_Host, progress)
{
    zval *report = NULL;
    RETURN_BOOL(zend_parse_parameters(ZEND_NUM_ARGS(), "O", &report, dc_ce.queue_report) == SUCCESS);
}

ZEND_METHOD(Drucron_Host, finished)
{
    zval *report = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "o", &report) == SUCCESS &&
        Z_OBJCE_P(report) != dc_ce.hook_report && Z_OBJCE_P(report) != dc_ce.queue_report) {
        zend_argument_type_error(1, "must be of type Drucron\\HookReport|Drucron\\QueueReport");
    }
}

ZEND_METHOD(Drucron_Host, died)
{
    zend_string *text = NULL;
    (void)zend_parse_parameters(ZEND_NUM_ARGS(), "SS!S", &text, &text, &text);
}

ZEND_METHOD(Drucron_Host, rescued)
{
    zval *death = NULL;
    (void)zend_parse_parameters(ZEND_NUM_ARGS(), "O", &death, dc_ce.death);
}

ZEND_METHOD(Drucron_Host, setAside)
{
    zend_string *text = NULL;
    (void)zend_parse_parameters(ZEND_NUM_ARGS(), "SSS", &text, &text, &text);
}

ZEND_METHOD(Drucron_Host, giveBack)
{
    zend_string *text = NULL;
    zend_long until = 0;
    RETURN_BOOL(zend_parse_parameters(ZEND_NUM_ARGS(), "SSSll", &text, &text, &text, &until, &until) ==
                SUCCESS);
}

ZEND_METHOD(Drucron_Host, rollBack)
{
    ZEND_PARSE_PARAMETERS_NONE();
}

ZEND_METHOD(Drucron_Host, lockId)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_EMPTY_STRING();
}

ZEND_METHOD(Drucron_Host, freeLocks)
{
    zend_string *id = NULL;
    (void)zend_parse_parameters(ZEND_NUM_ARGS(), "S", &id);
    RETURN_LONG(0);
}

ZEND_METHOD(Drucron_Host, isConnected)
{
    zend_string *id = NULL;
    (void)zend_parse_parameters(ZEND_NUM_ARGS(), "S", &id);
    RETURN_FALSE;
}

ZEND_METHOD(Drucron_Host, connectionLimit)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_LONG(0);
}
