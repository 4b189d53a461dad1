/* The module entry: lifecycle and class registration. */
#include "src/php/php_run.h"

#include "src/process/launch.h"

#include <ext/spl/spl_exceptions.h>
#include <ext/standard/info.h>
#include <mysql.h>
#include <zend_attributes.h>

#include "drucron_arginfo.h"

static PHP_GINIT_FUNCTION(drucron)
{
#if defined(ZTS) && defined(COMPILE_DL_DRUCRON)
    ZEND_TSRMLS_CACHE_UPDATE();
#endif
    *drucron_globals = (zend_drucron_globals){0};
}

static PHP_MINIT_FUNCTION(drucron)
{
    dc_ce.database_exception = register_class_Drucron_DatabaseException(spl_ce_RuntimeException);
    dc_ce.time_limit_exceeded = register_class_Drucron_TimeLimitExceeded(zend_ce_error);
    dc_ce.database = register_class_Drucron_Database();
    register_class_Drucron_Transaction(dc_ce.database);
    dc_ce.tls = register_class_Drucron_Tls();
    dc_ce.connection = register_class_Drucron_Connection(dc_ce.database);
    dc_ce.lock_holder = register_class_Drucron_LockHolder();
    dc_ce.lock = register_class_Drucron_Lock();
    dc_ce.item = register_class_Drucron_Item();
    dc_ce.hook = register_class_Drucron_Hook();
    dc_ce.queue = register_class_Drucron_Queue();
    dc_ce.backlog = register_class_Drucron_Backlog();
    dc_ce.batch_result = register_class_Drucron_BatchResult();
    dc_ce.settings = register_class_Drucron_Settings();
    dc_ce.lock_mode = register_class_Drucron_LockMode();
    dc_ce.run_status = register_class_Drucron_RunStatus();
    dc_ce.outcome = register_class_Drucron_Outcome();
    dc_ce.stop_reason = register_class_Drucron_StopReason();
    dc_ce.store = register_class_Drucron_Store();
    dc_ce.hook_report = register_class_Drucron_HookReport();
    dc_ce.queue_report = register_class_Drucron_QueueReport();
    dc_ce.run_report = register_class_Drucron_RunReport();
    dc_ce.host = register_class_Drucron_Host();
    register_class_Drucron_LockService();
    dc_ce.renewable_backend = register_class_Drucron_RenewableBackend(register_class_Drucron_QueueBackend());
    dc_ce.sighting = register_class_Drucron_Sighting();
    dc_ce.death = register_class_Drucron_Death();
    dc_ce.plan = register_class_Drucron_Plan();
    dc_ce.task = register_class_Drucron_Task();
    dc_ce.turn = register_class_Drucron_Turn();
    dc_ce.start_exception = register_class_Drucron_StartException(spl_ce_RuntimeException);
    register_class_Drucron_Survey();
    dc_ce.overseer = register_class_Drucron_Overseer();
    register_class_Drucron_Supervisor();
    dc_ce.runner = register_class_Drucron_Runner();
    register_class_Drucron_Process();

    dc_php_connection_startup();
    dc_php_lock_startup();
    dc_php_interrupt_startup();
    dc_php_caught_errors_startup();
    if (dc_php_is_command_line()) {
        dc_launch_keep_environment();
    }
    return SUCCESS;
}

static PHP_MSHUTDOWN_FUNCTION(drucron)
{
    dc_launch_free_environment();
    dc_php_caught_errors_shutdown();
    dc_php_interrupt_shutdown();
    return SUCCESS;
}

static PHP_RSHUTDOWN_FUNCTION(drucron)
{
    dc_php_run_abandon();
    /* A job process is watched until it has exited. */
    if (DRUCRON_G(parent_watch) != NULL && DRUCRON_G(sheet) == NULL) {
        dc_parent_watch_stop(DRUCRON_G(parent_watch));
        DRUCRON_G(parent_watch) = NULL;
    }
    return SUCCESS;
}

static PHP_MINFO_FUNCTION(drucron)
{
    php_info_print_table_start();
    php_info_print_table_row(2, "Version", PHP_DRUCRON_VERSION);
    php_info_print_table_row(2, "MySQL client library", mysql_get_client_info());
    php_info_print_table_end();
}

static const zend_module_dep dependencies[] = {ZEND_MOD_REQUIRED("spl") ZEND_MOD_END};

zend_module_entry drucron_module_entry = {
    STANDARD_MODULE_HEADER_EX,
    NULL,
    dependencies,
    "drucron",
    NULL,
    PHP_MINIT(drucron),
    PHP_MSHUTDOWN(drucron),
    NULL,
    PHP_RSHUTDOWN(drucron),
    PHP_MINFO(drucron),
    PHP_DRUCRON_VERSION,
    PHP_MODULE_GLOBALS(drucron),
    PHP_GINIT(drucron),
    NULL,
    NULL,
    STANDARD_MODULE_PROPERTIES_EX,
};

#ifdef COMPILE_DL_DRUCRON
#ifdef ZTS
ZEND_TSRMLS_CACHE_DEFINE()
#endif
ZEND_GET_MODULE(drucron)
#endif
