#include "src/run/pace.h"

#include "src/os/os.h"

/* About what a new turn would cost. */
#define LONGEST_SLEEP (50 * DC_MS)
/* A permit counts from when it was free, if that is this recent, so that a turn's start does not lower the
 * rate. */
#define MOST_LATENESS (250 * DC_MS)
/* How soon a queue that waits for a hook is asked again. */
#define HOOK_WAIT DC_SECOND

static dc_status add_row(dc_db *db, const char *job)
{
    dc_status status = dc_db_execute(db, NULL, DC_BIND(job), "INSERT INTO {drucron_pace} (job) VALUES (?)");
    return status == DC_DUPLICATE ? DC_OK : status;
}

static dc_status move_next_start(dc_db *db, const char *job, long long from, long long to, dc_time interval,
                                 bool *moved)
{
    return dc_db_execute(
        db, moved, DC_BIND(job),
        "UPDATE {drucron_pace} SET next_start = %lld, spacing = %lld WHERE job = ? AND next_start = %lld", to,
        interval, from);
}

dc_status dc_pace_take_permits(dc_db *db, const char *job, dc_time interval, long long *count, dc_time *wait,
                               long long *until)
{
    dc_time saved_up = (*count - 1) * interval;
    dc_status status = DC_OK;
    for (bool taken = false; status == DC_OK && !taken;) {
        dc_result row;
        status = dc_db_select(db, &row, DC_BIND(job),
                              "SELECT next_start, spacing, {now} FROM {drucron_pace} WHERE job = ?");
        bool exists = dc_result_rows(&row) > 0;
        long long stored = dc_result_number(&row, 0, 0);
        dc_time spacing = dc_result_number(&row, 0, 1);
        dc_time now = dc_result_number(&row, 0, 2) * DC_MS;
        dc_result_free(&row);
        if (status == DC_OK && !exists) {
            status = add_row(db, job);
            continue;
        }
        /* A rate that has been changed counts from the last start. */
        long long free_at = stored + (spacing > 0 ? interval - spacing : 0);
        /* A time further off than one interval is from a clock that was ahead. */
        bool is_sound = free_at > now - saved_up - DC_MIN(MOST_LATENESS, interval / 2) &&
                        free_at <= now + interval + 2 * LONGEST_SLEEP;
        long long first = is_sound ? free_at : now - saved_up;
        *count = DC_MAX(now - first, 0) / interval + 1;
        *until = first + *count * interval;
        *wait = first - now > LONGEST_SLEEP ? first - now : 0;
        if (status != DC_OK || *wait > 0) {
            return status;
        }
        status = move_next_start(db, job, stored, *until, interval, &taken);
        dc_sleep(taken ? first - now : 0);
    }
    return status;
}

dc_status dc_pace_return_permits(dc_db *db, const char *job, dc_time interval, long long until,
                                 dc_time unused)
{
    return move_next_start(db, job, until, until - unused, interval, NULL);
}

static dc_status set_columns(dc_db *db, const char *job, const char *assignments)
{
    dc_status status = DC_OK;
    for (bool found = false; status == DC_OK && !found;) {
        status = dc_db_execute(db, &found, DC_BIND(job), "UPDATE {drucron_pace} SET %s WHERE job = ?",
                               assignments);
        status = status == DC_OK && !found ? add_row(db, job) : status;
    }
    return status;
}

dc_status dc_pace_suspend(dc_db *db, const char *job, dc_time delay)
{
    char assignment[64];
    dc_format(assignment, sizeof assignment, "suspended_until = {now} + %lld", delay / DC_MS);
    return set_columns(db, job, assignment);
}

dc_status dc_pace_write_trouble(dc_db *db, const char *job, const dc_trouble *trouble)
{
    char assignments[128];
    dc_format(assignments, sizeof assignments, "streak = %lld, rests = %lld, suspects = %lld",
              trouble->streak, trouble->rests, trouble->suspects);
    return set_columns(db, job, assignments);
}

dc_status dc_pace_read_trouble(dc_db *db, const char *job, dc_trouble *trouble)
{
    dc_result row;
    dc_status status = dc_db_select(db, &row, DC_BIND(job),
                                    "SELECT streak, rests, suspects FROM {drucron_pace} WHERE job = ?");
    *trouble = (dc_trouble){dc_result_number(&row, 0, 0), dc_result_number(&row, 0, 1),
                            dc_result_number(&row, 0, 2)};
    dc_result_free(&row);
    return status;
}

dc_status dc_pace_check(dc_db *db, const dc_settings *settings, const char *job, dc_turn_result *result)
{
    dc_result row;
    dc_status status = dc_db_select(db, &row, DC_BIND(job),
                                    "SELECT suspended_until - {now}, (SELECT COUNT(*) FROM {drucron_owner} o "
                                    "WHERE o.job = p.held_by AND o.job_since > {now} - %lld) "
                                    "FROM {drucron_pace} p WHERE job = ?",
                                    settings->lock_timeout / DC_MS);
    dc_time left = dc_result_number(&row, 0, 0) * DC_MS;
    if (left > 0 || dc_result_number(&row, 0, 1) > 0) {
        result->stop = left > 0 ? DC_STOP_SUSPENDED : DC_STOP_THROTTLED;
        result->delay = left > 0 ? left : HOOK_WAIT;
    }
    dc_result_free(&row);
    return status;
}
