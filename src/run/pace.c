#include "src/run/pace.h"

#include "src/os/os.h"

/* About what a new turn would cost. */
#define LONGEST_SLEEP (50 * DC_MS)
/* A slot counts from when it was free, if that is this recent, so that a turn's start does not lower the
 * rate. */
#define MOST_LATENESS (250 * DC_MS)

static dc_status move_slot(dc_db *db, const char *job, long long from, long long to, bool *moved)
{
    return dc_db_execute(db, moved, DC_BIND(job),
                         "UPDATE {drucron_pace} SET slot = %lld WHERE job = ? AND slot = %lld", to, from);
}

dc_status dc_pace_take(dc_db *db, const char *job, dc_time interval, dc_time *wait, long long *slot)
{
    dc_status status = DC_OK;
    for (bool taken = false; status == DC_OK && !taken;) {
        dc_result row;
        status = dc_db_select(db, &row, DC_BIND(job), "SELECT slot, {now} FROM {drucron_pace} WHERE job = ?");
        bool exists = dc_result_rows(&row) > 0;
        long long free_at = dc_result_number(&row, 0, 0);
        dc_time now = dc_result_number(&row, 0, 1) * DC_MS;
        dc_result_free(&row);
        if (status == DC_OK && !exists) {
            status =
                dc_db_execute(db, NULL, DC_BIND(job), "INSERT INTO {drucron_pace} (job, slot) VALUES (?, 0)");
            status = status == DC_DUPLICATE ? DC_OK : status;
            continue;
        }
        /* A slot further off than one interval is from a lower rate, or from a clock that was ahead. */
        bool is_sound = free_at > now - DC_MIN(MOST_LATENESS, interval / 2) &&
                        free_at <= now + interval + 2 * LONGEST_SLEEP;
        *slot = is_sound ? free_at : now;
        *wait = *slot - now > LONGEST_SLEEP ? *slot - now : 0;
        if (status != DC_OK || *wait > 0) {
            return status;
        }
        status = move_slot(db, job, free_at, *slot + interval, &taken);
        dc_sleep(taken ? *slot - now : 0);
    }
    return status;
}

dc_status dc_pace_return(dc_db *db, const char *job, dc_time interval, long long slot)
{
    return move_slot(db, job, slot + interval, slot, NULL);
}
