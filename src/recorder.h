/* The flight recorder: a little shared memory in which a process notes what it is running.
 *
 * It costs no round trip, so it is exact even inside a batch, and it survives kill -9. A later run on
 * the same host learns from it that the process is gone, without waiting, and what to blame. It is
 * only ever a hint: no item is deleted on its word. */
#ifndef DRUCRON_RECORDER_H
#define DRUCRON_RECORDER_H

#include "os.h"

typedef struct {
    int stopping; /* a signal asked for a stop, so a death is nobody's fault */
    int in_call;
    char item[DC_KEY_SIZE];
} dc_flight;

typedef struct {
    volatile dc_flight *flight; /* always writable */
    dc_shared *shared;
    dc_flight unshared;
} dc_recorder;

void dc_recorder_open(dc_recorder *recorder, const char *owner);
void dc_recorder_close(dc_recorder *recorder);
/* item is "" for a hook. */
void dc_recorder_enter(dc_recorder *recorder, const char *item);
void dc_recorder_leave(dc_recorder *recorder);

/* DC_SHARED_ABSENT for an owner on another host. */
dc_shared_state dc_recorder_read(const char *owner, dc_flight *flight);
void dc_recorder_remove(const char *owner);

#endif
