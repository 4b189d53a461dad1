#include "src/store/twins.h"

#include "src/os/os.h"
#include "src/store/lease.h"

#include <stdlib.h>
#include <string.h>

/* The rows of one read, and the ids that one statement names. */
#define PAGE 20000
#define MOST_IDS 500
/* The whole queue is read again after so many times as long as that took. */
#define REREAD_AFTER 20

/* A row's note during a sweep. */
enum { UNLISTED, LISTED, READY };

/* The rows that share a digest with another, and may have to go. */
typedef struct {
    dc_twins *twins;
    dc_batch *batch;
    dc_time trusted_until;
    dc_id_map held; /* by id, the place in the batch from 1 */

    uint64_t *suspect_digests;
    size_t suspect_count;
    dc_row **rows; /* those of one digest together, the newest first */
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

static dc_status read_new_rows(sweep *self)
{
    dc_twins *twins = self->twins;
    dc_result rows;
    dc_status status = dc_db_select(twins->db, &rows, NULL, "SELECT MAX(item_id) FROM {queue}");
    long long last = dc_result_number(&rows, 0, 0);
    dc_result_free(&rows);
    while (status == DC_OK && twins->read_up_to < last) {
        /* MySQL has dropped MD5, and SQLite has nothing else. */
        status =
            dc_db_select(twins->db, &rows, DC_BIND(twins->queue),
                         "SELECT item_id, SUBSTR(%s, 1, 16) FROM {queue} WHERE name = ? AND "
                         "item_id > %lld AND item_id <= %lld ORDER BY item_id LIMIT %d",
                         twins->is_mysql ? "SHA2(data, 256)" : "MD5(data)", twins->read_up_to, last, PAGE);
        size_t found = status == DC_OK ? dc_result_rows(&rows) : 0;
        for (size_t row = 0; row < found; row++) {
            const char *text = dc_result_text(&rows, row, 1);
            uint64_t digest = text == NULL ? 0 : strtoull(text, NULL, 16);
            twins->read_up_to = dc_result_number(&rows, row, 0);
            if (dc_digests_add(&twins->digests, twins->read_up_to, digest)) {
                suspect(self, digest);
            }
        }
        twins->read_up_to = status == DC_OK && found < PAGE ? last : twins->read_up_to;
        dc_result_free(&rows);
    }
    return status;
}

static dc_status read_all_rows(sweep *self)
{
    dc_twins_free(self->twins);
    self->suspect_count = 0;
    dc_time began = dc_monotonic();
    dc_status status = read_new_rows(self);
    self->twins->reread_at = dc_monotonic() + REREAD_AFTER * (dc_monotonic() - began);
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
        row->note = dc_result_number(&found, i, 1) == 0 ? READY : LISTED;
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

    dc_status status = DC_OK;
    if (self->twins->is_mysql) {
        status = dc_db_execute(self->twins->db, NULL, NULL,
                               "START TRANSACTION; SELECT COUNT(*) FROM " DC_BY_ID
                               " WHERE item_id IN (%s) LOCK IN SHARE MODE; " DC_NO_WAIT
                               "DELETE c FROM {queue} c FORCE INDEX (PRIMARY) "
                               "STRAIGHT_JOIN {queue} k FORCE INDEX (PRIMARY) %s; COMMIT",
                               dc_sql_text(&self->keepers), dc_sql_text(&may_go));
    } else {
        status =
            dc_db_execute(self->twins->db, NULL, NULL,
                          "DELETE FROM {queue} WHERE item_id IN (%s) AND item_id IN (SELECT item_id FROM ("
                          "SELECT c.item_id FROM {queue} c JOIN {queue} k %s ORDER BY 1 {for_update}) t)",
                          dc_sql_text(&self->copies), dc_sql_text(&may_go));
    }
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

/* The oldest row in hand, since those cannot be deleted here; or else the oldest that is ready. */
static const dc_row *choose_keeper(const sweep *self, dc_row **rows, size_t count)
{
    const dc_row *ready = NULL;
    const dc_row *held = NULL;
    for (size_t i = 0; i < count; i++) {
        ready = rows[i]->note == READY ? rows[i] : ready;
        held = !rows[i]->is_gone && item_in_hand(self, rows[i]) != NULL ? rows[i] : held;
    }
    return held != NULL ? held : ready;
}

static bool have_same_payload(const dc_item *one, const dc_item *other)
{
    return one != NULL && other != NULL && one->data != NULL && other->data != NULL &&
           one->size == other->size && memcmp(one->data, other->data, one->size) == 0;
}

/* For the rows of one digest. */
static dc_status leave_one(sweep *self, dc_row **rows, size_t count)
{
    const dc_row *keeper = choose_keeper(self, rows, count);
    dc_status status = DC_OK;
    for (size_t i = 0; i < count && keeper != NULL && status == DC_OK; i++) {
        dc_item *item = item_in_hand(self, rows[i]);
        if (rows[i] != keeper && have_same_payload(item, item_in_hand(self, keeper))) {
            item->fate = DC_FATE_DONE;
        } else if (rows[i] != keeper && rows[i]->note == READY) {
            add_id(&self->copies, rows[i]->id);
            add_id(&self->keepers, keeper->id);
            dc_sql_add(&self->keeper_of, " WHEN %lld THEN %lld", rows[i]->id, keeper->id);
            status = ++self->pairs == MOST_IDS ? delete_copies(self) : DC_OK;
        }
    }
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
            first = end;
        }
    }
    status = status == DC_OK && self->pairs > 0 ? delete_copies(self) : status;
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
    return finish(&self, dc_monotonic() >= twins->reread_at ? read_all_rows(&self) : read_new_rows(&self));
}

dc_status dc_twins_drop_copies(dc_twins *twins, dc_batch *batch, dc_time trusted_until)
{
    sweep self = {.twins = twins, .batch = batch, .trusted_until = trusted_until};
    dc_status status = read_new_rows(&self);
    bool knows_all = true;
    for (size_t i = 0; i < batch->count; i++) {
        /* One that is set aside may not run at all. */
        if (batch->items[i].record != DC_RECORD_ASIDE) {
            dc_id_map_set(&self.held, batch->items[i].id, (long long)i + 1);
            knows_all &= dc_digests_find(&twins->digests, batch->items[i].id) != NULL;
        }
    }
    if (status == DC_OK && !knows_all) {
        status = read_all_rows(&self);
    }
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
    twins->read_up_to = twins->reread_at = 0;
}
