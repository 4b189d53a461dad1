#include "src/liveness/watchdog.h"

#include "src/store/lease.h"
#include "src/os/os.h"

#include <stdlib.h>

#define TICK (50 * DC_MS)
#define RETRY_PAUSE (200 * DC_MS)
/* A change of the wall clock by more than this may have ended the leases. */
#define CLOCK_STEP (500 * DC_MS)
/* PHP code answers a poke at once. Without an answer for this long, it is blocked in a call. */
#define BLOCKED_AFTER (150 * DC_MS)
/* The longest that an item holds up the rest of its batch. */
#define CUT_AFTER DC_SECOND

struct dc_watchdog {
    dc_watchdog_setup setup;
    dc_thread *thread;

    /* The thread's own. */
    dc_db *own_db;
    dc_db *borrowed_db;
    char problem[DC_ERROR_SIZE]; /* why it borrows; "" while it does not */
    bool told_of_stop;
    dc_time cut_for;           /* the start of the call whose batch it has cut */
    dc_time peeked_for;        /* the poke whose stack it has looked for */
    char stack[DC_STACK_SIZE]; /* found, and yet to be written to the owner row */
    dc_time clock_difference;  /* wall less monotonic, when all was last up to date */

    dc_monitor *monitor; /* guards the rest */
    dc_vitals vitals;
    bool quit;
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

static bool is_stopping(const dc_watchdog *watchdog)
{
    return dc_stop_signalled() || watchdog->setup.host->wants_stop(watchdog->setup.host);
}

dc_status dc_watchdog_beat(dc_watchdog *watchdog, dc_db *db)
{
    dc_vitals seen = dc_watchdog_read(watchdog);
    dc_time sent = dc_monotonic();
    /* Not the age of the call: the host's code between two calls can hang just as well. */
    dc_status status = dc_owner_beat(watchdog->setup.owner, db, seen.call_started != 0 ? seen.item : "",
                                     sent - seen.moved_at, is_stopping(watchdog));

    dc_vitals *vitals = dc_watchdog_lock(watchdog);
    if (status == DC_OK) {
        vitals->confirmed_at = DC_MAX(vitals->confirmed_at, sent);
    }
    vitals->lost |= status == DC_LOST;
    dc_watchdog_unlock(watchdog);
    return status;
}

static dc_status renew_leases(dc_watchdog *watchdog, dc_db *db, const dc_vitals *seen)
{
    dc_time sent = dc_monotonic();
    long long expire = dc_wall_clock() / DC_SECOND + seen->clock_offset + seen->lease;
    dc_status status = dc_lease_renew(db, watchdog->setup.owner->id, expire);

    dc_vitals *vitals = dc_watchdog_lock(watchdog);
    if (status == DC_OK && vitals->leased_at == seen->leased_at) {
        vitals->leased_at = sent;
    }
    dc_watchdog_unlock(watchdog);
    return status;
}

/* A slow item keeps its lease, but those behind it in its batch go to other processes. The vitals stay
 * locked, so that the call cannot end and the batch change meanwhile. */
static dc_status cut_batch(dc_watchdog *watchdog, dc_db *db)
{
    dc_status status = DC_OK;
    dc_vitals *vitals = dc_watchdog_lock(watchdog);
    dc_time patience = DC_MIN(CUT_AFTER, watchdog->setup.owner->settings->lock_timeout / 2);
    if (vitals->call_started != 0 && vitals->leased_at != 0 && vitals->call_started != watchdog->cut_for &&
        dc_monotonic() - vitals->call_started > patience) {
        long long item = strtoll(vitals->item, NULL, 10);
        vitals->cut_at = 1;
        while (vitals->cut_at < vitals->batch_size && vitals->batch[vitals->cut_at - 1] != item) {
            vitals->cut_at++;
        }
        dc_id_map behind = {0};
        for (size_t i = vitals->cut_at; i < vitals->batch_size; i++) {
            dc_id_map_set(&behind, vitals->batch[i], 1);
        }
        status = behind.count == 0 ? DC_OK : dc_lease_give_up(db, watchdog->setup.owner->id, &behind);
        watchdog->cut_for = status == DC_OK ? vitals->call_started : 0;
        dc_id_map_free(&behind);
    }
    dc_watchdog_unlock(watchdog);
    return status;
}

/* Returns false when the database is out of reach. */
static bool keep_alive_on(dc_watchdog *watchdog, dc_db *db)
{
    dc_vitals seen = dc_watchdog_read(watchdog);
    dc_time now = dc_monotonic();
    dc_time interval = dc_owner_beat_interval(watchdog->setup.owner);
    dc_time clock_difference = dc_wall_clock() - now;
    bool stepped = llabs(clock_difference - watchdog->clock_difference) > CLOCK_STEP;
    dc_status renewed = DC_OK;
    dc_status beaten = DC_OK;

    /* Leases first, and even when the run's lock is lost: the item in flight is still running. */
    if (seen.leased_at != 0 &&
        (stepped || now - seen.leased_at >= DC_MIN(seen.lease * DC_SECOND / 4, interval))) {
        renewed = renew_leases(watchdog, db, &seen);
    }
    bool stop_is_news = is_stopping(watchdog) && !watchdog->told_of_stop;
    if (stop_is_news || stepped || now - seen.confirmed_at >= interval) {
        beaten = dc_watchdog_beat(watchdog, db);
        watchdog->told_of_stop |= stop_is_news && beaten == DC_OK;
    }
    if (watchdog->stack[0] != '\0' &&
        dc_owner_note_stack(watchdog->setup.owner, db, watchdog->stack, 0) == DC_OK) {
        watchdog->stack[0] = '\0';
    }
    if (renewed == DC_OK && beaten == DC_OK) {
        watchdog->clock_difference = clock_difference;
        return cut_batch(watchdog, db) == DC_OK;
    }
    return renewed == DC_BUSY && beaten == DC_OK;
}

static bool keep_alive(dc_watchdog *watchdog)
{
    bool borrows = watchdog->problem[0] != '\0';
    bool reached = keep_alive_on(watchdog, borrows ? watchdog->borrowed_db : watchdog->own_db);
    if (!reached && keep_alive_on(watchdog, borrows ? watchdog->own_db : watchdog->borrowed_db)) {
        reached = true;
        /* The first failure may have been chance. */
        bool refused = dc_db_execute(watchdog->own_db, NULL, NULL, "SELECT 1") != DC_OK;
        dc_format(watchdog->problem, DC_ERROR_SIZE, "%s", refused ? watchdog->own_db->error : "");
    }
    dc_mysql_hang_up(watchdog->own_db);
    return reached;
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
            vitals->row_has_stack = setup->options != NULL;
        }
    }
    if (now >= vitals->end_at) {
        setup->recorder->flight->over_limit = 1;
        setup->end_process(setup->context);
    }
    if (now >= vitals->poke_at) {
        host->poke(host);
    }
}

/* Returns false when it is time to quit. */
static bool rest(dc_watchdog *watchdog, dc_time span)
{
    dc_vitals *vitals = dc_watchdog_lock(watchdog);
    if (!watchdog->quit) {
        dc_monitor_wait(watchdog->monitor, span);
    }
    volatile dc_flight *flight = watchdog->setup.recorder->flight;
    flight->awake_at = dc_monotonic();
    if (watchdog->setup.host->wants_stop(watchdog->setup.host)) {
        flight->stopping = 1;
    }
    if (vitals->call_started != 0) {
        attend_to_call(watchdog, vitals);
    } else {
        watchdog->stack[0] = '\0';
    }
    bool quit = watchdog->quit;
    dc_watchdog_unlock(watchdog);
    return !quit;
}

static void watch(void *argument)
{
    dc_watchdog *watchdog = argument;
    const dc_watchdog_setup *setup = &watchdog->setup;
    if (setup->options != NULL) {
        /* A dead socket must be given up in time to beat on a new one. */
        watchdog->own_db = dc_mysql_new(setup->options, 0, setup->owner->settings->dead_after / 3);
        watchdog->borrowed_db = dc_mysql_borrow(setup->run_db);
    }
    bool healthy = true;
    while (rest(watchdog, healthy ? TICK : RETRY_PAUSE)) {
        healthy = setup->options == NULL || keep_alive(watchdog);
        /* The delete of the item before a slow one must not wait for that one's end. */
        dc_time call_started = dc_watchdog_read(watchdog).call_started;
        if (setup->options != NULL && call_started != 0 && dc_monotonic() - call_started > TICK) {
            dc_mysql_follow_up(watchdog->borrowed_db, watchdog->own_db);
        }
    }
    if (setup->options != NULL) {
        dc_mysql_free(watchdog->borrowed_db);
        dc_mysql_free(watchdog->own_db);
        dc_mysql_thread_end();
    }
}

dc_watchdog *dc_watchdog_start(const dc_watchdog_setup *setup)
{
    dc_watchdog *watchdog = dc_alloc(1, sizeof *watchdog);
    *watchdog = (dc_watchdog){.setup = *setup,
                              .clock_difference = dc_wall_clock() - dc_monotonic(),
                              .monitor = dc_monitor_new(),
                              .vitals = {.moved_at = dc_monotonic(), .confirmed_at = dc_monotonic()}};
    watchdog->thread = dc_thread_start(watch, watchdog);
    if (watchdog->thread == NULL) {
        dc_monitor_free(watchdog->monitor);
        free(watchdog);
        return NULL;
    }
    return watchdog;
}

void dc_watchdog_stop(dc_watchdog *watchdog, char problem[DC_ERROR_SIZE])
{
    dc_monitor_lock(watchdog->monitor);
    watchdog->quit = true;
    dc_monitor_notify(watchdog->monitor);
    dc_monitor_unlock(watchdog->monitor);
    dc_thread_join(watchdog->thread);
    dc_format(problem, DC_ERROR_SIZE, "%s", watchdog->problem);
    dc_monitor_free(watchdog->monitor);
    free(watchdog);
}
