/* A hook or a queue, with what it is asked to do and what came of it. */
#ifndef DRUCRON_JOB_H
#define DRUCRON_JOB_H

#include "src/run/queue.h"

#include <string.h>

/* A queue's job id is this and its name. */
#define DC_QUEUE_PREFIX "queue:"

typedef struct {
    /* Set by the host. */
    char id[DC_JOB_SIZE];
    void *handle;
    bool is_queue;
    bool owed;          /* the last run did not reach it */
    dc_time time_limit; /* of one call; 0 for none */
    long long concurrency;
    /* Queues only; the host also sets the drain's portable store and its options. */
    bool native;
    dc_time budget;
    dc_time interval; /* between the starts of two items; 0 for no rate */
    long long item_limit;
    long long max_attempts;
    dc_drain drain;

    /* Results, over all its turns. */
    dc_stop stop;
    dc_counts counts;
    dc_time spent;
    char *error;
    char *stack;

    bool started;   /* the host has been told that it starts */
    bool finished;  /* and that it has ended */
    bool goes_last; /* it has a record as a whole, to be cleared when it comes through */
} dc_job;

/* Adds a turn's result to the job's. */
static inline void dc_job_add_turn(dc_job *job, dc_turn_kind kind, const dc_turn_result *result)
{
    bool is_plain_end = result->stop == DC_STOP_EMPTY || result->stop == DC_STOP_BUDGET;
    bool tells_more =
        result->started ? kind != DC_TURN_TRIAL || !is_plain_end : result->stop != DC_STOP_LOCKED;
    /* A death is what an operator needs to know, whatever came after. */
    job->stop =
        job->stop == DC_STOP_NONE || (tells_more && job->stop != DC_STOP_DIED) ? result->stop : job->stop;
    dc_counts_add(&job->counts, &result->counts);
    job->spent += result->took;
}

/* The error of a job that is over its time limit. */
static inline void dc_describe_overrun(char error[DC_ERROR_SIZE], const char *job, dc_time limit, bool ended)
{
    /* Not as a float, which a locale can give a comma. */
    char seconds[32];
    dc_format(seconds, sizeof seconds, "%lld.%06lld", limit / DC_SECOND, limit % DC_SECOND);
    int length = (int)strlen(seconds);
    while (seconds[length - 1] == '0') {
        length--;
    }
    length -= seconds[length - 1] == '.';
    dc_format(error, DC_ERROR_SIZE, "%s ran for longer than its time limit of %.*s s%s", job, length, seconds,
              ended ? ", and its process was ended" : "");
}

static inline const char *dc_job_queue_name(const dc_job *queue)
{
    return queue->id + sizeof DC_QUEUE_PREFIX - 1;
}

#endif
