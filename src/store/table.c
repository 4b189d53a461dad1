#include "src/store/table.h"

#include "src/db/mysql_db.h"
#include "src/os/os.h"
#include "src/store/joint_delete.h"

static long long host_now(const dc_table *self)
{
    return dc_wall_clock() / DC_SECOND + self->clock_offset;
}

/* The thread cannot ask the host for the time, so it is kept as a difference from the system's. */
static long long read_host_clock(dc_table *self)
{
    long long now = self->host->now(self->host);
    long long offset = now - dc_wall_clock() / DC_SECOND;
    /* The second may have turned between the two readings. */
    self->clock_offset = offset == -1 ? 0 : offset;
    return now;
}

/* Whether the batch has the expiry that it was claimed with, and the watchdog has given none of it back. */
static bool is_as_claimed(const dc_table *self)
{
    dc_vitals vitals = dc_watchdog_read(self->watchdog);
    return vitals.leased_at == self->leased_at && vitals.cut_at == 0;
}

static dc_status claim(dc_source *source, dc_batch *batch, size_t limit, const dc_id_map *marks)
{
    dc_table *self = (dc_table *)source;
    dc_status status = DC_OK;
    long long now = read_host_clock(self);
    if (!self->reclaimed) {
        self->reclaimed = true;
        status = dc_lease_reclaim_expired(self->db, self->scan.queue, self->job, now);
        status = status == DC_NO_TABLE ? DC_OK : status;
    }
    self->scan.newest_first = source->newest_first;
    dc_claim wanted = {.limit = limit,
                       .marks = marks,
                       .terms = {.expire = now + self->lease_seconds, .reckoned_at = dc_monotonic()}};
    if (status == DC_OK) {
        status = dc_scan_claim(&self->scan, self->db, self->lease, &wanted, batch);
    }
    batch->count = status == DC_OK ? batch->count : 0;
    source->contested = self->scan.has_met_rival;

    dc_vitals *vitals = dc_watchdog_lock(self->watchdog);
    for (size_t i = 0; i < batch->count; i++) {
        self->ids[i] = batch->items[i].id;
    }
    vitals->batch = self->ids;
    vitals->batch_size = batch->count;
    vitals->cut_at = 0;
    vitals->leased_at = self->leased_at = self->scan.leased_at;
    vitals->lease = self->lease_seconds;
    vitals->clock_offset = self->clock_offset;
    dc_watchdog_unlock(self->watchdog);
    return status;
}

static dc_status load(dc_source *source, dc_item *item, bool *gone)
{
    dc_table *self = (dc_table *)source;
    dc_status status = DC_OK;

    dc_vitals vitals = dc_watchdog_read(self->watchdog);
    /* Behind a slow item, the watchdog may have given it back. */
    *gone = vitals.cut_at > 0 && item->id != self->ids[vitals.cut_at - 1];

    /* After a freeze or an outage the lease may have run out and gone to another consumer. */
    if (!*gone && dc_monotonic() - vitals.leased_at > self->lease_seconds * DC_SECOND / 2) {
        bool holds = false;
        status = dc_lease_renew(self->db, self->lease->owner, host_now(self) + self->lease_seconds);
        if (status == DC_OK || status == DC_BUSY) {
            status = dc_lease_holds(self->db, self->lease->owner, item->id, &holds);
        }
        *gone = !holds;
    }
    if (status != DC_OK || *gone || item->data != NULL) {
        return status;
    }

    dc_result_free(&self->large_payload);
    status = dc_db_select(self->db, &self->large_payload, NULL,
                          "SELECT data FROM {queue} WHERE item_id = %lld", item->id);
    dc_cell payload = dc_result_cell(&self->large_payload, 0, 0);
    item->data = payload.bytes;
    item->size = payload.size;
    *gone = payload.bytes == NULL;
    return status;
}

/* Items whose delete has missed any of them are due again. False then. */
static bool confirm_sent(dc_table *self, dc_batch *batch)
{
    bool confirmed = self->sent == 0 || dc_mysql_answer(self->db) == self->sent;
    for (size_t i = 0; i < batch->count && self->sent > 0; i++) {
        dc_item *item = &batch->items[i];
        item->settled &= confirmed || !item->sent;
        item->sent = false;
    }
    self->sent = 0;
    return confirmed;
}

/* What the watchdog has given back may be another's by now, even with the same expiry. But its write may have
 * failed, so whatever the owner row still lists of those items is given back here. */
static dc_status finish_cut(dc_table *self, dc_batch *batch)
{
    size_t cut_at = dc_watchdog_read(self->watchdog).cut_at;
    dc_id_map unwanted = {0};
    for (size_t i = cut_at; cut_at > 0 && i < batch->count; i++) {
        if (dc_item_is_due(&batch->items[i])) {
            batch->items[i].fate = DC_FATE_KEEP;
            dc_id_map_set(&unwanted, batch->items[i].id, 1);
        }
    }
    dc_status status = DC_OK;
    if (unwanted.count > 0) {
        self->scan.cursor.is_set = false;
        status = dc_lease_give_up(self->db, self->lease->owner, &unwanted);
    }
    dc_id_map_free(&unwanted);
    return status;
}

static dc_status settle_fenced(dc_table *self, dc_batch *batch)
{
    dc_status status = finish_cut(self, batch);
    bool delays = false;
    for (size_t i = 0; i < batch->count; i++) {
        const dc_item *item = &batch->items[i];
        delays |= dc_item_is_due(item) && item->fate == DC_FATE_DELAY;
        self->scan.cursor.is_set &= !(dc_item_is_due(item) && item->fate == DC_FATE_RELEASE);
    }
    return status == DC_OK ? dc_lease_settle(self->db, self->lease, batch, delays ? read_host_clock(self) : 0)
                           : status;
}

static dc_status settle(dc_source *source, dc_batch *batch)
{
    dc_table *self = (dc_table *)source;
    (void)confirm_sent(self, batch);
    bool is_all = false;
    dc_status status = dc_lease_delete_finished(self->db, self->lease, batch, &is_all);
    if (status == DC_OK && !is_all) {
        status = settle_fenced(self, batch);
    }
    for (size_t i = 0; i < batch->count && (status == DC_OK || status == DC_LOST); i++) {
        batch->items[i].settled |= dc_item_is_due(&batch->items[i]);
    }
    return status;
}

static dc_status settle_soon(dc_source *source, dc_batch *batch)
{
    dc_table *self = (dc_table *)source;
    /* After a renewal the items have another expiry, which only a fenced write finds. */
    bool is_plain = confirm_sent(self, batch) && is_as_claimed(self);
    self->sent = is_plain ? dc_lease_send_deletes(self->db, self->lease, batch) : 0;
    for (size_t i = 0; i < batch->count && self->sent > 0; i++) {
        dc_item *item = &batch->items[i];
        item->sent = dc_item_is_due(item);
        item->settled |= item->sent;
    }
    return self->sent > 0 ? DC_OK : settle(source, batch);
}

static dc_status delete_within(dc_source *source, dc_db *workers, const dc_batch *batch, bool *holds)
{
    dc_table *self = (dc_table *)source;
    return dc_joint_delete(workers, self->db, self->lease, batch, holds);
}

static dc_status reset(dc_source *source)
{
    dc_table *self = (dc_table *)source;
    self->scan.cursor.is_set = false;
    return DC_OK;
}

void dc_table_init(dc_table *self)
{
    *self = (dc_table){.source = {.claim = claim,
                                  .load = load,
                                  .settle = settle,
                                  .settle_soon = settle_soon,
                                  .delete_within = delete_within,
                                  .reset = reset}};
}

void dc_table_free(dc_table *self)
{
    dc_result_free(&self->scan.rows);
    dc_result_free(&self->large_payload);
}
