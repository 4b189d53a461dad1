/* A hook or a queue, with what it is asked to do and what came of it. */
#ifndef DRUCRON_JOB_H
#define DRUCRON_JOB_H

#include "queue.h"

/* A queue's job id is this and its name. */
#define DC_QUEUE_PREFIX "queue:"

typedef enum {
    DC_OUTCOME_NOT_REACHED,
    DC_OUTCOME_SUCCEEDED,
    DC_OUTCOME_FAILED,
    DC_OUTCOME_DIED,
    DC_OUTCOME_LOCKED,
    DC_OUTCOME_NOT_DUE,
} dc_outcome;

typedef struct {
    /* Set by the host. */
    char id[DC_JOB_SIZE];
    void *handle;
    bool is_queue;
    dc_time time_limit; /* of one call; 0 for none */
    long long concurrency;
    /* Queues only; the host also sets the drain's portable store, lease, item limit and commit_each. */
    bool native;
    dc_time budget;
    long long max_attempts;
    dc_drain drain;

    /* Results. A queue's outcome is its drain's reason for stopping. */
    dc_outcome outcome;
    dc_time spent;
    char *error;
    char *stack;

    /* The run's own. */
    bool started;
    bool finished;
    size_t suspect_rank; /* from 1, in the order in which suspects get their turn */
    bool waiting;        /* wants a visit at ready_at */
    dc_time ready_at;
    dc_time idle_since; /* suspended since then, without progress */
    int idle_visits;
} dc_job;

static inline const char *dc_job_queue_name(const dc_job *queue)
{
    return queue->id + sizeof DC_QUEUE_PREFIX - 1;
}

#endif
