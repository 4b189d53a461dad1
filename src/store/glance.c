#include "src/store/glance.h"

#include "src/store/expire.h"

#include <ctype.h>
#include <string.h>

enum { QUEUE_NAME, QUEUE_COUNT, QUEUE_NEWEST, QUEUE_LAPSED };

void dc_glance_forget(dc_glance *glance)
{
    dc_result_free(&glance->queues);
    dc_result_free(&glance->span);
    *glance = (dc_glance){0};
}

dc_status dc_glance_take(dc_glance *glance, dc_db *db, long long now)
{
    now = DC_MAX(now, 1);
    if (glance->now == now) {
        return DC_OK;
    }
    dc_glance_forget(glance);
    /* Both halves are ranges of the index on expire, so delayed items cost nothing. */
    dc_status status = dc_db_select(
        db, &glance->queues, NULL,
        "SELECT name, COUNT(*), MAX(item_id), MAX(lapsed) FROM (SELECT * FROM ("
        "SELECT name, item_id, 0 AS lapsed FROM {queue} WHERE expire = 0 ORDER BY item_id DESC LIMIT %d"
        ") f UNION ALL SELECT * FROM ("
        "SELECT name, item_id, 1 AS lapsed FROM {queue} WHERE expire <> 0 AND expire" DC_IS_DUE
        " ORDER BY expire DESC LIMIT %d) e) c GROUP BY name",
        DC_FEW_ROWS, DC_DUE_BY(now), DC_FEW_ROWS);
    long long seen = 0;
    for (size_t row = 0; row < dc_result_rows(&glance->queues); row++) {
        seen += dc_result_number(&glance->queues, row, QUEUE_COUNT);
        glance->has_lapsed |= dc_result_number(&glance->queues, row, QUEUE_LAPSED) != 0;
    }
    glance->sparse = seen < DC_FEW_ROWS;
    /* Core makes the table with the first item. */
    status = status == DC_NO_TABLE ? DC_OK : status;
    glance->now = status == DC_OK ? now : 0;
    return status;
}

/* As MySQL compares names. Elsewhere a wrong match costs one turn. */
static bool is_same_name(const char *one, const char *other)
{
    while (*one != '\0' && tolower((unsigned char)*one) == tolower((unsigned char)*other)) {
        one++;
        other++;
    }
    return one[strspn(one, " ")] == '\0' && other[strspn(other, " ")] == '\0';
}

long long dc_glance_count(const dc_glance *glance, const char *queue, long long *newest)
{
    long long count = 0;
    *newest = 0;
    for (size_t row = 0; row < dc_result_rows(&glance->queues); row++) {
        if (is_same_name(queue, dc_result_text(&glance->queues, row, QUEUE_NAME))) {
            count += dc_result_number(&glance->queues, row, QUEUE_COUNT);
            *newest = DC_MAX(*newest, dc_result_number(&glance->queues, row, QUEUE_NEWEST));
        }
    }
    return count;
}

void dc_glance_add_search(dc_glance *glance, dc_db *db, dc_sql *sql, const char *queue)
{
    /* MySQL's index on the name has the ids too, so it need not read the rows outside the span. */
    if (db->kind == DC_DB_MYSQL && !glance->has_lapsed && dc_result_rows(&glance->span) == 0) {
        /* The search meets any error again. */
        (void)dc_db_select(db, &glance->span, NULL,
                           "SELECT MIN(item_id), MAX(item_id) FROM {queue} WHERE expire = 0");
    }
    /* The sums keep the server off the indexes that all queues share. */
    dc_sql_add(sql, "(SELECT item_id FROM {queue} WHERE name = ? AND expire + 0" DC_IS_DUE,
               DC_DUE_BY(glance->now));
    dc_sql_bind(sql, queue);
    if (dc_result_rows(&glance->span) > 0) {
        dc_sql_add(sql, " AND item_id + 0 BETWEEN %lld AND %lld", dc_result_number(&glance->span, 0, 0),
                   dc_result_number(&glance->span, 0, 1));
    }
    dc_sql_add(sql, " LIMIT 1)");
}

dc_status dc_glance_look(dc_glance *glance, dc_db *db, const char *queue, long long now, bool *has_items)
{
    dc_status status = dc_glance_take(glance, db, now);
    *has_items = dc_glance_count(glance, queue, &(long long){0}) > 0;
    if (status != DC_OK || *has_items || glance->sparse) {
        return status;
    }
    dc_sql sql = {0};
    dc_result row;
    dc_sql_add(&sql, "SELECT ");
    dc_glance_add_search(glance, db, &sql, queue);
    status = dc_db_run(db, &sql, &row);
    *has_items = dc_result_text(&row, 0, 0) != NULL;
    dc_result_free(&row);
    return status;
}
