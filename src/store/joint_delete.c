#include "src/store/joint_delete.h"

#include "src/liveness/owner.h"
#include "src/store/id_set.h"

#define DELETE_BY_ID "DELETE q FROM {queue} q FORCE INDEX (PRIMARY) WHERE "

/* Runs and frees sql. */
static dc_status delete_rows(dc_db *db, dc_sql *sql, long long *deleted)
{
    dc_result result;
    dc_status status = dc_db_run(db, sql, &result);
    *deleted += result.matched;
    dc_result_free(&result);
    return status;
}

/* One statement at a time, which is all that the workers' connection takes. */
static dc_status delete_leased(dc_db *db, dc_id_set *ids, const char *identity, long long expire,
                               long long *deleted)
{
    dc_status status = DC_OK;
    dc_sql sql = {0};
    if (dc_id_set_is_split(ids)) {
        dc_sql_add(&sql, DELETE_BY_ID "(%s) AND expire = %lld%s", ids->ranges.text, expire, identity);
        status = delete_rows(db, &sql, deleted);
    }
    if (status == DC_OK && ids->list.length > 0) {
        dc_sql_add(&sql, DELETE_BY_ID "item_id IN (%s) AND expire = %lld%s", ids->list.text, expire,
                   identity);
        status = delete_rows(db, &sql, deleted);
    }
    return status;
}

/* The heartbeat has moved the expiry on, a worker has changed its own row, or the lease is lost. Once
 * deleted, a row can no longer change, so what is committed of it then tells which. */
static dc_status delete_and_ask(dc_db *workers, dc_db *own, const char *owner, const dc_batch *batch,
                                const char *identity, long long *held)
{
    dc_sql ids = {0};
    for (size_t i = 0; i < batch->count; i++) {
        if (dc_item_is_started(&batch->items[i])) {
            dc_sql_add(&ids, "%s%lld", ids.length > 0 ? "," : "", batch->items[i].id);
        }
    }
    dc_result row = {0};
    dc_status status =
        dc_db_execute(workers, NULL, NULL, DELETE_BY_ID "item_id IN (%s)%s", ids.text, identity);
    if (status == DC_OK) {
        status = dc_db_select(own, &row, DC_BIND(owner),
                              "SELECT COUNT(*) FROM {queue} WHERE item_id IN (%s)%s "
                              "AND expire = (SELECT lease FROM {drucron_owner} WHERE " DC_OWN_ROW ")",
                              ids.text, identity);
    }
    *held = dc_result_number(&row, 0, 0);
    dc_result_free(&row);
    dc_sql_free(&ids);
    return status;
}

dc_status dc_joint_delete(dc_db *workers, dc_db *own, const dc_lease *lease, const dc_batch *batch,
                          bool *holds)
{
    dc_id_set ids = {0};
    for (size_t i = 0; i < batch->count; i++) {
        if (dc_item_is_started(&batch->items[i])) {
            dc_id_set_add(&ids, batch->items[i].id);
        }
    }
    dc_sql identity = {0};
    dc_lease_add_identity(&identity, *batch, dc_item_is_started);
    long long held = 0;
    dc_status status = delete_leased(workers, &ids, identity.text, lease->expire, &held);
    if (status == DC_OK && held < ids.count) {
        status = delete_and_ask(workers, own, lease->owner, batch, identity.text, &held);
    }
    *holds = held == ids.count;
    dc_sql_free(&identity);
    dc_id_set_free(&ids);
    return status;
}
