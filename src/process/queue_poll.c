#include "src/process/queue_poll.h"

#include "src/store/expire.h"

#include <ctype.h>

/* The rows that a glance looks at, of the free and of the expired items. */
#define WINDOW 200
/* The queues of one statement of a search. */
#define SEARCH_WIDTH 200

static const char *watched_name(const dc_lane *lane)
{
    const dc_job *job = &((dc_planned_job *)lane->job)->job;
    return job->native && dc_lane_is_watched(lane) ? dc_job_queue_name(job) : NULL;
}

/* As MySQL compares names. Elsewhere a wrong match costs one turn. */
static bool is_same_name(const char *one, const char *other)
{
    while (*one != '\0' && tolower((unsigned char)*one) == tolower((unsigned char)*other)) {
        one++;
        other++;
    }
    return *one == '\0' && *other == '\0';
}

dc_status dc_queue_poll_glance(dc_db *db, dc_scheduler *scheduler, long long unix_now, bool *complete)
{
    /* Both halves are ranges of the index on expire, so delayed items cost nothing. */
    dc_result rows;
    dc_status status = dc_db_select(db, &rows, NULL,
                                    "SELECT name, COUNT(*), MAX(item_id) FROM ("
                                    "SELECT * FROM (SELECT name, item_id FROM {queue} WHERE expire = 0 ORDER "
                                    "BY item_id DESC LIMIT %d) f UNION ALL "
                                    "SELECT * FROM (SELECT name, item_id FROM {queue} WHERE expire <> 0 AND "
                                    "expire" DC_IS_DUE " ORDER BY expire DESC LIMIT %d) e"
                                    ") c GROUP BY name",
                                    WINDOW, DC_DUE_BY(unix_now), WINDOW);
    long long seen = 0;
    for (size_t row = 0; row < dc_result_rows(&rows); row++) {
        seen += dc_result_number(&rows, row, 1);
    }
    *complete = seen < WINDOW;
    dc_time now = dc_monotonic();
    for (size_t i = 0; i < scheduler->lane_count && status == DC_OK; i++) {
        const char *name = watched_name(scheduler->lanes[i]);
        long long count = 0;
        long long newest = 0;
        for (size_t row = 0; name != NULL && row < dc_result_rows(&rows); row++) {
            if (is_same_name(name, dc_result_text(&rows, row, 0))) {
                count += dc_result_number(&rows, row, 1);
                newest = DC_MAX(newest, dc_result_number(&rows, row, 2));
            }
        }
        if (name != NULL && (count > 0 || *complete)) {
            dc_lane_see(scheduler->lanes[i], count, newest, *complete, now);
        }
    }
    dc_result_free(&rows);
    /* Core makes the table with the first item. */
    return status == DC_NO_TABLE ? DC_OK : status;
}

dc_status dc_queue_poll_search(dc_db *db, dc_scheduler *scheduler, long long unix_now)
{
    dc_status status = DC_OK;
    for (size_t next = 0; next < scheduler->lane_count && status == DC_OK;) {
        dc_lane *lanes[SEARCH_WIDTH];
        size_t count = 0;
        dc_sql sql = {0};
        for (; next < scheduler->lane_count && count < SEARCH_WIDTH; next++) {
            dc_lane *lane = scheduler->lanes[next];
            const char *name = watched_name(lane);
            if (name != NULL && lane->sight.waiting == 0 && lane->running == 0) {
                /* The sum keeps the server off the index that all queues share. */
                dc_sql_add(&sql,
                           "%s (SELECT item_id FROM {queue} WHERE name = ? AND expire + 0" DC_IS_DUE
                           " LIMIT 1)",
                           count == 0 ? "SELECT" : ",", DC_DUE_BY(unix_now));
                dc_sql_bind(&sql, name);
                lanes[count++] = lane;
            }
        }
        dc_result row = {0};
        status = count > 0 ? dc_db_run(db, &sql, &row) : DC_OK;
        for (size_t i = 0; i < count; i++) {
            long long item = dc_result_number(&row, 0, i);
            if (item != 0) {
                dc_lane_see(lanes[i], 1, item, false, dc_monotonic());
            }
        }
        dc_result_free(&row);
    }
    return status;
}
