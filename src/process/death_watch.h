/* How a supervisor that stays learns of deaths, its own processes' and others', to retry their items at once.
 */
#ifndef DRUCRON_DEATH_WATCH_H
#define DRUCRON_DEATH_WATCH_H

#include "src/process/supervisor.h"

typedef struct {
    dc_time due_at;
    bool was_busy;         /* some process was running jobs at the last look */
    long long last_charge; /* of the deaths that it has seen counted, by the database's clock */
} dc_death_watch;

/* If it is time: gives a trial to each queue with a new suspect, and sets *rescue if an owner is dead. */
dc_status dc_death_watch_look(dc_death_watch *watch, dc_supervisor *supervisor, dc_db *db, bool *rescue);

#endif
