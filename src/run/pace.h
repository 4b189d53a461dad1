/* When a queue may start an item, over all hosts: its rate, its suspension, and a hook that is filling it.
 *
 * drucron_pace has all three, by the database's clock. */
#ifndef DRUCRON_PACE_H
#define DRUCRON_PACE_H

#include "src/db/db.h"
#include "src/run/backlog_data.h"
#include "src/run/settings.h"

/* Takes the permits that have added up, *count at most, and sleeps until the first's time if that is very
 * soon. Otherwise *wait says when there is one. *until is when the next will be free. */
dc_status dc_pace_take_permits(dc_db *db, const char *job, dc_time interval, long long *count, dc_time *wait,
                               long long *until);
/* Gives back the time of unused permits, unless a later one has been taken. */
dc_status dc_pace_return_permits(dc_db *db, const char *job, dc_time interval, long long until,
                                 dc_time unused);

dc_status dc_pace_read_trouble(dc_db *db, const char *job, dc_trouble *trouble);
dc_status dc_pace_write_trouble(dc_db *db, const char *job, const dc_trouble *trouble);
dc_status dc_pace_suspend(dc_db *db, const char *job, dc_time delay);
/* Sets the result's stop and delay if the queue is suspended, or waits for a hook. */
dc_status dc_pace_check(dc_db *db, const dc_settings *settings, const char *job, dc_turn_result *result);

#endif
