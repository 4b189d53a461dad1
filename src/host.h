/* What a run asks of the program that it runs in. All of it is called on that program's thread. */
#ifndef DRUCRON_HOST_H
#define DRUCRON_HOST_H

#include "job.h"
#include "owner.h"

typedef struct dc_host dc_host;
struct dc_host {
    /* Unix seconds, for the queue table. */
    long long (*now)(dc_host *host);
    bool (*in_transaction)(dc_host *host);

    /* Runs the hook, or with an item the worker. A failure is not looked into yet. */
    void (*call)(dc_host *host, dc_job *job, const dc_item *item, dc_verdict *verdict);
    /* After any verdict but success, off the job's clock: says what it was, and logs it. */
    void (*explain)(dc_host *host, dc_job *job, dc_verdict *verdict);

    /* Called after the hooks. */
    void (*list_queues)(dc_host *host, dc_job **queues, size_t *count);
    /* The third step of a run. */
    void (*finish)(dc_host *host);

    /* With the job's lock held: whether it is due. */
    bool (*starting)(dc_host *host, dc_job *job);
    /* Asked before every hook and item. */
    bool (*wants_stop)(dc_host *host);
    /* Whether to go on. */
    bool (*progress)(dc_host *host, dc_job *job);
    void (*finished)(dc_host *host, dc_job *job);
    /* Of this process or of one that it cleaned up after. item is "" when none is to blame. */
    void (*died)(dc_host *host, const char *job, const char *item, const char *error);
    void (*set_aside)(dc_host *host, const char *job, const char *item, const char *error);
    /* Frees an item that its holder left under a long lease. False to be asked again by a later run. */
    bool (*give_back)(dc_host *host, const char *job, const dc_announcement *held);

    /* Where the host has a lock service of its own; else NULL. */
    bool (*acquire_lock)(dc_host *host, dc_time lifetime);
    void (*release_lock)(dc_host *host);

    /* The one exception: called on the watchdog's thread, to have the host look at its session soon. */
    void (*poke)(void *host);

    /* Set by the host when it is going down. */
    bool ending;
    const char *cause_of_death; /* NULL unless the process is ending through the fault of the code that ran */
};

#endif
