#include "src/store/twins.h"

#include "src/os/os.h"
#include "src/store/distinct.h"
#include "src/store/lease.h"

#include <stdlib.h>
#include <string.h>

/* Bounds on one read, which must end well within the connection's timeout. */
#define FIRST_PAGE 64
#define MOST_PAGE 20000
#define PAGE_BYTES (32LL << 20)
/* The ids that one statement names. */
#define MOST_IDS 500
/* The rows are read again after so many times as long as that took. */
#define REREAD_AFTER 20
/* Every turn reads at least this end of the queue, where rows that were committed late appear. */
#define TAIL_ROWS 2000
#define TAIL_BYTES (2LL << 20)

/* A row's note during a sweep. */
enum { UNLISTED, LISTED, READY, ASIDE, DROPPED, PAIRED };

/* The rows that share a digest with another, and may have to go. */
typedef struct {
    dc_twins *twins;
    dc_batch *batch;
    dc_time trusted_until;
    dc_id_map held; /* by id, the place in the batch from 1 */
    bool has_read_all;
    long long bytes; /* of the payloads that were read */
    dc_distinct known;

    uint64_t *suspect_digests;
    size_t suspect_count;
    dc_row **rows; /* those of one digest together */
    size_t row_count;

    /* The next delete. */
    dc_sql copies;
    dc_sql keepers;
    dc_sql keeper_of;
    size_t pairs;
} sweep;

/* Makes room for one more in an array whose size is the next power of two. */
static void *with_room(void *array, size_t count, size_t size)
{
    return (count & (count - 1)) == 0 ? dc_resize(array, DC_MAX(2 * count, 1), size) : array;
}

static void suspect(sweep *self, uint64_t digest)
{
    self->suspect_digests = with_room(self->suspect_digests, self->suspect_count, sizeof digest);
    self->suspect_digests[self->suspect_count++] = digest;
}

/* MySQL has dropped MD5, and SQLite has nothing else, so the host names its own. */
static const char *digest_sql(const dc_twins *twins)
{
    return twins->db->kind == DC_DB_MYSQL ? "SUBSTR(SHA2(data, 256), 1, 16)" : "SUBSTR({data_hash}, 1, 16)";
}

/* Takes in rows of an id, a digest and a size, and returns the sum of the sizes. */
static long long learn(sweep *self, const dc_result *rows)
{
    long long bytes = 0;
    for (size_t row = 0; row < dc_result_rows(rows); row++) {
        const char *text = dc_result_text(rows, row, 1);
        uint64_t digest = text == NULL ? 0 : strtoull(text, NULL, 16);
        if (dc_digests_add(&self->twins->digests, dc_result_number(rows, row, 0), digest)) {
            suspect(self, digest);
        }
        bytes += dc_result_number(rows, row, 2);
    }
    self->bytes += bytes;
    return bytes;
}

static dc_status read_listed_rows(sweep *self, const dc_sql *ids)
{
    if (ids->length == 0) {
        return DC_OK;
    }
    dc_result rows;
    dc_status status =
        dc_db_select(self->twins->db, &rows, NULL,
                     "SELECT item_id, %s, LENGTH(data) FROM {queue} WHERE item_id IN (%s) ORDER BY item_id",
                     digest_sql(self->twins), ids->text);
    (void)learn(self, &rows);
    dc_result_free(&rows);
    return status;
}

static dc_status read_new_rows(sweep *self)
{
    dc_twins *twins = self->twins;
    dc_result rows;
    dc_status status = dc_db_select(twins->db, &rows, NULL, "SELECT MAX(item_id) FROM {queue}");
    long long last = dc_result_number(&rows, 0, 0);
    dc_result_free(&rows);
    while (status == DC_OK && twins->read_up_to < last) {
        size_t page = twins->page > 0 ? twins->page : FIRST_PAGE;
        status = dc_db_select(twins->db, &rows, DC_BIND(twins->queue),
                              "SELECT item_id, %s, LENGTH(data) FROM {queue} WHERE name = ? AND "
                              "item_id > %lld AND item_id <= %lld ORDER BY item_id LIMIT %zu",
                              digest_sql(twins), twins->read_up_to, last, page);
        size_t found = dc_result_rows(&rows);
        if (status == DC_OK) {
            long long fits = PAGE_BYTES * (long long)found / (learn(self, &rows) + 1);
            twins->page = found < page ? page : (size_t)DC_MIN(fits + 1, MOST_PAGE);
            twins->read_up_to = found < page ? last : dc_result_number(&rows, found - 1, 0);
        }
        dc_result_free(&rows);
    }
    return status;
}

/* Reads the rows anew: all of them, or if it may, those that are not known to differ. */
static dc_status start_over(sweep *self, bool may_skip)
{
    dc_twins *twins = self->twins;
    dc_twins_free(twins);
    self->suspect_count = 0;
    self->bytes = 0;
    dc_time began = dc_monotonic();
    dc_status status = dc_distinct_load(twins->db, twins->queue, digest_sql(twins), &self->known);
    twins->read_up_to = twins->skipped_up_to = may_skip ? self->known.up_to : 0;
    self->has_read_all = twins->skipped_up_to == 0;
    if (status == DC_OK && !self->has_read_all) {
        status = read_listed_rows(self, &self->known.but);
    }
    dc_sql_free(&self->known.but);
    status = status == DC_OK ? read_new_rows(self) : status;
    if (status == DC_OK && !self->has_read_all) {
        status = dc_distinct_spend(twins->db, twins->queue, twins->digests.count);
    }
    twins->reread_at = dc_monotonic() + REREAD_AFTER * (dc_monotonic() - began);
    return status;
}

static void list_rows(sweep *self)
{
    const dc_digests *digests = &self->twins->digests;
    for (size_t i = 0; i < self->suspect_count; i++) {
        dc_row *row = dc_digests_newest(digests, self->suspect_digests[i]);
        bool is_due = row->note == UNLISTED && dc_digests_older(digests, row) != NULL;
        for (; is_due && row != NULL; row = dc_digests_older(digests, row)) {
            self->rows = with_room((void *)self->rows, self->row_count, sizeof(dc_row *));
            self->rows[self->row_count++] = row;
            row->note = LISTED;
        }
    }
}

static void add_id(dc_sql *list, long long id)
{
    dc_sql_add(list, "%s%lld", list->length > 0 ? "," : "", id);
}

/* Finds which of some listed rows are ready, and which are gone. */
static dc_status read_states(sweep *self, dc_row **rows, size_t count)
{
    dc_sql ids = {0};
    for (size_t i = 0; i < count; i++) {
        add_id(&ids, rows[i]->id);
    }
    dc_result found;
    dc_status status =
        dc_db_select(self->twins->db, &found, NULL,
                     "SELECT item_id, expire FROM {queue} WHERE item_id IN (%s)", dc_sql_text(&ids));
    for (size_t i = 0; i < count && status == DC_OK; i++) {
        rows[i]->is_gone = true;
    }
    for (size_t i = 0; i < dc_result_rows(&found); i++) {
        dc_row *row = dc_digests_find(&self->twins->digests, dc_result_number(&found, i, 0));
        row->is_gone = false;
        dc_row_state state = dc_expire_read(dc_result_number(&found, i, 1));
        row->note = state == DC_ROW_READY ? READY : state == DC_ROW_ASIDE ? ASIDE : LISTED;
    }
    dc_result_free(&found);
    dc_sql_free(&ids);
    return status;
}

static dc_status delete_copies(sweep *self)
{
    dc_sql may_go = {0};
    dc_sql_add(&may_go,
               "ON k.item_id = CASE c.item_id%s END WHERE c.item_id IN (%s) AND c.expire = 0 AND "
               "c.data = k.data AND c.name = k.name AND (k.expire = 0 OR k.item_id IN (0",
               dc_sql_text(&self->keeper_of), dc_sql_text(&self->copies));
    for (size_t i = 0; i < self->held.count && dc_monotonic() < self->trusted_until; i++) {
        add_id(&may_go, self->held.entries[i].id);
    }
    dc_sql_add(&may_go, "))");

    dc_sql sql = {.is_impatient = true};
    if (self->twins->db->kind == DC_DB_MYSQL) {
        dc_sql_add(&sql,
                   "START TRANSACTION; SELECT COUNT(*) FROM " DC_BY_ID
                   " WHERE item_id IN (%s) LOCK IN SHARE MODE; " DC_NO_WAIT
                   "DELETE c FROM {queue} c FORCE INDEX (PRIMARY) "
                   "STRAIGHT_JOIN {queue} k FORCE INDEX (PRIMARY) %s; COMMIT",
                   dc_sql_text(&self->keepers), dc_sql_text(&may_go));
    } else {
        dc_sql_add(&sql,
                   "DELETE FROM {queue} WHERE item_id IN (%s) AND item_id IN (SELECT item_id FROM ("
                   "SELECT c.item_id FROM {queue} c JOIN {queue} k %s ORDER BY 1 {for_update}) t)",
                   dc_sql_text(&self->copies), dc_sql_text(&may_go));
    }
    dc_status status = dc_db_run(self->twins->db, &sql, NULL);
    /* Another transaction keeps one of the rows locked, so not all copies are gone. */
    self->has_read_all &= status != DC_BUSY;
    status = status == DC_BUSY ? DC_OK : status;
    dc_sql_free(&may_go);
    dc_sql_free(&self->copies);
    dc_sql_free(&self->keepers);
    dc_sql_free(&self->keeper_of);
    self->pairs = 0;
    return status;
}

static dc_item *item_in_hand(const sweep *self, const dc_row *row)
{
    long long place = dc_id_map_get(&self->held, row->id);
    return place == 0 ? NULL : &self->batch->items[place - 1];
}

static const dc_row *older(const dc_row *one, const dc_row *other)
{
    return one != NULL && one->id < other->id ? one : other;
}

/* The oldest row in hand, since those cannot be deleted here; or else the oldest that is ready. */
static const dc_row *choose_keeper(const sweep *self, dc_row **rows, size_t count)
{
    const dc_row *ready = NULL;
    const dc_row *held = NULL;
    for (size_t i = 0; i < count; i++) {
        ready = rows[i]->note == READY ? older(ready, rows[i]) : ready;
        held = !rows[i]->is_gone && item_in_hand(self, rows[i]) != NULL ? older(held, rows[i]) : held;
    }
    return held != NULL ? held : ready;
}

static bool have_same_payload(const dc_item *one, const dc_item *other)
{
    return one != NULL && other != NULL && one->data != NULL && other->data != NULL &&
           one->size == other->size && memcmp(one->data, other->data, one->size) == 0;
}

/* For the rows of one digest. None goes for a newer one, since a group waits only for older ones. */
static dc_status leave_one(sweep *self, dc_row **rows, size_t count)
{
    const dc_row *keeper = choose_keeper(self, rows, count);
    dc_status status = DC_OK;
    for (size_t i = 0; i < count && keeper != NULL && status == DC_OK; i++) {
        dc_item *item = item_in_hand(self, rows[i]);
        if (rows[i] != keeper && have_same_payload(item, item_in_hand(self, keeper))) {
            item->fate = DC_FATE_DONE;
            rows[i]->note = DROPPED;
        } else if (rows[i]->id > keeper->id && rows[i]->note == READY) {
            rows[i]->note = DROPPED;
            add_id(&self->copies, rows[i]->id);
            add_id(&self->keepers, keeper->id);
            dc_sql_add(&self->keeper_of, " WHEN %lld THEN %lld", rows[i]->id, keeper->id);
            status = ++self->pairs == MOST_IDS ? delete_copies(self) : DC_OK;
        }
    }
    return status;
}

static bool stays(const dc_row *row)
{
    return !row->is_gone && row->note != DROPPED && row->note != ASIDE;
}

/* For the rows of one digest. Several stay if some are running or delayed. */
static void note_pairs(dc_row **rows, size_t count)
{
    size_t staying = 0;
    for (size_t i = 0; i < count; i++) {
        staying += stays(rows[i]);
    }
    for (size_t i = 0; i < count && staying > 1; i++) {
        rows[i]->note = stays(rows[i]) ? PAIRED : rows[i]->note;
    }
}

/* After a sweep of the whole queue: spares later turns all of it but the tail. */
static dc_status keep_findings(sweep *self)
{
    dc_twins *twins = self->twins;
    const dc_digests *digests = &twins->digests;
    size_t tail = (size_t)DC_MIN(TAIL_BYTES * (long long)digests->count / (self->bytes + 1) + 1, TAIL_ROWS);
    size_t end = digests->count;
    for (size_t left = tail; end > 0 && left > 0; end--) {
        left -= stays(&digests->rows[end - 1]);
    }
    size_t covered = 0;
    self->known.up_to = 0;
    for (size_t i = 0, pairs = 0; i < end && pairs < DC_DISTINCT_BUT; i++) {
        const dc_row *row = &digests->rows[i];
        if (row->note == PAIRED) {
            add_id(&self->known.but, row->id);
            pairs++;
        }
        covered += row->note != DROPPED;
        self->known.up_to = stays(row) ? row->id : self->known.up_to;
    }
    self->known.up_to = covered > tail ? self->known.up_to : 0;
    dc_status status = dc_distinct_store(twins->db, twins->queue, digest_sql(twins), &self->known, covered);
    dc_sql_free(&self->known.but);
    return status;
}

/* Deals with the suspect digests if all is well so far, and frees the sweep. */
static dc_status finish(sweep *self, dc_status status)
{
    list_rows(self);
    for (size_t at = 0; at < self->row_count && status == DC_OK; at += MOST_IDS) {
        status = read_states(self, self->rows + at, DC_MIN(MOST_IDS, self->row_count - at));
    }
    for (size_t first = 0, end = 1; first < self->row_count && status == DC_OK; end++) {
        if (end == self->row_count || self->rows[end]->digest != self->rows[first]->digest) {
            status = leave_one(self, self->rows + first, end - first);
            note_pairs(self->rows + first, end - first);
            first = end;
        }
    }
    status = status == DC_OK && self->pairs > 0 ? delete_copies(self) : status;
    status = status == DC_OK && self->has_read_all ? keep_findings(self) : status;
    for (size_t i = 0; i < self->row_count; i++) {
        self->rows[i]->note = UNLISTED;
    }
    free((void *)self->rows);
    free(self->suspect_digests);
    dc_id_map_free(&self->held);
    /* Core makes the table with the first item. */
    return status == DC_NO_TABLE ? DC_OK : status;
}

dc_status dc_twins_thin_out(dc_twins *twins)
{
    sweep self = {.twins = twins};
    return finish(&self, dc_monotonic() >= twins->reread_at ? start_over(&self, true) : read_new_rows(&self));
}

/* Reads the rows in hand that were skipped. Any other that is unknown was committed late, and not alone. */
static dc_status read_held_rows(sweep *self)
{
    dc_twins *twins = self->twins;
    bool is_stale = false;
    for (size_t i = 0; i < self->held.count; i++) {
        long long id = self->held.entries[i].id;
        is_stale |= id > twins->skipped_up_to && dc_digests_find(&twins->digests, id) == NULL;
    }
    dc_status status = is_stale ? start_over(self, twins->skipped_up_to > 0) : DC_OK;
    dc_sql ids = {0};
    for (size_t i = 0; i < self->held.count; i++) {
        long long id = self->held.entries[i].id;
        if (id <= twins->skipped_up_to && dc_digests_find(&twins->digests, id) == NULL) {
            add_id(&ids, id);
        }
    }
    status = status == DC_OK ? read_listed_rows(self, &ids) : status;
    dc_sql_free(&ids);
    return status;
}

dc_status dc_twins_drop_copies(dc_twins *twins, dc_batch *batch, dc_time trusted_until)
{
    sweep self = {.twins = twins, .batch = batch, .trusted_until = trusted_until};
    dc_status status = read_new_rows(&self);
    for (size_t i = 0; i < batch->count; i++) {
        /* One that is set aside may not run at all. */
        if (batch->items[i].record != DC_RECORD_ASIDE) {
            dc_id_map_set(&self.held, batch->items[i].id, (long long)i + 1);
        }
    }
    status = status == DC_OK ? read_held_rows(&self) : status;
    for (size_t i = 0; i < self.held.count; i++) {
        const dc_row *row = dc_digests_find(&twins->digests, self.held.entries[i].id);
        if (row != NULL) {
            suspect(&self, row->digest);
        }
    }
    return finish(&self, status);
}

void dc_twins_free(dc_twins *twins)
{
    dc_digests_free(&twins->digests);
    twins->skipped_up_to = twins->read_up_to = twins->reread_at = 0;
}
