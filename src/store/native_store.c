#include "src/store/native_store.h"

#include "src/os/os.h"

#include <string.h>

/* The payloads of a batch. A larger payload goes alone. */
#define BATCH_BYTES ((size_t)4 << 20)

/* Bounds on how far past the head of the queue a contested claim looks. */
#define MOST_RIVALS 64
#define LONGEST_STRIDE 16

/* So many claimable rows, of all queues, are quicker to sort than a queue's delayed items are to walk past.
 */
#define FEW ((size_t)200)

enum { COLUMN_ID, COLUMN_CREATED, COLUMN_FINGERPRINT, COLUMN_SIZE, COLUMN_DATA };

static long long host_now(const dc_native_store *self)
{
    return dc_wall_clock() / DC_SECOND + self->clock_offset;
}

/* The thread cannot ask the host for the time, so it is kept as a difference from the system's. */
static long long read_host_clock(dc_native_store *self)
{
    long long now = self->host->now(self->host);
    long long offset = now - dc_wall_clock() / DC_SECOND;
    /* The second may have turned between the two readings. */
    self->clock_offset = offset == -1 ? 0 : offset;
    return now;
}

static void tell_watchdog(const dc_native_store *self, dc_time leased_at)
{
    dc_vitals *vitals = dc_watchdog_lock(self->watchdog);
    vitals->leased_at = leased_at;
    vitals->cut_at = 0;
    vitals->batch = self->ids;
    vitals->batch_size = self->id_count;
    vitals->lease = self->lease_seconds;
    vitals->clock_offset = self->clock_offset;
    dc_watchdog_unlock(self->watchdog);
}

/* Reads on from the cursor, without locks. A payload over its share of the bytes is left for load(). */
static dc_status scan(dc_native_store *self, size_t limit, size_t offset)
{
    dc_sql sql = {0};
    dc_sql_add(&sql,
               "SELECT item_id, created, " DC_FINGERPRINT
               ", LENGTH(data), IF(LENGTH(data) > %zu, NULL, data) FROM {queue} %s "
               "WHERE name = ? AND expire = 0",
               BATCH_BYTES / limit,
               self->lacks_index ? ""
               : self->sparse    ? "FORCE INDEX (expire)"
                                 : "FORCE INDEX (name_created)");
    dc_sql_bind(&sql, self->queue);
    const char *onward = self->store.newest_first ? "<" : ">";
    const char *order = self->store.newest_first ? " DESC" : "";
    if (self->has_cursor) {
        dc_sql_add(&sql, " AND (created %s %lld OR (created = %lld AND item_id %s %lld))", onward,
                   self->cursor_created, self->cursor_created, onward, self->cursor_id);
    }
    dc_sql_add(&sql, " ORDER BY created%s, item_id%s LIMIT %zu OFFSET %zu", order, order, limit, offset);
    dc_result_free(&self->rows);
    return dc_db_run(self->db, &sql, &self->rows);
}

static void copy_key(char key[DC_KEY_SIZE], dc_cell cell)
{
    memcpy(key, cell.bytes, DC_MIN(cell.size, DC_KEY_SIZE - 1));
}

/* Turns scanned rows into a batch, and may move the cursor past those it looked at. */
static void select_items(dc_native_store *self, dc_batch *batch, const dc_id_map *marks, bool move_cursor)
{
    const dc_result *rows = &self->rows;
    size_t bytes = 0;
    self->largest_payload = 0;
    for (size_t row = 0; row < dc_result_rows(rows); row++) {
        long long id = dc_result_number(rows, row, COLUMN_ID);
        size_t size = (size_t)dc_result_number(rows, row, COLUMN_SIZE);
        if (batch->count > 0 && bytes + size > BATCH_BYTES) {
            self->largest_payload = DC_MAX(self->largest_payload, size);
            return;
        }
        if (move_cursor) {
            self->has_cursor = true;
            self->cursor_created = dc_result_number(rows, row, COLUMN_CREATED);
            self->cursor_id = id;
        }
        if (dc_id_map_get(marks, id) < 0) {
            continue;
        }
        bytes += size;
        self->largest_payload = DC_MAX(self->largest_payload, size);
        dc_item *item = &batch->items[batch->count++];
        *item = (dc_item){.id = id,
                          .data = size == 0 ? "" : dc_result_text(rows, row, COLUMN_DATA),
                          .size = size,
                          .created = dc_result_number(rows, row, COLUMN_CREATED)};
        copy_key(item->key, dc_result_cell(rows, row, COLUMN_ID));
        copy_key(item->fingerprint, dc_result_cell(rows, row, COLUMN_FINGERPRINT));
    }
}

/* Processes that all go for the head of the queue wait for each other's commits, one by one. After
 * losing a claim, each looks a random way further on. */
static size_t pick_offset(const dc_native_store *self, size_t limit)
{
    unsigned char chance = 0;
    if (self->rivals == 0 || !dc_random(&chance, 1)) {
        return 0;
    }
    return chance % (self->rivals + 1) * DC_MIN(limit, LONGEST_STRIDE);
}

static dc_status lease_batch(dc_native_store *self, dc_batch *batch)
{
    size_t wanted = batch->count;
    dc_time sent = dc_monotonic();
    dc_status status =
        dc_lease_take(self->db, self->lease, batch, read_host_clock(self) + self->lease_seconds);
    for (self->id_count = 0; self->id_count < batch->count; self->id_count++) {
        self->ids[self->id_count] = batch->items[self->id_count].id;
    }
    self->claimed_at = sent;
    tell_watchdog(self, sent);
    self->rivals =
        batch->count < wanted ? DC_MIN(self->rivals + 4, MOST_RIVALS) : self->rivals - (self->rivals > 0);
    return status;
}

static dc_status claim(dc_store *store, dc_batch *batch, size_t limit, const dc_id_map *marks)
{
    dc_native_store *self = (dc_native_store *)store;
    dc_status status = DC_OK;
    if (!self->reclaimed) {
        self->reclaimed = true;
        status = dc_lease_reclaim_expired(self->db, self->queue, self->job, read_host_clock(self));
    }

    bool from_head = !self->has_cursor;
    while (status == DC_OK && batch->count == 0) {
        size_t rows = DC_MAX(DC_MIN(limit, BATCH_BYTES / (self->largest_payload + 1)), 1);
        size_t offset = pick_offset(self, rows);
        status = scan(self, rows, offset);
        select_items(self, batch, marks, offset == 0);
        self->scanned += dc_result_rows(&self->rows);
        self->sparse &= self->scanned < 2 * FEW;
        bool dry = dc_result_rows(&self->rows) == 0;

        if (status == DC_NO_INDEX && !self->lacks_index) {
            /* Some sites have replaced core's index with one of their own. */
            self->lacks_index = true;
            status = DC_OK;
        } else if (batch->count > 0) {
            status = lease_batch(self, batch);
        } else if (offset > 0) {
            self->rivals = 0;
        } else if (dry && from_head) {
            break;
        } else if (dry) {
            /* Items can be released, or committed late, behind the cursor. */
            from_head = true;
            self->has_cursor = false;
        }
    }
    return status == DC_NO_TABLE && dc_result_rows(&self->rows) == 0 ? DC_OK : status;
}

static dc_status load(dc_store *store, dc_item *item, bool *gone)
{
    dc_native_store *self = (dc_native_store *)store;
    dc_status status = DC_OK;

    /* After a freeze or an outage the lease may have run out and gone to another consumer. */
    if (dc_monotonic() - dc_watchdog_read(self->watchdog).leased_at > self->lease_seconds * DC_SECOND / 2) {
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
static bool confirm_sent(dc_native_store *self, dc_batch *batch)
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

static dc_status settle(dc_store *store, dc_batch *batch)
{
    dc_native_store *self = (dc_native_store *)store;
    (void)confirm_sent(self, batch);
    bool delays = false;
    size_t cut_at = dc_watchdog_read(self->watchdog).cut_at;
    for (size_t i = 0; i < batch->count; i++) {
        dc_item *item = &batch->items[i];
        /* What the watchdog has given back may be another's by now, even with the same expiry. */
        if (cut_at > 0 && i >= cut_at && dc_item_is_due(item)) {
            item->fate = DC_FATE_KEEP;
        }
        delays |= dc_item_is_due(item) && item->fate == DC_FATE_DELAY;
        self->has_cursor &= !(dc_item_is_due(item) && item->fate == DC_FATE_RELEASE);
    }
    dc_status status = dc_lease_settle(self->db, self->lease, batch, delays ? read_host_clock(self) : 0);
    for (size_t i = 0; i < batch->count && (status == DC_OK || status == DC_LOST); i++) {
        batch->items[i].settled |= dc_item_is_due(&batch->items[i]);
    }
    return status;
}

static dc_status settle_soon(dc_store *store, dc_batch *batch)
{
    dc_native_store *self = (dc_native_store *)store;
    /* After a renewal the items have another expiry, which only a fenced write finds. */
    bool is_plain =
        confirm_sent(self, batch) && dc_watchdog_read(self->watchdog).leased_at == self->claimed_at;
    self->sent = is_plain ? dc_lease_send_deletes(self->db, self->lease, batch) : 0;
    for (size_t i = 0; i < batch->count && self->sent > 0; i++) {
        dc_item *item = &batch->items[i];
        item->sent = dc_item_is_due(item);
        item->settled |= item->sent;
    }
    return self->sent > 0 ? DC_OK : settle(store, batch);
}

static dc_status reset(dc_store *store)
{
    ((dc_native_store *)store)->has_cursor = false;
    return DC_OK;
}

void dc_native_store_init(dc_native_store *self)
{
    *self = (dc_native_store){.store = {.batched = true,
                                        .claim = claim,
                                        .load = load,
                                        .settle = settle,
                                        .settle_soon = settle_soon,
                                        .reset = reset}};
}

void dc_native_store_free(dc_native_store *self)
{
    dc_result_free(&self->rows);
    dc_result_free(&self->large_payload);
}

dc_status dc_native_store_look(dc_db *db, const char *queue, long long now, dc_look *look)
{
    dc_result row;
    dc_status status = dc_db_select(db, &row, DC_BIND(queue),
                                    "SELECT COUNT(*), SUM(CASE WHEN name = ? THEN 1 ELSE 0 END) FROM "
                                    "(SELECT name FROM {queue} WHERE expire < %lld LIMIT %zu) c",
                                    DC_MAX(now, 1), FEW);
    *look = (dc_look){.sparse = dc_result_number(&row, 0, 0) < (long long)FEW,
                      .has_items = dc_result_number(&row, 0, 1) > 0};
    dc_result_free(&row);
    if (status == DC_OK && !look->sparse && !look->has_items) {
        status = dc_db_execute(db, &look->has_items, DC_BIND(queue),
                               "SELECT item_id FROM {queue} WHERE name = ? LIMIT 1");
    }
    return status == DC_NO_TABLE ? DC_OK : status;
}
