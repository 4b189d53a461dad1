/* What every file that faces PHP includes first. */
#ifndef DRUCRON_PHP_CLASSES_H
#define DRUCRON_PHP_CLASSES_H

#ifdef HAVE_CONFIG_H
#include <config.h>
#endif

#include <php.h>
#include <SAPI.h>
#include <zend_closures.h>
#include <zend_enum.h>
#include <zend_exceptions.h>

#include "php_drucron.h"
#include "src/base.h"

typedef struct {
    zend_class_entry *backlog;
    zend_class_entry *batch_result;
    zend_class_entry *connection;
    zend_class_entry *database;
    zend_class_entry *database_exception;
    zend_class_entry *death;
    zend_class_entry *hook;
    zend_class_entry *hook_report;
    zend_class_entry *host;
    zend_class_entry *item;
    zend_class_entry *lock;
    zend_class_entry *lock_holder;
    zend_class_entry *lock_mode;
    zend_class_entry *outcome;
    zend_class_entry *overseer;
    zend_class_entry *plan;
    zend_class_entry *queue;
    zend_class_entry *queue_report;
    zend_class_entry *renewable_backend;
    zend_class_entry *run_report;
    zend_class_entry *run_status;
    zend_class_entry *runner;
    zend_class_entry *settings;
    zend_class_entry *sighting;
    zend_class_entry *start_exception;
    zend_class_entry *stop_reason;
    zend_class_entry *store;
    zend_class_entry *task;
    zend_class_entry *time_limit_exceeded;
    zend_class_entry *tls;
    zend_class_entry *turn;
} dc_php_classes;

extern dc_php_classes dc_ce;

static inline bool dc_php_is_command_line(void)
{
    return strcmp(sapi_module.name, "cli") == 0;
}

/* In the child of a fork. */
void dc_php_become_job_process(struct dc_sheet *sheet);
/* Also gives it its first Turn, and ties it to its parent, unless that is 0. May throw. */
void dc_php_serve_supervisor(zval *turn, struct dc_sheet *sheet, long long parent);
/* Sets memory_limit to the share of a container that the supervisor has planned, if any. */
void dc_php_keep_memory_plan(const struct dc_sheet *sheet);

void dc_php_connection_startup(void);
void dc_php_lock_startup(void);
void dc_php_interrupt_startup(void);
void dc_php_interrupt_shutdown(void);
void dc_php_caught_errors_startup(void);
void dc_php_caught_errors_shutdown(void);

#endif
