#include "src/process/death_watch.h"

#include "src/liveness/rescue.h"

/* While no process runs jobs, and while a rescue is under way. At other times it looks whenever it is asked.
 */
#define IDLE_INTERVAL (2 * DC_SECOND)
#define RESCUE_INTERVAL (250 * DC_MS)

static dc_status note_suspects(dc_death_watch *watch, const dc_supervisor *supervisor, dc_db *db)
{
    dc_result rows;
    dc_status status = dc_db_select(
        db, &rows, NULL,
        "SELECT job, failed FROM {drucron_failure} WHERE item = '' AND deaths > 0 AND failed > %lld "
        "AND failed <= {now}",
        watch->last_charge);
    for (size_t row = 0; row < dc_result_rows(&rows); row++) {
        watch->last_charge = DC_MAX(watch->last_charge, dc_result_number(&rows, row, 1));
        dc_lane *lane = dc_supervisor_find(supervisor, dc_result_text(&rows, row, 0), &(size_t){0});
        if (lane != NULL && lane->plan.is_queue) {
            dc_lane_note_suspect(lane);
        }
    }
    dc_result_free(&rows);
    return status;
}

dc_status dc_death_watch_look(dc_death_watch *watch, dc_supervisor *supervisor, dc_db *db, bool *rescue)
{
    dc_time now = dc_monotonic();
    if (now < watch->due_at) {
        return DC_OK;
    }
    dc_owner rescuer = dc_rescuer(&supervisor->session.settings);
    bool is_busy = false;
    dc_status status = dc_rescue_is_due(&rescuer, db, rescue, &is_busy);
    if (status == DC_OK && (is_busy || watch->was_busy)) {
        status = note_suspects(watch, supervisor, db);
    }
    watch->was_busy = is_busy;
    watch->due_at = now + (*rescue ? RESCUE_INTERVAL : is_busy ? 0 : IDLE_INTERVAL);
    return status;
}
