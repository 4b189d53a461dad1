/* A run as the PHP side holds it. It is on the C heap, so that it outlasts any way of leaving PHP code. */
#ifndef DRUCRON_PHP_RUNNER_H
#define DRUCRON_PHP_RUNNER_H

#include "database.h"

#include "../run.h"

#include <zend_fibers.h>

typedef struct dc_php_run dc_php_run;

/* The portable store of one queue. */
typedef struct {
    dc_store store;
    dc_php_run *run;
    dc_job *job;
    zend_object *backend;
    zend_object **held; /* passed-over items stay claimed until the visit ends, to get at those behind */
    size_t held_count;
    dc_tally held_ids;
    bool renewable;
    bool has_long_lease; /* on the item in hand */
} dc_php_store;

/* A dc_job's handle. */
typedef struct {
    zend_object *definition; /* the Hook or Queue, which keeps the rest alive */
    zend_fcall_info call;
    zend_fcall_info_cache callee;
    dc_php_store store;
} dc_php_job;

struct dc_php_run {
    dc_host host;
    dc_run run;
    dc_php_guard guard;
    dc_php_database database;

    zend_object *settings;
    zend_object *host_object;
    /* Borrowed from the Runner and the method's arguments, and NULL where not given. */
    zend_object *lock_service;
    zend_object *finish;
    zend_object *list_queues;

    dc_job *queue_jobs;
    size_t queue_count;
    zend_object *exception; /* of the last call, until it is explained */
    bool rolled_back;
    bool showed_arguments;

    zend_fiber *fiber;
    zend_atomic_bool *interrupt_flag;
};

/* runner.c: winds up a run that is still open at the end of the request. */
void dc_php_run_abandon(void);

/* host.c */
void dc_php_host_init(dc_php_run *run);
/* Calls a method of the Host, and gives its answer or, where it does not return, otherwise. */
bool dc_php_tell_host(dc_php_run *run, const char *lowercase_name, uint32_t count, zval *arguments,
                      bool otherwise);
/* Takes over the exception. Whether the Host has mended its cause. */
bool dc_php_report_failure(dc_php_run *run, const dc_job *job, zend_object *exception);
/* Passes on to the C that PHP is going down, if it is. */
void dc_php_notice_ending(dc_php_run *run);

/* jobs.c. Throws and returns NULL unless every element is a constructed object of the class. */
dc_job *dc_php_jobs_new(dc_php_run *run, HashTable *definitions, zend_class_entry *class, size_t *count);
void dc_php_jobs_free(dc_php_run *run, dc_job *jobs, size_t count);

/* job_call.c */
void dc_php_call_job(dc_host *host, dc_job *job, const dc_item *item, dc_verdict *verdict);
void dc_php_explain(dc_host *host, dc_job *job, dc_verdict *verdict);

/* portable_store.c */
void dc_php_store_init(dc_php_store *self, dc_php_run *run, dc_job *job, zend_object *backend);
void dc_php_store_free(dc_php_store *self);

/* reports.c */
void dc_php_job_report(zval *report, const dc_job *job);
void dc_php_run_report(zval *report, const dc_run *run, dc_status status);

/* interrupt.c */
void dc_php_describe_time_limit(const dc_job *job, char *text, size_t size);
/* Runs on the watchdog's thread. */
void dc_php_poke(void *host);

#endif
