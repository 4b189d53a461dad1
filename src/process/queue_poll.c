#include "src/process/queue_poll.h"

/* The queues of one statement of a search. */
#define SEARCH_WIDTH 200

static const char *watched_name(const dc_lane *lane)
{
    const dc_job *job = &((dc_planned_job *)lane->job)->job;
    return job->native && dc_lane_is_watched(lane) ? dc_job_queue_name(job) : NULL;
}

void dc_queue_poll_see(const dc_glance *glance, dc_scheduler *scheduler)
{
    dc_time now = dc_monotonic();
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        const char *name = watched_name(scheduler->lanes[i]);
        long long newest = 0;
        long long count = name != NULL ? dc_glance_count(glance, name, &newest) : 0;
        if (name != NULL && (count > 0 || glance->sparse)) {
            dc_lane_see(scheduler->lanes[i], count, newest, glance->sparse, now);
        }
    }
}

dc_status dc_queue_poll_search(dc_glance *glance, dc_db *db, dc_scheduler *scheduler)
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
                dc_sql_add(&sql, "%s", count == 0 ? "SELECT " : ", ");
                dc_glance_add_search(glance, db, &sql, name);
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
