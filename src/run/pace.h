/* A queue's rate, over all hosts. drucron_pace has the time of its next free slot, by the database's clock.
 */
#ifndef DRUCRON_PACE_H
#define DRUCRON_PACE_H

#include "src/db/db.h"

/* Takes a slot, and sleeps until it if that is very soon. Otherwise *wait says when the next one is. */
dc_status dc_pace_take(dc_db *db, const char *job, dc_time interval, dc_time *wait, long long *slot);
/* Gives an unused slot back, unless a later one has been taken. */
dc_status dc_pace_return(dc_db *db, const char *job, dc_time interval, long long slot);

#endif
