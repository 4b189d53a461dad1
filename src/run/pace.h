/* When a queue may start an item, over all hosts: its rate, its suspension, and a hook that is filling it.
 *
 * drucron_pace has all three, by the database's clock. */
#ifndef DRUCRON_PACE_H
#define DRUCRON_PACE_H

#include "src/db/db.h"
#include "src/run/settings.h"
#include "src/run/turn_data.h"

/* Takes a permit to start one item, and sleeps until its time if that is very soon. Otherwise *wait says when
 * there is one. */
dc_status dc_pace_take_permit(dc_db *db, const char *job, dc_time interval, dc_time *wait, long long *permit);
/* Gives an unused permit back, unless a later one has been taken. */
dc_status dc_pace_return_permit(dc_db *db, const char *job, dc_time interval, long long permit);

dc_status dc_pace_suspend(dc_db *db, const char *job, dc_time delay);
/* Sets the result's stop and delay if the queue is suspended, or waits for a hook. */
dc_status dc_pace_check(dc_db *db, const dc_settings *settings, const char *job, dc_turn_result *result);

#endif
