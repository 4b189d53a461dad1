/* What a run asks of the program that it runs in. All of it is called on that program's thread. */
#ifndef DRUCRON_HOST_H
#define DRUCRON_HOST_H

#include "src/run/job.h"
#include "src/liveness/owner.h"

/* How a process ended, as its rescuer has found it. */
typedef struct {
    const char *job;
    const char *item; /* "" for none */
    const char *error;
    const char *hostname;
    const char *stack;  /* or NULL */
    long long memory;   /* in use when the stack was taken */
    dc_time started_at; /* the job's start, on the database's clock */
    dc_time took;
    long long succeeded; /* items */
    bool over_limit;     /* it was ended for being over its time limit */
} dc_death;

/* What the process has used and has left. */
typedef struct {
    long long memory;
    long long peak_memory;  /* since the last job started, where there is a history */
    long long memory_limit; /* 0 for none */
    dc_time time_left;      /* DC_FOREVER for no limit */
} dc_resources;

typedef struct dc_host dc_host;
struct dc_host {
    /* Unix seconds, for the queue table. */
    long long (*now)(dc_host *host);
    bool (*in_transaction)(dc_host *host);
    dc_resources (*resources)(dc_host *host);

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
    /* Then, for a queue: builds its worker. False after a failure, which is in the job's error. */
    bool (*prepare)(dc_host *host, dc_job *job);
    /* Asked with the job's lock held, and again every second between items. */
    bool (*is_paused)(dc_host *host, dc_job *job);
    /* Whether to go on. */
    bool (*progress)(dc_host *host, dc_job *job);
    /* For the history: what the job has logged, or NULL. The caller frees it. */
    char *(*messages)(dc_host *host, dc_job *job);
    void (*finished)(dc_host *host, dc_job *job);
    /* Of this process or of one that it cleaned up after. item is "" when none is to blame. */
    void (*died)(dc_host *host, const char *job, const char *item, const char *error);
    /* Follows died() for a process other than this one. */
    void (*rescued)(dc_host *host, const dc_death *death);
    void (*item_failed)(dc_host *host, const char *job, const char *item, const char *error);
    void (*set_aside)(dc_host *host, const char *job, const char *item, const char *error);
    /* Frees an item that its holder left under a long lease, at once or from a Unix time. False to be asked
     * again by a later run. */
    bool (*give_back)(dc_host *host, const char *job, const dc_announcement *held, long long from);

    /* The name under which the jobs of this process take locks of the host's; "" for none. */
    void (*lock_id)(dc_host *host, char id[DC_KEY_SIZE]);
    /* Frees a dead process's. Returns the seconds for which some may last all the same. */
    long long (*free_locks)(dc_host *host, const char *lock_id);
    /* Whether the database shows a connection of that process. */
    bool (*is_connected)(dc_host *host, const char *lock_id);
    /* The most connections that the database grants, or 0 for no limit; then how many of those are used. */
    long long (*connections)(dc_host *host, bool used);

    /* Where the host has a lock service of its own; else NULL. */
    bool (*acquire_lock)(dc_host *host, dc_time lifetime);
    void (*release_lock)(dc_host *host);

    /* The exceptions: these may be called on the watchdog's thread. */
    bool (*wants_stop)(dc_host *host);
    /* Has the host look at its session soon. */
    void (*poke)(dc_host *host);
    /* Since when the application's code has been running without a break; 0 if it is not. May be NULL. */
    dc_time (*in_code_since)(dc_host *host);
    /* Where the host's thread is blocked, if a poke has gone unanswered and that can be seen. May be NULL. */
    bool (*peek_stack)(dc_host *host, char stack[DC_STACK_SIZE]);

    bool on_web; /* it serves a web request */

    /* Set by the host when it is going down. */
    bool ending;
    const char *cause_of_death; /* NULL unless the process is ending through the fault of the code that ran */
};

#endif
