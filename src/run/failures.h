/* drucron_failure: attempts, deaths and the last error of what has gone wrong.
 *
 * A row is about one item of a job, or with the item "" about the job as a whole. Ids come
 * again after a queue is emptied, so a row applies only to an item with its fingerprint too. */
#ifndef DRUCRON_FAILURES_H
#define DRUCRON_FAILURES_H

#include "src/db/db.h"
#include "src/run/queue.h"

/* Why a job goes last. */
typedef enum {
    DC_JOB_SUSPECT, /* it ended its last process */
    DC_JOB_SEARCH,  /* the same, in an item that is not known; so its items go one at a time */
    DC_JOB_TRIAL,  /* the same, again and again, in a suspect that can have no fair try at the end of a run */
    DC_JOB_GREEDY, /* it used up the memory or the time of its last process */
} dc_job_state;

/* What has gone wrong, and where. */
typedef struct {
    const char *job;
    const char *item; /* "" for none */
    const char *fingerprint;
    const char *error;
    const char *owner; /* in whose process, so that two rescuers count a death once */

    /* For a failure. */
    long long max_attempts; /* 0 for none */
    long long now;          /* Unix seconds by the queue's clock */
    long long lease;
    const dc_waits *backoff;

    /* For a death. */
    bool fair;         /* the item had the whole of a process's time and memory */
    bool stopping;     /* the process had been asked to stop */
    bool item_guessed; /* any item of its batch may have been running */
    bool outgrew_web;  /* a web request ran out of time or memory */
} dc_charge;

/* The seconds for which an item is left alone after so many failures; 0 while only its lease counts. */
long long dc_failures_wait(const dc_settings *settings, const dc_charge *charge, long long attempts);
/* Counts a failure of that kind against the item, unless it is a conflict that can still be excused. */
dc_status dc_failures_charge(dc_db *db, const dc_settings *settings, const dc_charge *charge,
                             dc_verdict_kind kind, dc_time took, dc_record *record);
/* Adds to the delays that each item has asked for. Of the charge, it reads the job, the time and the lease.
 */
dc_status dc_failures_count_delays(dc_db *db, const dc_charge *charge, const dc_item *const *items,
                                   size_t count);
/* What a death does to its item's record. It counts only if the item had a fair try. */
void dc_failures_judge_death(const dc_settings *settings, const dc_charge *charge, dc_record *record);
/* Makes the job and its item suspects, and writes that judgement down. */
dc_status dc_failures_charge_death(dc_db *db, const dc_settings *settings, const dc_charge *charge,
                                   dc_record *record);
/* Writes the error of a death that has been judged, with what follows from it, and returns the text. */
const char *dc_failures_describe_death(const dc_charge *charge, const dc_record *record,
                                       char text[DC_ERROR_SIZE]);
/* Makes the job alone go last. */
dc_status dc_failures_charge_job(dc_db *db, const dc_charge *charge, dc_job_state state);
dc_status dc_failures_clear(dc_db *db, const char *job, const char *const *items, size_t count);
dc_status dc_failures_exist(dc_db *db, const char *job, bool *exist);
/* Fills in each item's record. One that has died twice rests if the last time was after `since`. */
dc_status dc_failures_recall(dc_db *db, const char *job, dc_batch *batch, dc_time since, bool on_web);

/* The jobs that go last, the longest-waiting first. */
dc_status dc_failures_last_jobs(dc_db *db, dc_result *jobs);
/* A job's place among them, from 1, or 0. */
size_t dc_failures_rank(const dc_result *jobs, const char *job, dc_job_state *state);

#endif
