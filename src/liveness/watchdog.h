/* The thread that stays awake while PHP works or is blocked: it shows this machine that the process lives,
 * and pokes PHP when a job is slow or over its time limit. It makes no Zend call and waits for no statement,
 * so a database that takes no writes cannot make the process look frozen. The statements are its heartbeat's.
 */
#ifndef DRUCRON_WATCHDOG_H
#define DRUCRON_WATCHDOG_H

#include "src/db/mysql_db.h"
#include "src/liveness/recorder.h"
#include "src/run/host.h"

/* All that the threads share. Times are monotonic, and 0 means none. */
typedef struct {
    dc_time call_started;
    char item[DC_KEY_SIZE]; /* of that call; "" for a hook */
    dc_time poke_at;        /* when the call is next slow, or over its limit */
    dc_time end_at;         /* when it has had its limit and the grace too */
    dc_time kill_at;        /* as in dc_programs_end(), for its programs */
    dc_time moved_at;       /* when the run last came by between two hooks or items */
    long long done;         /* the items of its job that had succeeded then */
    dc_time stack_found_at; /* when the watchdog last read the stack of a blocked call */
    bool row_has_stack;     /* the heartbeat writes one there */
    size_t cut_at;          /* from this place on the heartbeat gives the batch back, during a slow item */

    dc_time confirmed_at; /* when the last successful beat was sent */
    bool lost;

    dc_time leased_at;      /* when the last successful claim or renewal was sent */
    long long lease;        /* seconds */
    const long long *batch; /* the claimed ids in order; unchanged during a call */
    size_t batch_size;
    long long clock_offset; /* the host's clock minus the system's, in seconds */
} dc_vitals;

typedef struct dc_watchdog dc_watchdog;

typedef struct {
    const dc_owner *owner;
    dc_recorder *recorder;
    dc_host *host;
    /* Ends the process, on the watchdog's thread, while the call cannot return. */
    void (*end_process)(void *context);
    void *context;
} dc_watchdog_setup;

/* NULL when no thread can be started. */
dc_watchdog *dc_watchdog_start(const dc_watchdog_setup *setup);
/* Takes NULL too. Its heartbeat must have stopped. */
void dc_watchdog_stop(dc_watchdog *watchdog);

/* Never hold the vitals across a statement or PHP code. */
dc_vitals *dc_watchdog_lock(dc_watchdog *watchdog);
void dc_watchdog_unlock(dc_watchdog *watchdog);
dc_vitals dc_watchdog_read(dc_watchdog *watchdog);

bool dc_watchdog_is_stopping(const dc_watchdog *watchdog);
/* False unless the watchdog has found where the running call is blocked. */
bool dc_watchdog_copy_stack(dc_watchdog *watchdog, char stack[DC_STACK_SIZE]);
/* Beats now, on the calling thread's connection. */
dc_status dc_watchdog_beat(dc_watchdog *watchdog, dc_db *db);

#endif
