/* A run as the PHP side holds it. It is on the C heap, so that it outlasts any way of leaving PHP code. */
#ifndef DRUCRON_PHP_RUN_H
#define DRUCRON_PHP_RUN_H

#include "src/php/transaction.h"

#include "src/process/parent_watch.h"
#include "src/process/sheet.h"
#include "src/run/run.h"

#include <zend_fibers.h>

typedef struct dc_php_run dc_php_run;

/* The portable store of one queue. */
typedef struct {
    dc_source source;
    dc_php_run *run;
    dc_job *job;
    zend_object *backend;
    zend_object **held; /* passed-over items stay claimed until the turn ends, to get at those behind */
    size_t held_count;
    dc_id_map held_ids;
    bool renewable;
    bool has_long_lease; /* on the item in hand */
} dc_php_backend;

/* A dc_job's handle. */
typedef struct {
    zend_object *definition; /* the Hook or Queue, which keeps the rest alive */
    zend_fcall_info call;
    zend_fcall_info_cache callee;
    dc_php_backend backend;
    dc_php_transaction transaction;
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
    HashTable *first;       /* the ids of the jobs that go first, or NULL; borrowed */
    zend_object *exception; /* of the last call, until it is explained */
    bool watches_errors;
    bool met_conflict;        /* the last call threw, and the database had turned it away */
    zend_object *caught;      /* the first database error that was thrown while it watched */
    bool rolled_back;         /* the Host has been told to, after a fatal error */
    bool showed_arguments;    /* in traces, before the run */
    zend_fiber *fiber;        /* that the run began in */
    const zend_op *spared_at; /* where the Host last put an interruption off */

    /* For the watchdog's thread, which cannot reach PHP's globals. */
    zend_atomic_bool *interrupt_flag;
    zend_execute_data **current_frame;
    dc_parent_watch *parent_watch; /* or NULL */
    dc_sheet *sheet;               /* of a job process, or NULL */
};

/* The files that work on a run. Each uses only those above it. */

/* reports.c */
void dc_php_job_report(zval *report, const dc_job *job);
/* The caller adds the jobs, and sets what they have spent. */
void dc_php_run_report(zval *report, dc_status status, dc_time took, const dc_session *session,
                       const dc_scheduler *scheduler);
void dc_php_add_job_report(zval *run_report, const dc_job *job);
void dc_php_death(zval *report, const dc_death *death);

/* ask.c. An exception from any of these ends the run, and is thrown once everything is given back. */
void dc_php_ask(dc_php_run *run, zend_object *object, const char *lowercase_name, zval *answer,
                uint32_t count, zval *arguments);
/* Calls a method of the Host, and gives its answer or, where it does not return, otherwise. */
bool dc_php_tell_host(dc_php_run *run, const char *lowercase_name, uint32_t count, zval *arguments,
                      bool otherwise);
void dc_php_run_step(dc_php_run *run, void (*step)(void *), void *argument);
/* Takes over the exception. Whether the Host has put its cause right. */
bool dc_php_report_failure(dc_php_run *run, const dc_job *job, zend_object *exception);
/* Passes on to the C that PHP is going down, if it is. */
void dc_php_notice_ending(dc_php_run *run);

/* backend.c */
void dc_php_backend_init(dc_php_backend *self, dc_php_run *run, dc_job *job, zend_object *backend);
void dc_php_backend_free(dc_php_backend *self);

/* jobs.c. Throws and returns NULL unless every element is a constructed object of the class. */
dc_job *dc_php_jobs_new(dc_php_run *run, HashTable *definitions, zend_class_entry *class, size_t *count);
void dc_php_jobs_free(dc_php_run *run);

/* backlog_call.c. Does one batch of the backlog whose turn it is. */
dc_php_result dc_php_call_backlog(dc_php_run *run);

/* job_call.c */
bool dc_php_prepare(dc_host *host, dc_job *job);
void dc_php_call_job(dc_host *host, dc_job *job, const dc_item *item, dc_verdict *verdict);
void dc_php_explain(dc_host *host, dc_job *job, dc_verdict *verdict);

/* interrupt.c and blocked_stack.c. Both run on the watchdog's thread. */
void dc_php_poke(dc_host *host);
bool dc_php_peek_stack(dc_host *host, char stack[DC_STACK_SIZE]);

/* resources.c */
dc_resources dc_php_resources(dc_host *host);

/* host.c */
void dc_php_host_init(dc_php_run *run);

/* php_run.c */
dc_settings dc_php_read_settings(zend_object *settings, const dc_db *db);
/* Throws and returns NULL if the Runner or one of its parts was not constructed. Without one, it has the
 * defaults, and a database without rows. */
dc_php_run *dc_php_run_new(zend_object *runner, dc_lock_mode mode);
/* Makes it this request's run. False if there is one already, or the arguments were refused. */
bool dc_php_run_enter(dc_php_run *run);
void dc_php_run_leave(dc_php_run *run);
/* Whether there is a result to return. If not, the method throws or ends once the run is freed. */
bool dc_php_run_has_result(dc_php_run *run, dc_status status, const char *error);
void dc_php_run_free(dc_php_run *run);
/* Winds up a run that is still open at the end of the request. */
void dc_php_run_abandon(void);
dc_lock_mode dc_php_lock_mode(const zval *mode, dc_lock_mode otherwise);

/* Ends the watch for database errors. A worker that has returned without its connection has thrown. */
dc_php_result dc_php_end_error_watch(dc_php_run *run, dc_php_result ended);

#endif
