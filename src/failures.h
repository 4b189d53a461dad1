/* drucron_failure: attempts, deaths and the last error of what has gone wrong.
 *
 * A row is about one item of a job, or with the item "" about the job as a whole. Ids come
 * again after a queue is emptied, so a row applies only to an item with its fingerprint too. */
#ifndef DRUCRON_FAILURES_H
#define DRUCRON_FAILURES_H

#include "db.h"
#include "queue.h"

typedef struct {
    const char *job;
    const char *item;
    const char *fingerprint;
    dc_verdict_kind kind; /* a failure, a death or an unreadable payload */
    const char *error;
    const char *owner;      /* whose death it is, so that two rescuers count it once */
    bool unproven;          /* makes a suspect, but does not count */
    long long max_attempts; /* 0 for none */
    long long now;          /* Unix seconds by the queue's clock; 0 after a death, which has no pause */
    long long lease;
} dc_charge;

dc_status dc_failures_charge(dc_db *db, const dc_settings *settings, const dc_charge *charge,
                             dc_record *record);
dc_status dc_failures_clear(dc_db *db, const char *job, const char *item);
dc_status dc_failures_exist(dc_db *db, const char *job, bool *exist);
dc_status dc_failures_recall(dc_db *db, const char *job, dc_batch *batch);
/* One column: the jobs that are suspects as a whole, the longest-waiting first. */
dc_status dc_failures_suspect_jobs(dc_db *db, dc_result *jobs);

#endif
