/* When a job process is ended from outside: one that is frozen in a call, or too slow to boot or to exit.
 *
 * The time for a boot or an exit starts anew while the database holds up writes, as it does for a backup. */
#ifndef DRUCRON_DEADLINE_H
#define DRUCRON_DEADLINE_H

#include "src/db/mysql_db.h"
#include "src/process/sheet.h"

/* A process that has not reached its job by then never will. */
#define DC_BOOT_LIMIT (300 * DC_SECOND)

/* What is known of the database, for one process. Starts as all 0. */
typedef struct {
    dc_time asked_at;
    dc_time held_up_at;
} dc_deadline;

/* Only drucron's own kind of database is asked, on a new connection. That may take seconds, and is rare. */
bool dc_deadline_has_passed(dc_deadline *self, const dc_sheet *sheet, const dc_db *db);

#endif
