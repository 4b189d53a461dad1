#include "recorder.h"

#include <string.h>

/* Ids come from the database and become file names. */
static bool is_owner_id(const char *owner)
{
    return strlen(owner) == DC_ID_SIZE - 1 && strspn(owner, "0123456789abcdef") == DC_ID_SIZE - 1;
}

void dc_recorder_open(dc_recorder *recorder, const char *owner)
{
    void *memory = &recorder->unshared;
    recorder->shared = dc_shared_create(owner, sizeof(dc_flight), &memory);
    recorder->flight = memory;
}

void dc_recorder_close(dc_recorder *recorder)
{
    if (recorder->shared != NULL) {
        dc_shared_close(recorder->shared);
        recorder->shared = NULL;
    }
    recorder->flight = &recorder->unshared;
}

void dc_recorder_enter(dc_recorder *recorder, const char *item)
{
    size_t i = 0;
    for (; i < DC_KEY_SIZE - 1 && item[i] != '\0'; i++) {
        recorder->flight->item[i] = item[i];
    }
    recorder->flight->item[i] = '\0';
    recorder->flight->in_call = 1;
}

void dc_recorder_leave(dc_recorder *recorder)
{
    recorder->flight->in_call = 0;
}

dc_shared_state dc_recorder_read(const char *owner, dc_flight *flight)
{
    *flight = (dc_flight){0};
    dc_shared_state state =
        is_owner_id(owner) ? dc_shared_read(owner, flight, sizeof *flight) : DC_SHARED_ABSENT;
    flight->item[DC_KEY_SIZE - 1] = '\0';
    return state;
}

void dc_recorder_remove(const char *owner)
{
    if (is_owner_id(owner)) {
        dc_shared_remove(owner);
    }
}
