#include "src/store/lease.h"

#include "src/store/id_set.h"
#include "src/db/mysql_db.h"
#include "src/liveness/owner.h"
#include "src/os/os.h"

#include <stdlib.h>
#include <string.h>

#define UPDATE_BY_ID DC_NO_WAIT "UPDATE " DC_BY_ID
#define LEASE_BY_ID UPDATE_BY_ID " SET expire = @lease WHERE"
#define FREE_IDS "GROUP_CONCAT(IF(expire = 0, item_id, NULL))"
#define IS_FREE "AND expire = 0 AND @lease IS NOT NULL"
#define DELETE_BY_ID DC_NO_WAIT "DELETE q FROM {queue} q FORCE INDEX (PRIMARY) WHERE"
/* Room for a piece of a statement with a number or two in it. */
#define PIECE 192
#define LIST_SUM "COALESCE(CRC32(batch), 0)"
/* The other threads change the list seldom, so that losing to them again and again means an error. */
#define MOST_RACES 5

bool dc_lease_is_id_list(const char *text)
{
    return text != NULL && text[0] != '\0' && text[strspn(text, "0123456789,")] == '\0';
}

static dc_id_map read_id_list(const char *text)
{
    dc_id_map ids = {0};
    for (char *end = NULL; text != NULL && *text != '\0'; text = end + (*end != '\0')) {
        dc_id_map_set(&ids, strtoll(text, &end, 10), 1);
    }
    return ids;
}

static void add_to_list(dc_sql *list, long long id)
{
    dc_sql_add(list, "%s%lld", list->length > 0 ? "," : "", id);
}

/* Starts a script by locking the owner row. @lease is then the given expiry, or with 0 the row's; or NULL if
 * the condition fails. */
static void begin_fenced(dc_sql *sql, const char *owner, const char *condition, long long expire)
{
    dc_sql_add(
        sql,
        "START TRANSACTION; SELECT MAX(COALESCE(NULLIF(%lld, 0), lease)) INTO @lease FROM {drucron_owner} "
        "WHERE " DC_OWN_ROW " AND %s FOR UPDATE; ",
        expire, condition);
    dc_sql_bind(sql, owner);
}

/* Starts the loop's next transaction. terms are a claim's, or NULL. */
static void begin_counted(dc_sql *sql, dc_lease *lease, const dc_lease_terms *terms)
{
    char condition[PIECE];
    dc_format(condition, sizeof condition, "fence < %lld", ++lease->fence);
    begin_fenced(sql, lease->owner, condition,
                 terms == NULL ? 0 : terms->expire + (dc_monotonic() - terms->reckoned_at) / DC_SECOND);
}

enum { ROW_FENCE, ROW_LIST, ROW_LIST_SUM, ROW_LEASE, ROW_NEWEST };
#define READ_ROW "SELECT fence, batch, " LIST_SUM ", lease, newest FROM {drucron_owner} WHERE " DC_OWN_ROW

/* Starts another thread's transaction, which needs the row to be as it was read. */
static void begin_if_unchanged(dc_sql *sql, const char *owner, const dc_result *row)
{
    char condition[PIECE];
    dc_format(condition, sizeof condition, "fence = %lld AND " LIST_SUM " = %lld",
              dc_result_number(row, 0, ROW_FENCE), dc_result_number(row, 0, ROW_LIST_SUM));
    begin_fenced(sql, owner, condition, 0);
}

/* Ends that one, whose last statement sets columns of the owner row. DC_BUSY if the row had changed. */
static dc_status commit_if_unchanged(dc_db *db, const char *owner, dc_sql *sql)
{
    dc_sql_add(sql, " WHERE id = ? AND @lease IS NOT NULL; COMMIT");
    dc_sql_bind(sql, owner);
    dc_result result;
    dc_status status = dc_db_run(db, sql, &result);
    /* The locking read always matches one row, so any more were written. */
    status = status == DC_OK && result.matched < 2 ? DC_BUSY : status;
    dc_result_free(&result);
    return status;
}

/* Ends the loop's script. The result is the owner row, the same if it is sent again. */
static dc_status commit_counted(dc_db *db, dc_lease *lease, dc_sql *sql, const char *condition,
                                dc_result *row)
{
    dc_sql_add(sql, "fence = %lld WHERE id = ? AND @lease IS NOT NULL%s; " READ_ROW "; COMMIT", lease->fence,
               condition);
    dc_sql_bind(sql, lease->owner);
    dc_sql_bind(sql, lease->owner);
    dc_status status = dc_db_run(db, sql, row);
    lease->expire = dc_result_number(row, 0, ROW_LEASE);
    return status == DC_OK && dc_result_rows(row) == 0 ? DC_LOST : status;
}

static void keep_listed(dc_batch *batch, const char *ids)
{
    dc_id_map listed = read_id_list(ids);
    size_t kept = 0;
    for (size_t i = 0; i < batch->count; i++) {
        if (dc_id_map_get(&listed, batch->items[i].id) != 0) {
            batch->items[kept++] = batch->items[i];
        }
    }
    batch->count = kept;
    dc_id_map_free(&listed);
}

/* These two lease rows, and set @batch to their ids. Another consumer may lease with the very same expiry, so
 * which rows are free is read under lock first. */
static void add_careful_claim(dc_sql *sql, dc_id_set *ids)
{
    bool is_split = dc_id_set_is_split(ids);
    dc_sql_add(sql, "%s", is_split ? "SET @part = NULL; " : "");
    dc_id_set_write(ids, sql,
                    is_split ? "SELECT NULLIF(CONCAT_WS(',', @part, " FREE_IDS
                               "), '') INTO @batch FROM " DC_BY_ID " WHERE"
                             : "SELECT " FREE_IDS " INTO @batch FROM " DC_BY_ID " WHERE",
                    is_split ? "FOR UPDATE; SET @part = @batch" : "FOR UPDATE");
    dc_id_set_write(ids, sql, LEASE_BY_ID, IS_FREE);
}

/* Saves that read. Unless it gets every row, it writes NULL where none is allowed, and so is rolled back. */
static void add_bold_claim(dc_sql *sql, dc_id_set *ids, const dc_batch *batch)
{
    dc_sql_add(sql, "SET @missing = %zu, @batch = '", batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        dc_sql_add(sql, "%s%lld", i > 0 ? "," : "", batch->items[i].id);
    }
    dc_sql_add(sql, "'; ");
    dc_id_set_write(ids, sql, LEASE_BY_ID, IS_FREE "; SET @missing = @missing - ROW_COUNT()");
}

dc_status dc_lease_take(dc_db *db, dc_lease *lease, dc_batch *batch, const dc_lease_terms *terms)
{
    dc_id_set ids = {0};
    long long newest = 0;
    for (size_t i = 0; i < batch->count; i++) {
        dc_id_set_add(&ids, batch->items[i].id);
        newest = DC_MAX(newest, batch->items[i].created);
    }
    long long expire_before = lease->expire;
    dc_sql sql = {.is_impatient = terms->is_impatient};
    begin_counted(&sql, lease, terms);
    if (terms->all_or_none) {
        add_bold_claim(&sql, &ids, batch);
    } else {
        add_careful_claim(&sql, &ids);
    }
    dc_id_set_free(&ids);
    dc_sql_add(&sql, "UPDATE {drucron_owner} SET batch = @batch, lease = %s, newest = %lld, ",
               terms->all_or_none ? "IF(@missing = 0, @lease, NULL)" : "@lease", newest);

    dc_result row;
    /* A claim that won nothing writes nothing, and so does not wait for the disk. */
    dc_status status = commit_counted(db, lease, &sql, " AND @batch IS NOT NULL", &row);
    if (status == DC_OK || status == DC_NOT_NULL) {
        keep_listed(batch, dc_result_text(&row, 0, ROW_LIST));
        status = DC_OK;
    }
    if (status == DC_BUSY) {
        batch->count = 0;
        lease->expire = expire_before;
    }
    dc_result_free(&row);
    return status;
}

static long long expiry_for(const dc_item *item, long long now)
{
    return item->fate == DC_FATE_DELAY       ? now + item->delay
           : item->fate == DC_FATE_SET_ASIDE ? DC_EXPIRE_ASIDE
                                             : 0;
}

static bool changes_expiry(const dc_item *item)
{
    return dc_item_is_due(item) && item->fate != DC_FATE_DONE && item->fate != DC_FATE_KEEP;
}

void dc_lease_add_identity(dc_sql *fence, dc_batch items, bool (*is_meant)(const dc_item *))
{
    long long newest = 0;
    const char *separator = "";
    dc_sql_add(fence, " AND " DC_EXPIRE_CHECKSUM " IN (");
    for (size_t i = 0; i < items.count; i++) {
        const dc_item *item = &items.items[i];
        if (is_meant(item)) {
            const char *checksum = strchr(item->fingerprint, ':') + 1;
            dc_sql_append(fence, separator, strlen(separator));
            dc_sql_append(fence, checksum, strspn(checksum, "0123456789"));
            newest = DC_MAX(newest, item->created);
            separator = ",";
        }
    }
    dc_sql_add(fence, ") AND created <= %lld", newest);
}

/* Items in a row that get the same expiry go together. */
static void add_expiry_changes(dc_sql *sql, const dc_batch *batch, long long now)
{
    for (size_t first = 0, end = 1; first < batch->count; first = end++) {
        if (!changes_expiry(&batch->items[first])) {
            continue;
        }
        long long expire = expiry_for(&batch->items[first], now);
        dc_id_set ids = {0};
        for (end = first; end < batch->count; end++) {
            const dc_item *item = &batch->items[end];
            if (changes_expiry(item) && expiry_for(item, now) != expire) {
                break;
            }
            if (changes_expiry(item)) {
                dc_id_set_add(&ids, item->id);
            }
        }
        char update[PIECE];
        dc_format(update, sizeof update, UPDATE_BY_ID " SET expire = %lld WHERE", expire);
        dc_sql fence = {0};
        dc_sql_add(&fence, "AND expire = @lease");
        dc_lease_add_identity(&fence, (dc_batch){batch->items + first, end - first}, changes_expiry);
        dc_id_set_write(&ids, sql, update, fence.text);
        dc_sql_free(&fence);
        dc_id_set_free(&ids);
    }
}

static bool is_finished(const dc_item *item)
{
    return dc_item_is_due(item) && item->fate == DC_FATE_DONE;
}

/* leased is a condition on the expiry that no index can serve. */
static void add_deletes(dc_sql *sql, const dc_batch *batch, dc_id_set *done, const char *leased)
{
    dc_sql fence = {0};
    dc_sql_add(&fence, "AND %s", leased);
    dc_lease_add_identity(&fence, *batch, is_finished);
    if (done->count == 1) {
        /* Nothing beats the key for one id, so it needs no hint, and this form takes the server less. */
        dc_id_set_write(done, sql, DC_NO_WAIT "DELETE FROM {queue} WHERE", fence.text);
    } else {
        dc_id_set_write(done, sql, DELETE_BY_ID, fence.text);
    }
    dc_sql_free(&fence);
}

/* Collects the finished items whose fate is due, and returns how many fates are. */
static long long collect_done(const dc_batch *batch, dc_id_set *done)
{
    long long due = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const dc_item *item = &batch->items[i];
        due += dc_item_is_due(item);
        if (is_finished(item)) {
            dc_id_set_add(done, item->id);
        }
    }
    return due;
}

dc_status dc_lease_settle(dc_db *db, dc_lease *lease, const dc_batch *batch, long long now)
{
    dc_sql sql = {0};
    begin_counted(&sql, lease, NULL);
    dc_id_set done = {0};
    (void)collect_done(batch, &done);
    /* A finished item that someone has released is still finished. One that another has leased is theirs. */
    add_deletes(&sql, batch, &done, "expire + 0 IN (@lease, 0)");
    dc_id_set_free(&done);
    add_expiry_changes(&sql, batch, now);

    dc_sql_add(&sql, "UPDATE {drucron_owner} SET batch = NULLIF('");
    const char *separator = "";
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->items[i].fate == DC_FATE_PENDING || dc_item_is_started(&batch->items[i])) {
            dc_sql_add(&sql, "%s%lld", separator, batch->items[i].id);
            separator = ",";
        }
    }
    dc_sql_add(&sql, "', ''), ");

    dc_result row;
    dc_status status = commit_counted(db, lease, &sql, "", &row);
    dc_result_free(&row);
    return status;
}

static dc_sql delete_statement(const dc_lease *lease, const dc_batch *batch, dc_id_set *done)
{
    char fence[PIECE];
    dc_format(fence, sizeof fence, "expire + 0 = %lld", lease->expire);
    dc_sql sql = {0};
    bool split = dc_id_set_is_split(done);
    dc_sql_add(&sql, "%s", split ? "START TRANSACTION; " : "");
    add_deletes(&sql, batch, done, fence);
    dc_sql_add(&sql, "%s", split ? "COMMIT" : "");
    return sql;
}

long long dc_lease_send_deletes(dc_db *db, const dc_lease *lease, const dc_batch *batch)
{
    dc_id_set done = {0};
    long long due = collect_done(batch, &done);
    bool sent = due > 0 && done.count == due && !dc_id_set_is_split(&done);
    if (sent) {
        dc_sql sql = delete_statement(lease, batch, &done);
        sent = dc_mysql_send(db, &sql);
    }
    dc_id_set_free(&done);
    return sent ? due : 0;
}

dc_status dc_lease_delete_finished(dc_db *db, const dc_lease *lease, const dc_batch *batch, bool *is_all)
{
    dc_id_set done = {0};
    long long due = collect_done(batch, &done);
    dc_result result = {0};
    dc_status status = DC_OK;
    if (due > 0 && done.count == due) {
        dc_sql sql = delete_statement(lease, batch, &done);
        status = dc_db_run(db, &sql, &result);
    }
    *is_all = result.matched == due;
    dc_result_free(&result);
    dc_id_set_free(&done);
    return status;
}

dc_status dc_lease_renew(dc_db *db, const char *owner, long long expire)
{
    dc_result row;
    dc_status status = dc_db_select(db, &row, DC_BIND(owner), READ_ROW);
    const char *ids = dc_result_text(&row, 0, ROW_LIST);
    if (dc_lease_is_id_list(ids)) {
        /* Also takes back what was reset while the database was out of reach, but no newer item
         * that has the same id since the table was emptied. */
        dc_sql sql = {0};
        begin_if_unchanged(&sql, owner, &row);
        dc_sql_add(
            &sql,
            UPDATE_BY_ID
            " SET expire = %lld "
            "WHERE item_id IN (%s) AND expire IN (0, @lease) AND created <= %lld AND @lease IS NOT NULL; "
            "UPDATE {drucron_owner} SET lease = %lld",
            expire, ids, dc_result_number(&row, 0, ROW_NEWEST), expire);
        status = commit_if_unchanged(db, owner, &sql);
    }
    dc_result_free(&row);
    return status;
}

static dc_status try_to_give_up(dc_db *db, const char *owner, const dc_id_map *items,
                                bool (*is_wanted)(void *), void *context)
{
    dc_result row;
    dc_status status = dc_db_select(db, &row, DC_BIND(owner), READ_ROW);
    dc_id_map listed = read_id_list(dc_result_text(&row, 0, ROW_LIST));
    dc_sql freed = {0};
    dc_sql kept = {0};
    for (size_t i = 0; i < listed.count; i++) {
        long long id = listed.entries[i].id;
        add_to_list(dc_id_map_get(items, id) != 0 ? &freed : &kept, id);
    }
    if (freed.length > 0 && (is_wanted == NULL || is_wanted(context))) {
        dc_sql sql = {0};
        begin_if_unchanged(&sql, owner, &row);
        dc_sql_add(&sql,
                   UPDATE_BY_ID
                   " SET expire = 0 WHERE item_id IN (%s) AND expire = @lease AND created <= %lld; "
                   "UPDATE {drucron_owner} SET batch = NULLIF('%s', '')",
                   freed.text, dc_result_number(&row, 0, ROW_NEWEST), dc_sql_text(&kept));
        status = commit_if_unchanged(db, owner, &sql);
    }
    dc_sql_free(&freed);
    dc_sql_free(&kept);
    dc_id_map_free(&listed);
    dc_result_free(&row);
    return status;
}

dc_status dc_lease_give_up_if(dc_db *db, const char *owner, const dc_id_map *items, bool (*is_wanted)(void *),
                              void *context)
{
    for (int races = 0; races < MOST_RACES; races++) {
        dc_status status = try_to_give_up(db, owner, items, is_wanted, context);
        if (status != DC_BUSY) {
            return status;
        }
    }
    dc_format(db->error, sizeof db->error, "The database reads another owner row than it writes");
    return DC_DB_ERROR;
}

dc_status dc_lease_holds(dc_db *db, const char *owner, long long item, bool *holds)
{
    return dc_db_execute(db, holds, DC_BIND(owner),
                         "SELECT item_id FROM {queue}, {drucron_owner} "
                         "WHERE item_id = %lld AND expire = lease AND " DC_OWN_ROW,
                         item);
}

static dc_sql ids_of(const dc_result *rows)
{
    dc_sql ids = {0};
    for (size_t row = 0; row < dc_result_rows(rows); row++) {
        add_to_list(&ids, dc_result_number(rows, row, 0));
    }
    return ids;
}

static dc_status free_rows(dc_db *db, const dc_result *rows, long long now, bool is_impatient)
{
    if (dc_result_rows(rows) == 0) {
        return DC_OK;
    }
    dc_sql ids = ids_of(rows);
    dc_sql sql = {.is_impatient = is_impatient};
    dc_sql_add(&sql, UPDATE_BY_ID " SET expire = 0 WHERE item_id IN (%s) AND expire" DC_IS_DUE, ids.text,
               DC_DUE_BY(now));
    dc_sql_free(&ids);
    return dc_db_run(db, &sql, NULL);
}

/* The others are left to a later turn. */
static dc_status free_unlocked_rows(dc_db *db, const dc_result *rows, long long now)
{
    dc_sql ids = ids_of(rows);
    dc_result unlocked;
    dc_status status = dc_db_select(
        db, &unlocked, NULL, "SELECT item_id FROM " DC_BY_ID " WHERE item_id IN (%s)" DC_UNLOCKED, ids.text);
    status = status == DC_OK ? free_rows(db, &unlocked, now, false) : status;
    dc_result_free(&unlocked);
    dc_sql_free(&ids);
    return status;
}

dc_status dc_lease_reclaim_expired(dc_db *db, const char *queue, const char *job, long long now)
{
    dc_status status = DC_OK;
    for (bool has_more = true; status == DC_OK && has_more;) {
        dc_result rows;
        status = dc_db_select(
            db, &rows, DC_BIND(queue, job),
            "SELECT item_id FROM {queue} WHERE expire <> 0 AND expire" DC_IS_DUE " AND name = ? AND expire "
            "NOT IN (SELECT lease FROM {drucron_owner} WHERE job = ? AND batch IS NOT NULL) LIMIT %d",
            DC_DUE_BY(now), DC_BATCH_MAX);
        status = status == DC_OK ? free_rows(db, &rows, now, true) : status;
        has_more = status == DC_OK && dc_result_rows(&rows) == DC_BATCH_MAX;
        status = status == DC_BUSY ? free_unlocked_rows(db, &rows, now) : status;
        dc_result_free(&rows);
    }
    return status;
}
