/* What a job has of its own as a backlog. */
#ifndef DRUCRON_BACKLOG_DATA_H
#define DRUCRON_BACKLOG_DATA_H

#include "src/run/turn_data.h"

/* How a backlog has fared since its last success. drucron_pace has it, so that all processes share it. */
typedef struct {
    long long streak; /* items that have failed for the first time, or turns that got nowhere */
    long long rests;
    /* So many at its head have failed in one call. Negative until a success shows the service to be up. */
    long long suspects;
} dc_trouble;

/* An item that a batch has taken. */
typedef struct {
    char key[DC_KEY_SIZE];
    char *error; /* NULL unless it has failed */
    bool is_postponed;
    bool has_record;
} dc_taken;

/* One call of a backlog. */
typedef struct {
    long long limit;
    /* From the host, as Drucron\BatchResult has them. */
    long long done;
    long long failed;
    long long left;
    bool needs_new_process;
    bool is_busy;
    /* Of the items that it has named. */
    long long taken;
    long long finished;
    bool had_setback; /* one has failed or been put off, or a call of several has */
} dc_backlog_batch;

typedef struct {
    /* Set by the host, as Drucron\Backlog has them. */
    dc_time pace;
    long long failures_before_rest;
    long long burst;
    bool is_parallel;

    volatile dc_turn_result *shown; /* what a supervisor reads if the process dies */
    dc_backlog_batch batch;
    dc_trouble trouble;
    dc_trouble stored;
    dc_taken *hand; /* the items of the call under way */
    size_t in_hand;
    bool is_probe;    /* that is one item, which stands for the service */
    bool is_retry;    /* or one that has failed before */
    dc_status status; /* the first error of a statement */
} dc_backlog;

#endif
