/* Noticing that an owner is dead, and freeing what it held. */
#ifndef DRUCRON_RESCUE_H
#define DRUCRON_RESCUE_H

#include "src/run/host.h"
#include "src/liveness/owner.h"
#include "src/liveness/recorder.h"

/* What an owner row says of its process's signs of life. */
typedef struct {
    dc_time silence;  /* since its last beat */
    dc_time patience; /* the silence after which it is taken for dead */
    bool heartbeat;   /* a thread beats for it */
} dc_pulse;

typedef enum {
    DC_ALIVE,
    DC_SILENT, /* for too long, on a machine that cannot be seen */
    DC_FROZEN, /* the same, though it exists */
    DC_GONE,
} dc_condition;

/* All but the living are rescued. flight is read only if the recorder is held. */
dc_condition dc_rescue_judge(const dc_pulse *pulse, dc_shared_state recorder, const dc_flight *flight);

/* For a process that rescues without being an owner itself. */
dc_owner dc_rescuer(const dc_settings *settings);
/* Rescues every dead owner, and the one named by forced, if any, dead or not. Also takes from an owner
 * that has not moved on for the lock timeout what would keep other work waiting. */
dc_status dc_rescue(const dc_owner *rescuer, dc_db *db, dc_host *host, const char *forced,
                    long long *rescued);
/* Whether that would find a dead owner, and whether there is any owner. */
dc_status dc_rescue_is_due(const dc_owner *rescuer, dc_db *db, bool *due, bool *any_run);

#endif
