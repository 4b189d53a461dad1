#include "src/liveness/watchdog.h"

#include "src/liveness/ticker.h"
#include "src/os/programs.h"

#include <stdlib.h>
#include <string.h>

#define TICK (50 * DC_MS)
/* PHP code answers a poke at once. Without an answer for this long, it is blocked in a call. */
#define BLOCKED_AFTER (150 * DC_MS)

struct dc_watchdog {
    dc_watchdog_setup setup;
    dc_ticker *ticker;

    dc_monitor *monitor; /* guards the rest */
    dc_vitals vitals;
    dc_time held_up_at;        /* when the beats were last seen not to get through */
    dc_time peeked_for;        /* the poke whose stack it has looked for */
    char stack[DC_STACK_SIZE]; /* of the blocked call */
};

dc_vitals *dc_watchdog_lock(dc_watchdog *watchdog)
{
    dc_monitor_lock(watchdog->monitor);
    return &watchdog->vitals;
}

void dc_watchdog_unlock(dc_watchdog *watchdog)
{
    dc_monitor_unlock(watchdog->monitor);
}

dc_vitals dc_watchdog_read(dc_watchdog *watchdog)
{
    dc_vitals vitals = *dc_watchdog_lock(watchdog);
    dc_watchdog_unlock(watchdog);
    return vitals;
}

bool dc_watchdog_is_stopping(const dc_watchdog *watchdog)
{
    return dc_stop_signalled() || watchdog->setup.host->wants_stop(watchdog->setup.host);
}

dc_status dc_watchdog_beat(dc_watchdog *watchdog, dc_db *db)
{
    dc_vitals seen = dc_watchdog_read(watchdog);
    dc_time sent = dc_monotonic();
    /* Not the age of the call: the host's code between two calls can hang just as well. */
    dc_status status = dc_owner_beat(watchdog->setup.owner, db, seen.call_started != 0 ? seen.item : "",
                                     sent - seen.moved_at, seen.done, dc_watchdog_is_stopping(watchdog));

    dc_vitals *vitals = dc_watchdog_lock(watchdog);
    if (status == DC_OK) {
        vitals->confirmed_at = DC_MAX(vitals->confirmed_at, sent);
    }
    vitals->lost |= status == DC_LOST;
    dc_watchdog_unlock(watchdog);
    return status;
}

bool dc_watchdog_copy_stack(dc_watchdog *watchdog, char stack[DC_STACK_SIZE])
{
    const dc_vitals *vitals = dc_watchdog_lock(watchdog);
    bool is_current = vitals->call_started != 0 && vitals->stack_found_at >= vitals->call_started;
    if (is_current) {
        memcpy(stack, watchdog->stack, DC_STACK_SIZE);
    }
    dc_watchdog_unlock(watchdog);
    return is_current;
}

static void end_process(const dc_watchdog_setup *setup, dc_time since)
{
    setup->recorder->flight->over_limit = 1;
    dc_programs_kill(since);
    setup->end_process(setup->context);
}

/* As during a backup. Code that waits for the database then is not hung. */
static bool writes_are_held_up(const dc_watchdog *watchdog)
{
    const dc_settings *settings = watchdog->setup.owner->settings;
    return watchdog->setup.owner->heartbeat && !watchdog->vitals.lost &&
           dc_monotonic() - watchdog->vitals.confirmed_at >
               DC_MIN(settings->dead_after, settings->lock_timeout);
}

/* A worker's constructor or a backend's claim has its job's time limit, and any other code the lock's. */
static void attend_to_other_code(dc_watchdog *watchdog)
{
    const dc_watchdog_setup *setup = &watchdog->setup;
    const dc_settings *settings = setup->owner->settings;
    dc_host *host = setup->host;
    volatile dc_flight *flight = setup->recorder->flight;
    if (settings->grace == 0 || setup->end_process == NULL || host->in_code_since == NULL) {
        return;
    }
    dc_time limit = dc_limit_outside_calls(settings, flight->in_call ? flight->time_limit : 0);
    dc_time since = host->in_code_since(host);
    if (writes_are_held_up(watchdog)) {
        watchdog->held_up_at = dc_monotonic();
    }
    if (since == 0 || dc_monotonic() - DC_MAX(since, watchdog->held_up_at) < limit + settings->grace) {
        return;
    }
    if (!flight->in_call) {
        dc_recorder_enter(setup->recorder, "", "");
    }
    flight->time_limit = limit;
    if (host->peek_stack != NULL && host->peek_stack(host, watchdog->stack)) {
        dc_recorder_note_stack(setup->recorder, watchdog->stack, 0);
    }
    end_process(setup, since);
}

/* With the vitals locked, which keeps the call from ending. */
static void attend_to_call(dc_watchdog *watchdog, dc_vitals *vitals)
{
    const dc_watchdog_setup *setup = &watchdog->setup;
    dc_host *host = setup->host;
    dc_time now = dc_monotonic();
    if (now >= vitals->poke_at + BLOCKED_AFTER && watchdog->peeked_for != vitals->poke_at) {
        watchdog->peeked_for = vitals->poke_at;
        if (host->peek_stack != NULL && host->peek_stack(host, watchdog->stack)) {
            dc_recorder_note_stack(setup->recorder, watchdog->stack, 0);
            vitals->stack_found_at = now;
            vitals->row_has_stack = setup->owner->heartbeat;
        }
    }
    if (now >= vitals->poke_at) {
        host->poke(host);
    }
    /* After the poke, so that a call which has waited for a program does not go on as if that were done. */
    dc_time grace = setup->owner->settings->grace;
    if (now >= vitals->end_at - grace && dc_programs_end(vitals->call_started, &vitals->kill_at)) {
        vitals->end_at = now + grace;
    }
    if (now >= vitals->end_at) {
        end_process(setup, vitals->call_started);
    }
}

static dc_time tick(void *context)
{
    dc_watchdog *watchdog = context;
    volatile dc_flight *flight = watchdog->setup.recorder->flight;
    flight->awake_at = dc_monotonic();
    if (watchdog->setup.host->wants_stop(watchdog->setup.host)) {
        flight->stopping = 1;
    }
    dc_vitals *vitals = dc_watchdog_lock(watchdog);
    if (vitals->call_started != 0) {
        attend_to_call(watchdog, vitals);
    } else {
        attend_to_other_code(watchdog);
    }
    dc_watchdog_unlock(watchdog);
    return TICK;
}

dc_watchdog *dc_watchdog_start(const dc_watchdog_setup *setup)
{
    dc_watchdog *watchdog = dc_alloc(1, sizeof *watchdog);
    *watchdog = (dc_watchdog){.setup = *setup,
                              .monitor = dc_monitor_new(),
                              .vitals = {.moved_at = dc_monotonic(), .confirmed_at = dc_monotonic()}};
    watchdog->ticker = dc_ticker_start((dc_ticker_setup){TICK, tick, NULL, watchdog});
    if (watchdog->ticker == NULL) {
        dc_watchdog_stop(watchdog);
        return NULL;
    }
    return watchdog;
}

void dc_watchdog_stop(dc_watchdog *watchdog)
{
    if (watchdog != NULL) {
        dc_ticker_stop(watchdog->ticker);
        dc_monitor_free(watchdog->monitor);
        free(watchdog);
    }
}
