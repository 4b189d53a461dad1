#include "src/store/distinct.h"

#include "src/store/lease.h"

/* Ids come again after the table was emptied, so the last row is also known by its age and its payload. */
dc_status dc_distinct_load(dc_db *db, const char *queue, const char *digest, dc_distinct *known)
{
    dc_result row;
    dc_status status =
        dc_db_select(db, &row, DC_BIND(queue),
                     "SELECT q.item_id, d.but FROM {drucron_distinct} d LEFT JOIN {queue} q ON "
                     "q.item_id = d.up_to AND q.created = d.created AND %s = d.digest AND d.credit > 0 "
                     "WHERE d.name = ?",
                     digest);
    *known = (dc_distinct){.up_to = dc_result_number(&row, 0, 0), .is_stored = dc_result_rows(&row) > 0};
    const char *but = dc_result_text(&row, 0, 1);
    if (known->up_to > 0 && dc_lease_is_id_list(but)) {
        dc_sql_add(&known->but, "%s", but);
    }
    dc_result_free(&row);
    return status == DC_NO_TABLE ? DC_OK : status;
}

dc_status dc_distinct_store(dc_db *db, const char *queue, const char *digest, const dc_distinct *known,
                            size_t rows)
{
    dc_status status = DC_OK;
    if (known->is_stored) {
        status = dc_db_execute(db, NULL, DC_BIND(queue), "DELETE FROM {drucron_distinct} WHERE name = ?");
    }
    dc_result last = {0};
    if (status == DC_OK && known->up_to > 0) {
        status = dc_db_select(db, &last, NULL, "SELECT created, %s FROM {queue} WHERE item_id = %lld", digest,
                              known->up_to);
    }
    if (status == DC_OK && dc_result_text(&last, 0, 1) != NULL) {
        status =
            dc_db_execute(db, NULL, DC_BIND(queue, dc_result_text(&last, 0, 1), dc_sql_text(&known->but)),
                          "INSERT INTO {drucron_distinct} (name, digest, but, up_to, created, credit) "
                          "VALUES (?, ?, ?, %lld, %lld, %zu)",
                          known->up_to, dc_result_number(&last, 0, 0), rows);
    }
    dc_result_free(&last);
    /* A process that works the queue beside this one may have been quicker. */
    return status == DC_DUPLICATE || status == DC_NO_TABLE ? DC_OK : status;
}

dc_status dc_distinct_spend(dc_db *db, const char *queue, size_t rows)
{
    return dc_db_execute(db, NULL, DC_BIND(queue),
                         "UPDATE {drucron_distinct} SET credit = credit - %zu WHERE name = ?", rows);
}
