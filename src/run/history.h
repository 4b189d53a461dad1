/* drucron_history: a row for each time that a job has run. Any database.
 *
 * Nothing is written where the settings keep no history. A missing table loses the row, and stops no run. */
#ifndef DRUCRON_HISTORY_H
#define DRUCRON_HISTORY_H

#include "src/liveness/session.h"

/* For a job that has ended in this process. A queue that found nothing to do leaves no row. */
dc_status dc_history_add_job(dc_session *session, dc_job *job);
/* For a job whose process ended before it could write its own. */
dc_status dc_history_add_death(dc_db *db, const dc_settings *settings, const dc_death *death);
/* Merges or drops the oldest rows of those jobs that have more than the settings allow. */
dc_status dc_history_trim(dc_db *db, const dc_settings *settings, const char *const *jobs, size_t count);

#endif
