/* A process's time as an owner: from taking the locks to giving them back, with the watchdog between. */
#ifndef DRUCRON_SESSION_H
#define DRUCRON_SESSION_H

#include "src/liveness/heartbeat.h"
#include "src/liveness/host_lock.h"
#include "src/store/lease.h"
#include "src/liveness/recorder.h"

/* The hook or item that is running. Times are monotonic. */
typedef struct {
    dc_job *job; /* NULL between calls */
    dc_time started_at;
    dc_time stack_due_at;
    dc_time limit_due_at;
    bool timed_out;
    bool gave_way; /* it has asked whether the process is stopping, and so it was */
    bool fair;     /* set beforehand by the caller: the item has the whole of the process's time and memory */
} dc_call;

typedef struct {
    /* Set by the caller. */
    dc_db *db;
    dc_host *host;
    dc_settings settings;
    dc_lock_mode mode;
    bool catch_signals;
    /* As in dc_watchdog_setup; needed only with a grace. */
    void (*end_process)(void *context);
    void *context;

    dc_owner owner;
    dc_recorder recorder;
    dc_watchdog *watchdog;
    dc_heartbeat *heartbeat; /* if the owner has one */
    dc_lease lease;
    bool registered;
    dc_host_lock host_lock;
    dc_announcement announced; /* what the owner row names */
    size_t peers;              /* other processes that had its job when it took that */
    bool row_has_stack;
    char heartbeat_problem[DC_ERROR_SIZE]; /* once closed: why the heartbeat had to borrow a connection */

    dc_call call;
} dc_session;

/* DC_BUSY when cron is running elsewhere. Close the session whatever the status. */
dc_status dc_session_open(dc_session *session);
/* Without cleanly, the row stays for the next run to rescue, since it may still list leased items. */
dc_status dc_session_close(dc_session *session, bool cleanly);

/* Whether to start another hook or item. Beats first if this process may have been taken for dead. */
dc_status dc_session_check(dc_session *session);
/* The part of that which says whether this process still counts as alive. */
dc_status dc_session_confirm(dc_session *session);
dc_status dc_session_take_job(dc_session *session, const dc_job *job);
/* Writes down that this process has the item, or with NULL none. DC_BUSY when another process has it. */
dc_status dc_session_announce(dc_session *session, const dc_item *item, long long held_until);
/* Leaves the announced item for a later run to give back. */
dc_status dc_session_orphan_item(dc_session *session, const dc_job *job);

#endif
