/* A hook, a queue or a backlog, with what it is asked to do and what came of it. */
#ifndef DRUCRON_JOB_H
#define DRUCRON_JOB_H

#include "src/run/backlog_data.h"
#include "src/run/queue.h"

#include <string.h>

/* A queue's job id is this and its name. */
#define DC_QUEUE_PREFIX "queue:"
#define DC_BACKLOG_PREFIX "backlog:"

typedef struct {
    /* Set by the host. */
    char id[DC_JOB_SIZE];
    void *handle;
    bool is_queue; /* or a backlog, which has turns in the same way */
    bool is_backlog;
    bool owed;          /* the last run did not reach it */
    dc_time time_limit; /* of one call; 0 for none */
    long long concurrency;
    /* Queues only; the host also sets the drain's portable store and its options. */
    bool native;
    bool follows_all; /* as in dc_plan */
    dc_time budget;
    dc_time interval; /* between the starts of two items; 0 for no rate */
    long long item_limit;
    long long max_attempts;
    dc_drain drain;
    dc_backlog backlog;

    /* Results, over all its turns. */
    dc_stop stop;
    dc_counts counts;
    long long streak;   /* first failures since its last success */
    dc_time started_at; /* by the wall clock */
    dc_time spent;
    char *error;
    char *stack;

    bool started;     /* the host has been told that it starts */
    bool finished;    /* and that it has ended */
    bool has_history; /* a row has been written for it */
    bool goes_last;   /* it has a record as a whole, to be cleared when it comes through */
} dc_job;

/* What came of a job, in one word. */
typedef enum {
    DC_OUTCOME_NOT_REACHED,
    DC_OUTCOME_SUCCEEDED,
    DC_OUTCOME_FAILED,
    DC_OUTCOME_DIED,
    DC_OUTCOME_LOCKED,
    DC_OUTCOME_NOT_DUE,
    DC_OUTCOME_PAUSED,
    /* Queues only. */
    DC_OUTCOME_INTERRUPTED,
    DC_OUTCOME_SUSPENDED,
    DC_OUTCOME_UNFINISHED, /* items that keep asking to be requeued are left */
    DC_OUTCOME_EMPTY,
} dc_outcome;

dc_outcome dc_job_outcome(const dc_job *job);

static inline bool dc_is_backlog_id(const char *id)
{
    return strncmp(id, DC_BACKLOG_PREFIX, strlen(DC_BACKLOG_PREFIX)) == 0;
}

/* As is_queue, so also of a backlog. */
static inline bool dc_is_queue_id(const char *id)
{
    return strncmp(id, DC_QUEUE_PREFIX, strlen(DC_QUEUE_PREFIX)) == 0 || dc_is_backlog_id(id);
}

/* Whether all of a queue's items went through the native store. */
static inline bool dc_job_is_native(const dc_job *queue)
{
    return queue->native && !queue->drain.used_portable;
}

/* Adds a turn's result to the job's. */
void dc_job_add_turn(dc_job *job, dc_turn_kind kind, const dc_turn_result *result);
/* The same for a turn in another process, with its error or "". */
void dc_job_add_result(dc_job *job, dc_turn_kind kind, const dc_turn_result *result, bool portable,
                       const char *error);
/* The error of a job that is over its time limit. */
void dc_describe_overrun(char error[DC_ERROR_SIZE], const char *job, dc_time limit, bool ended);

/* A backlog goes by its whole id. */
static inline const char *dc_job_queue_name(const dc_job *queue)
{
    return dc_is_backlog_id(queue->id) ? queue->id : queue->id + sizeof DC_QUEUE_PREFIX - 1;
}

#endif
