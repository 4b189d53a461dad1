#include "src/store/scan.h"

#include "src/os/os.h"

#include <string.h>

/* For so many rows, it pays to assume that no other consumer wants them. */
#define MANY 100

/* The most stripes that a contested queue is divided into, and the most ids in a row of one. */
#define MOST_RIVALS 250
#define WIDEST_STRIPE 16

/* An operator can put an item behind the cursor, to run first. So the scan starts over this often, but with
 * no more than such a share of its time. */
#define LOOK_BACK_INTERVAL (250 * DC_MS)
#define LOOK_BACK_SHARE 20

enum { COLUMN_ID, COLUMN_CREATED, COLUMN_FINGERPRINT, COLUMN_SIZE, COLUMN_DATA };

/* Processes that all go for the head of the queue wait for each other's commits, one by one. After losing a
 * claim, each takes the ids of a random stripe. The server tells those by the index alone, where an offset
 * would have it read every row that the rivals hold. The hash fills all stripes also where ids go up in
 * steps, as in a cluster. */
static void add_stripe(const dc_scan *self, dc_sql *sql, size_t limit)
{
    long long stripes = (long long)self->rivals;
    dc_sql_add(sql, " AND CRC32(item_id DIV %zu) MOD %lld = %lld", DC_MIN(limit, WIDEST_STRIPE), stripes,
               dc_random_below(stripes));
}

static bool is_striped(const dc_scan *self)
{
    return self->rivals > 1;
}

static dc_cursor *cursor_of(dc_scan *self)
{
    return is_striped(self) ? &self->stripe_cursor : &self->cursor;
}

/* Reads on from the cursor, without locks. A payload over its share of the bytes is left for later. */
static dc_status read_on(dc_scan *self, dc_db *db, size_t limit)
{
    dc_sql sql = {0};
    dc_sql_add(&sql,
               "SELECT item_id, created, " DC_FINGERPRINT
               ", LENGTH(data), IF(LENGTH(data) > %zu, NULL, data) FROM {queue} %s "
               "WHERE name = ? AND expire = 0",
               DC_BATCH_BYTES / limit,
               self->lacks_index ? ""
               : self->sparse    ? "FORCE INDEX (expire)"
                                 : "FORCE INDEX (name_created)");
    dc_sql_bind(&sql, self->queue);
    const char *onward = self->newest_first ? "<" : ">";
    const char *order = self->newest_first ? " DESC" : "";
    const dc_cursor *cursor = cursor_of(self);
    if (cursor->is_set) {
        dc_sql_add(&sql, " AND (created %s %lld OR (created = %lld AND item_id %s %lld))", onward,
                   cursor->created, cursor->created, onward, cursor->id);
    }
    if (is_striped(self)) {
        add_stripe(self, &sql, limit);
    }
    dc_sql_add(&sql, " ORDER BY created%s, item_id%s LIMIT %zu", order, order, limit);
    dc_sql_add(&sql, "%s", self->skips_locked ? DC_UNLOCKED : "");
    dc_result_free(&self->rows);
    return dc_db_run(db, &sql, &self->rows);
}

static void copy_key(char key[DC_KEY_SIZE], dc_cell cell)
{
    memcpy(key, cell.bytes, DC_MIN(cell.size, DC_KEY_SIZE - 1));
}

/* Turns scanned rows into a batch, and moves the cursor past those it looked at. */
static void select_items(dc_scan *self, dc_batch *batch, const dc_claim *claim)
{
    const dc_result *rows = &self->rows;
    size_t bytes = 0;
    self->largest_payload = 0;
    for (size_t row = 0; row < dc_result_rows(rows) && batch->count < claim->limit; row++) {
        long long id = dc_result_number(rows, row, COLUMN_ID);
        size_t size = (size_t)dc_result_number(rows, row, COLUMN_SIZE);
        if (batch->count > 0 && bytes + size > DC_BATCH_BYTES) {
            self->largest_payload = DC_MAX(self->largest_payload, size);
            return;
        }
        *cursor_of(self) = (dc_cursor){true, dc_result_number(rows, row, COLUMN_CREATED), id};
        if (dc_id_map_get(claim->marks, id) < 0) {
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

static dc_status lease_batch(dc_scan *self, dc_db *db, dc_lease *lease, const dc_claim *claim,
                             dc_batch *batch)
{
    size_t wanted = batch->count;
    self->leased_at = dc_monotonic();
    dc_lease_terms terms = claim->terms;
    terms.all_or_none = wanted >= MANY && !self->has_met_rival;
    terms.is_impatient = !self->skips_locked;
    dc_status status = dc_lease_take(db, lease, batch, &terms);
    if (status == DC_BUSY) {
        self->skips_locked = true;
        self->cursor.is_set = false;
        return DC_OK;
    }
    if (batch->count == wanted) {
        self->rivals -= self->rivals > 0;
        return status;
    }
    self->has_met_rival = true;
    self->stripe_cursor = *cursor_of(self);
    self->rivals = DC_MIN(DC_MAX(2 * self->rivals + 8, self->peers / 2), MOST_RIVALS);
    return status;
}

dc_status dc_scan_claim(dc_scan *scan, dc_db *db, dc_lease *lease, const dc_claim *claim, dc_batch *batch)
{
    dc_time began = dc_monotonic();
    bool looks_back = began >= scan->look_back_at;
    scan->cursor.is_set &= !looks_back;
    bool may_start_over = scan->cursor.is_set;
    dc_status status = DC_OK;
    /* Grows while only marked rows come up. */
    size_t reach = claim->limit;
    while (status == DC_OK && batch->count == 0) {
        size_t rows = DC_MAX(DC_MIN(reach, DC_BATCH_BYTES / (scan->largest_payload + 1)), 1);
        status = read_on(scan, db, rows);
        select_items(scan, batch, claim);
        size_t found = dc_result_rows(&scan->rows);
        scan->scanned += found;
        scan->sparse &= scan->scanned < 2 * (size_t)DC_FEW_ROWS;

        if (status == DC_NO_INDEX && !scan->lacks_index) {
            /* Some sites have replaced core's index with one of their own. */
            scan->lacks_index = true;
            status = DC_OK;
        } else if (batch->count > 0) {
            status = lease_batch(scan, db, lease, claim, batch);
        } else if (found == 0 && is_striped(scan)) {
            scan->rivals = 0;
        } else if (found == 0 && !may_start_over) {
            break;
        } else if (found == 0) {
            /* Items can be released, or committed late, behind the cursor. */
            may_start_over = scan->cursor.is_set = false;
        } else {
            reach = DC_MIN(2 * reach, DC_BATCH_MAX);
        }
    }
    if (looks_back) {
        scan->look_back_at = began + DC_MAX(LOOK_BACK_INTERVAL, LOOK_BACK_SHARE * (dc_monotonic() - began));
    }
    return status == DC_NO_TABLE && dc_result_rows(&scan->rows) == 0 ? DC_OK : status;
}
