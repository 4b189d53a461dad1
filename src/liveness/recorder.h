/* The flight recorder: a little shared memory in which a process notes what it is running.
 *
 * It costs no round trip, so it is exact even inside a batch, and it survives kill -9. A later run on
 * the same machine learns from it that the process is gone, without waiting, and what to blame. It is
 * only ever a hint: no item is deleted on its word. */
#ifndef DRUCRON_RECORDER_H
#define DRUCRON_RECORDER_H

#include "src/os/os.h"
#include "src/run/settings.h"

typedef struct {
    char site[DC_KEY_SIZE]; /* whose run it is: a copy of a database has the original's owner rows */
    dc_time awake_at;       /* the watchdog's last round, on the monotonic clock */
    int stopping;           /* a stop was asked for, so a death proves nothing */
    int in_call;            /* a job's code is running */
    int fair;               /* the item has the whole of the process's time and memory */
    int on_web;             /* the process serves a web request */
    int over_limit;         /* the watchdog is ending the process */
    char item[DC_KEY_SIZE];
    char fingerprint[DC_KEY_SIZE];
    /* Of the current job. */
    dc_time job_started_at; /* monotonic */
    dc_time time_limit;
    long long lease;
    long long max_attempts;
    dc_waits backoff;
    long long succeeded;
    long long memory;          /* in use when the stack was taken */
    char stack[DC_STACK_SIZE]; /* of a slow call; else empty */
} dc_flight;

typedef struct {
    volatile dc_flight *flight; /* always writable */
    dc_shared *shared;
    dc_flight unshared;
} dc_recorder;

/* A new owner's id. It ends in the user's number, since only that user's recorder is to be trusted. */
void dc_recorder_new_owner(char owner[DC_OWNER_SIZE]);
void dc_recorder_open(dc_recorder *recorder, const char *owner, const char *site);
void dc_recorder_close(dc_recorder *recorder);
/* item and fingerprint are "" for a hook. */
void dc_recorder_enter(dc_recorder *recorder, const char *item, const char *fingerprint);
void dc_recorder_note_stack(dc_recorder *recorder, const char *stack, long long memory);
void dc_recorder_leave(dc_recorder *recorder);

/* DC_SHARED_ABSENT for an owner on another machine, or of another site. site may be NULL for any. */
dc_shared_state dc_recorder_read(const char *owner, const char *site, dc_flight *flight);
/* Leaves alone one that is another site's, or still open. */
void dc_recorder_remove(const char *owner, const char *site);

#endif
