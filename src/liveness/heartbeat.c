#include "src/liveness/heartbeat.h"

#include "src/liveness/ticker.h"
#include "src/store/lease.h"

#include <stdlib.h>

#define TICK (50 * DC_MS)
#define RETRY_PAUSE (200 * DC_MS)
/* A change of the wall clock by more than this may have ended the leases. */
#define CLOCK_STEP (500 * DC_MS)
/* The longest that an item holds up the rest of its batch. */
#define CUT_AFTER DC_SECOND

struct dc_heartbeat {
    dc_watchdog *watchdog;
    const dc_owner *owner;
    dc_ticker *ticker;

    /* The thread's own. */
    dc_db *own_db;
    dc_db *borrowed_db;
    char problem[DC_ERROR_SIZE]; /* why it borrows; "" while it does not */
    bool told_of_stop;
    dc_time cut_for;          /* the start of the call whose batch it has cut */
    dc_time wrote_stack_of;   /* the time at which the last stack that it wrote was found */
    dc_time clock_difference; /* wall less monotonic, when all was last up to date */
};

static dc_status renew_leases(dc_heartbeat *self, dc_db *db, const dc_vitals *seen)
{
    dc_time sent = dc_monotonic();
    long long expire = dc_wall_clock() / DC_SECOND + seen->clock_offset + seen->lease;
    dc_status status = dc_lease_renew(db, self->owner->id, expire);

    dc_vitals *vitals = dc_watchdog_lock(self->watchdog);
    if (status == DC_OK && vitals->leased_at == seen->leased_at) {
        vitals->leased_at = sent;
    }
    dc_watchdog_unlock(self->watchdog);
    return status;
}

/* Asked once the owner row has been read. If the call is still under way then, the row is of its batch, and a
 * write that comes too late finds the row changed. */
static bool is_in_same_call(void *context)
{
    dc_heartbeat *self = context;
    return dc_watchdog_read(self->watchdog).call_started == self->cut_for;
}

/* A slow item keeps its lease, but those behind it in its batch go to other processes. */
static dc_status cut_batch(dc_heartbeat *self, dc_db *db)
{
    dc_id_map behind = {0};
    dc_vitals *vitals = dc_watchdog_lock(self->watchdog);
    dc_time patience = DC_MIN(CUT_AFTER, self->owner->settings->lock_timeout / 2);
    if (vitals->call_started != 0 && vitals->leased_at != 0 && vitals->call_started != self->cut_for &&
        dc_monotonic() - vitals->call_started > patience) {
        self->cut_for = vitals->call_started;
        long long item = strtoll(vitals->item, NULL, 10);
        vitals->cut_at = 1;
        while (vitals->cut_at < vitals->batch_size && vitals->batch[vitals->cut_at - 1] != item) {
            vitals->cut_at++;
        }
        for (size_t i = vitals->cut_at; i < vitals->batch_size; i++) {
            dc_id_map_set(&behind, vitals->batch[i], 1);
        }
    }
    dc_watchdog_unlock(self->watchdog);
    dc_status status =
        behind.count == 0 ? DC_OK : dc_lease_give_up_if(db, self->owner->id, &behind, is_in_same_call, self);
    self->cut_for = status == DC_OK ? self->cut_for : 0;
    dc_id_map_free(&behind);
    return status;
}

/* Returns false when the database is out of reach. */
static bool keep_alive_on(dc_heartbeat *self, dc_db *db)
{
    dc_vitals seen = dc_watchdog_read(self->watchdog);
    dc_time now = dc_monotonic();
    dc_time interval = dc_owner_beat_interval(self->owner);
    dc_time clock_difference = dc_wall_clock() - now;
    bool stepped = llabs(clock_difference - self->clock_difference) > CLOCK_STEP;
    dc_status renewed = DC_OK;
    dc_status beaten = DC_OK;

    /* Leases first, and even when the run's lock is lost: the item in flight is still running. */
    if (seen.leased_at != 0 &&
        (stepped || now - seen.leased_at >= DC_MIN(seen.lease * DC_SECOND / 4, interval))) {
        renewed = renew_leases(self, db, &seen);
    }
    bool stop_is_news = dc_watchdog_is_stopping(self->watchdog) && !self->told_of_stop;
    if (stop_is_news || stepped || now - seen.confirmed_at >= interval) {
        beaten = dc_watchdog_beat(self->watchdog, db);
        self->told_of_stop |= stop_is_news && beaten == DC_OK;
    }
    char stack[DC_STACK_SIZE];
    if (beaten == DC_OK && seen.stack_found_at != self->wrote_stack_of &&
        dc_watchdog_copy_stack(self->watchdog, stack) &&
        dc_owner_note_stack(self->owner, db, stack, 0) == DC_OK) {
        self->wrote_stack_of = seen.stack_found_at;
    }
    if (renewed == DC_OK && beaten == DC_OK) {
        self->clock_difference = clock_difference;
        return cut_batch(self, db) == DC_OK;
    }
    return renewed == DC_BUSY && beaten == DC_OK;
}

static bool keep_alive(dc_heartbeat *self)
{
    if (self->problem[0] != '\0' && keep_alive_on(self, self->borrowed_db)) {
        return true;
    }
    self->problem[0] = '\0';
    bool reached = keep_alive_on(self, self->own_db);
    if (!reached && dc_mysql_was_refused(self->own_db) && keep_alive_on(self, self->borrowed_db)) {
        reached = true;
        /* The first refusal may have been chance. */
        bool refused = dc_db_execute(self->own_db, NULL, NULL, "SELECT 1") != DC_OK;
        dc_format(self->problem, DC_ERROR_SIZE, "%s", refused ? self->own_db->error : "");
    }
    return reached;
}

static dc_time tick(void *context)
{
    dc_heartbeat *self = context;
    bool reached = keep_alive(self);
    /* The delete of the item before a slow one must not wait for that one's end. */
    dc_time call_started = dc_watchdog_read(self->watchdog).call_started;
    if (call_started != 0 && dc_monotonic() - call_started > TICK) {
        dc_mysql_follow_up(self->borrowed_db, self->own_db);
    }
    dc_mysql_hang_up(self->own_db);
    return reached ? TICK : RETRY_PAUSE;
}

static void end(void *context)
{
    (void)context;
    dc_mysql_thread_end();
}

static void free_heartbeat(dc_heartbeat *self)
{
    dc_mysql_free(self->borrowed_db);
    dc_mysql_free(self->own_db);
    free(self);
}

dc_heartbeat *dc_heartbeat_start(dc_watchdog *watchdog, const dc_owner *owner, dc_db *run_db)
{
    dc_heartbeat *self = dc_alloc(1, sizeof *self);
    *self = (dc_heartbeat){.watchdog = watchdog,
                           .owner = owner,
                           /* A silent socket must be given up in time to beat on a new one. */
                           .own_db =
                               dc_mysql_new(dc_mysql_options_of(run_db), 0, owner->settings->dead_after / 3),
                           .borrowed_db = dc_mysql_borrow(run_db),
                           .clock_difference = dc_wall_clock() - dc_monotonic()};
    self->ticker = dc_ticker_start((dc_ticker_setup){TICK, tick, end, self});
    if (self->ticker == NULL) {
        free_heartbeat(self);
        return NULL;
    }
    return self;
}

void dc_heartbeat_stop(dc_heartbeat *heartbeat, char problem[DC_ERROR_SIZE])
{
    problem[0] = '\0';
    if (heartbeat != NULL) {
        dc_ticker_stop(heartbeat->ticker);
        dc_format(problem, DC_ERROR_SIZE, "%s", heartbeat->problem);
        free_heartbeat(heartbeat);
    }
}
