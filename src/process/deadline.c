#include "src/process/deadline.h"

#include "src/os/programs.h"

/* Past a call's time limit. The process ends itself before, unless it is frozen. */
#define CALL_ALLOWANCE (DC_PROGRAM_GRACE + 5 * DC_SECOND)
/* How often the database is asked while the time runs out. */
#define QUESTIONS 4

static bool is_frozen_in_call(const dc_sheet *sheet)
{
    dc_time limit = sheet->progress.time_limit;
    return limit > 0 && dc_sheet_call_age(sheet, dc_monotonic()) > limit + CALL_ALLOWANCE;
}

/* A server that refuses connections keeps nobody waiting. */
static bool holds_up_writes(const dc_db *original)
{
    dc_db *db = dc_mysql_new(dc_mysql_options_of(original), 0, 0);
    dc_status status = dc_db_execute(db, NULL, NULL, "UPDATE {drucron_owner} SET beat = 0 WHERE id = ''");
    bool holds_up = status == DC_DB_ERROR && !dc_mysql_was_refused(db);
    dc_mysql_free(db);
    return holds_up;
}

static bool is_late(dc_deadline *self, const dc_sheet *sheet, const dc_db *db)
{
    dc_time now = dc_monotonic();
    dc_time end_by = sheet->end_by;
    dc_time left_at = sheet->left_at;
    if (end_by == DC_FOREVER) {
        return false;
    }
    dc_time span = left_at != 0 ? end_by - left_at : DC_BOOT_LIMIT;
    bool late = now > DC_MAX(end_by, self->held_up_at + (self->held_up_at != 0 ? span : 0));
    if (db->kind == DC_DB_HOST || (!late && now < DC_MAX(end_by - span, self->asked_at) + span / QUESTIONS)) {
        return late;
    }
    bool held_up = holds_up_writes(db);
    self->asked_at = dc_monotonic();
    self->held_up_at = held_up ? self->asked_at : self->held_up_at;
    /* The process may have got on while the answer was awaited. */
    return late && !held_up && sheet->end_by == end_by;
}

bool dc_deadline_has_passed(dc_deadline *self, const dc_sheet *sheet, const dc_db *db)
{
    return is_frozen_in_call(sheet) || is_late(self, sheet, db);
}
