#include "src/liveness/recorder.h"

#include <stdlib.h>
#include <string.h>

/* Ids come from the database and become file names. */
static bool is_owner_id(const char *owner)
{
    return strlen(owner) == DC_OWNER_SIZE - 1 && strspn(owner, "0123456789abcdef") == DC_OWNER_SIZE - 1;
}

static void write_text(volatile char *to, size_t size, const char *text)
{
    size_t i = 0;
    for (; i < size - 1 && text[i] != '\0'; i++) {
        to[i] = text[i];
    }
    to[i] = '\0';
}

void dc_recorder_new_owner(char owner[DC_OWNER_SIZE])
{
    char id[DC_ID_SIZE];
    dc_new_id(id);
    dc_format(owner, DC_OWNER_SIZE, "%s%08x", id, dc_user());
}

void dc_recorder_open(dc_recorder *recorder, const char *owner, const char *site)
{
    void *memory = &recorder->unshared;
    recorder->shared = dc_shared_create(owner, sizeof(dc_flight), &memory);
    recorder->flight = memory;
    recorder->flight->awake_at = dc_monotonic();
    write_text(recorder->flight->site, DC_KEY_SIZE, site);
}

void dc_recorder_close(dc_recorder *recorder)
{
    if (recorder->shared != NULL) {
        dc_shared_close(recorder->shared);
        recorder->shared = NULL;
    }
    recorder->flight = &recorder->unshared;
}

void dc_recorder_enter(dc_recorder *recorder, const char *item, const char *fingerprint)
{
    write_text(recorder->flight->item, DC_KEY_SIZE, item);
    write_text(recorder->flight->fingerprint, DC_KEY_SIZE, fingerprint);
    recorder->flight->in_call = 1;
}

void dc_recorder_note_stack(dc_recorder *recorder, const char *stack, long long memory)
{
    recorder->flight->memory = memory;
    write_text(recorder->flight->stack, DC_STACK_SIZE, stack);
}

void dc_recorder_leave(dc_recorder *recorder)
{
    recorder->flight->in_call = 0;
    recorder->flight->stack[0] = '\0';
}

dc_shared_state dc_recorder_read(const char *owner, const char *site, dc_flight *flight)
{
    dc_shared_state state = DC_SHARED_ABSENT;
    if (is_owner_id(owner)) {
        unsigned user = (unsigned)strtoul(owner + DC_ID_SIZE - 1, NULL, 16);
        state = dc_shared_read(owner, user, flight, sizeof *flight);
    }
    if (state == DC_SHARED_ABSENT || (site != NULL && strncmp(flight->site, site, DC_KEY_SIZE - 1) != 0)) {
        *flight = (dc_flight){0};
        return DC_SHARED_ABSENT;
    }
    flight->item[DC_KEY_SIZE - 1] = flight->fingerprint[DC_KEY_SIZE - 1] = '\0';
    flight->stack[DC_STACK_SIZE - 1] = '\0';
    flight->backoff.count = DC_MIN(flight->backoff.count, DC_MOST_WAITS);
    return state;
}

void dc_recorder_remove(const char *owner, const char *site)
{
    dc_flight flight;
    if (dc_recorder_read(owner, site, &flight) == DC_SHARED_ORPHANED) {
        dc_shared_remove(owner);
    }
}
