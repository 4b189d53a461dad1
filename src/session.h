/* A process's time as an owner: from taking the locks to giving them back, with the watchdog between. */
#ifndef DRUCRON_SESSION_H
#define DRUCRON_SESSION_H

#include "host_lock.h"
#include "lease.h"
#include "recorder.h"
#include "watchdog.h"

typedef struct {
    /* Set by the caller. */
    dc_db *db;
    const dc_mysql_options *options; /* NULL when db is the host's: no heartbeat, no native store */
    dc_host *host;
    dc_settings settings;
    dc_lock_mode mode;
    bool catch_signals;

    dc_owner owner;
    dc_recorder recorder;
    dc_watchdog *watchdog;
    dc_lease lease;
    bool registered;
    dc_host_lock host_lock;
    dc_announcement announced; /* what the owner row names */
    bool row_has_stack;
    char heartbeat_problem[DC_ERROR_SIZE]; /* once closed: why the watchdog had to borrow a connection */

    /* The hook or item that is running. */
    dc_job *job;
    const dc_item *item;
    dc_time call_started;
    dc_time stack_due_at;
    dc_time limit_due_at;
    bool timed_out;
} dc_session;

/* DC_BUSY when cron is running elsewhere. Close the session whatever the status. */
dc_status dc_session_open(dc_session *session);
/* Without cleanly, the row stays for the next run to rescue, since it may still list leased items. */
dc_status dc_session_close(dc_session *session, bool cleanly);

/* Whether to start another hook or item. Beats first if this process may have been taken for dead. */
dc_status dc_session_check(dc_session *session);
dc_status dc_session_take_job(dc_session *session, const dc_job *job);
/* Writes down that this process has the item, or with NULL none. DC_BUSY when another process has it. */
dc_status dc_session_announce(dc_session *session, const dc_item *item, long long held_until);
/* Leaves the announced item for a later run to give back. */
dc_status dc_session_orphan_item(dc_session *session, const dc_job *job);

/* Runs a hook, or with an item the worker, under the recorder and the watchdog. */
dc_status dc_session_call(dc_session *session, dc_job *job, const dc_item *item, bool announce,
                          dc_verdict *verdict);
/* Counts a failure, a death or an unreadable payload against the item, or with NULL the job. */
dc_status dc_session_blame(dc_session *session, dc_job *job, const dc_item *item, const dc_verdict *verdict,
                           dc_record *record);

/* Around host code that works for a job outside its calls, so that a death there makes the job a suspect. */
void dc_session_enter_job_code(dc_session *session);
void dc_session_leave_job_code(dc_session *session, dc_job *job);

/* For the host, after a poke: what the running call needs now. Each is true once for each occasion. */
bool dc_session_wants_stack(dc_session *session);
bool dc_session_is_over_limit(dc_session *session);
void dc_session_note_stack(dc_session *session, const char *stack, long long memory);

#endif
