/* Which items a backlog's batch may work, and what follows when they fail.
 *
 * A module that was written for cron counts its retries in cron runs. So what has failed waits for the next
 * run, or under a supervisor that stays for as long as the hooks do. A call of several items that fails is
 * followed by single ones, until a success shows that the service is up, and is then halved. */
#ifndef DRUCRON_BACKLOG_ITEMS_H
#define DRUCRON_BACKLOG_ITEMS_H

#include "src/liveness/session.h"

/* The column of dc_backlog_records() that has the item. */
#define DC_RECORD_KEY 0

/* The failure record of one item, or with NULL all of them. The caller frees the rows. */
void dc_backlog_records(dc_session *session, dc_job *job, const char *key, dc_result *rows);
/* The seconds that the item of such a row has yet to wait; 0 or less if it is due, or has no row. */
long long dc_backlog_wait(const dc_job *job, const dc_result *records, size_t row);
/* Begins a turn: reads the backlog's trouble, and adds the deaths that have been found since the last. */
void dc_backlog_recall(dc_session *session, dc_job *job);
/* Settles the items in hand, and takes at most `size` of these. Leaves their indexes in `chosen`. */
size_t dc_backlog_take(dc_session *session, dc_job *job, const char *const *keys, size_t count, size_t size,
                       size_t *chosen);
/* Notes that an item in hand has failed, or without an error that it is put off. False if it is not in hand.
 */
bool dc_backlog_fail(dc_job *job, const char *key, const char *error);
/* Judges the call under way. With an error, all of its items have failed. */
void dc_backlog_settle(dc_session *session, dc_job *job, const char *error);
/* Lets go of the items in hand without a judgement, and writes the trouble down. */
void dc_backlog_let_go(dc_session *session, dc_job *job);
/* Adds failures to the streak, and has the backlog rest if that is long enough. */
void dc_backlog_count_failures(dc_session *session, dc_job *job, long long count);
/* Ends the turn, and keeps all processes away for a time that grows. */
void dc_backlog_rest(dc_session *session, dc_job *job, dc_stop stop);

/* Keeps the first error, which ends the turn. */
static inline void dc_backlog_check(dc_job *job, dc_status status)
{
    job->backlog.status = job->backlog.status == DC_OK ? status : job->backlog.status;
}

#endif
