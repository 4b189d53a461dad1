/* A process's row in drucron_owner: its proof of life, and through three unique keys its locks.
 *
 * (run_lock) admits one whole cron run; (job, slot) admits one process to each slot of a job;
 * (job, announced) admits one to an item. A rescuer
 * signs the row before it frees anything, and every write here misses a signed row, so a process that
 * was taken for dead can change nothing more. */
#ifndef DRUCRON_OWNER_H
#define DRUCRON_OWNER_H

#include "src/db/db.h"
#include "src/run/settings.h"

/* The condition that finds an owner's own row; binds the id. */
#define DC_OWN_ROW "id = ? AND rescuer IS NULL"

typedef enum {
    DC_LOCK_EXCLUSIVE, /* a whole cron run */
    DC_LOCK_SHARED,    /* keeps out stock cron only */
    DC_LOCK_NONE,
} dc_lock_mode;

/* Constant once registered, so both threads read it. */
typedef struct {
    char id[DC_OWNER_SIZE];
    char lock_id[DC_KEY_SIZE]; /* under which the host takes its own locks; "" for none */
    const dc_settings *settings;
    dc_lock_mode mode;
    bool heartbeat;      /* a thread beats, so silence means death */
    bool uses_semaphore; /* holds "cron" in the semaphore table */
    /* From the earlier turns of the job that it takes: how long ago they began, and their successes. */
    dc_time job_age;
    long long done_before;
} dc_owner;

typedef struct {
    char item[DC_KEY_SIZE]; /* "" for none */
    char fingerprint[DC_KEY_SIZE];
    bool fair;            /* it has the whole of the process's time and memory */
    long long held_until; /* the end of a lease so long that a rescuer must give the item back; else 0 */
} dc_announcement;

/* The beats that an owner can miss before it is taken for dead. */
#define DC_BEATS_PER_PATIENCE 5

dc_time dc_owner_beat_interval(const dc_owner *owner);

/* DC_BUSY when another whole run is under way. */
dc_status dc_owner_register(const dc_owner *owner, dc_db *db);
dc_status dc_owner_unregister(const dc_owner *owner, dc_db *db);

/* The rest answer DC_LOST when the row, or a whole run's lock, is no longer this owner's. */

/* Leaves the current job and takes a slot of the next; NULL takes none. DC_BUSY when all are taken.
 * *peers is how many other owners have one. */
dc_status dc_owner_take_job(const dc_owner *owner, dc_db *db, const char *job, long long slots,
                            size_t *peers);
dc_status dc_owner_confirm(const dc_owner *owner, dc_db *db);
/* step_age is how long the run has been at its current hook, item or other step. */
dc_status dc_owner_beat(const dc_owner *owner, dc_db *db, const char *item, dc_time step_age, long long done,
                        bool stopping);
/* Names the item that is about to run, or none. DC_BUSY when another owner names it. */
dc_status dc_owner_announce(const dc_owner *owner, dc_db *db, const dc_announcement *announcement);
/* Moves the announcement of an item that could not be given back to a row of its own, which has no process
 * and so is rescued by each run until the item is free. One of the two rows names it at every moment. */
dc_status dc_owner_orphan_item(const dc_owner *owner, dc_db *db, const char *job,
                               const dc_announcement *announcement);
dc_status dc_owner_note_stack(const dc_owner *owner, dc_db *db, const char *stack, long long memory);

#endif
