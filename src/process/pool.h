/* The job processes of all sites: starting them, and noticing their ends. */
#ifndef DRUCRON_POOL_H
#define DRUCRON_POOL_H

#include "src/process/deadline.h"
#include "src/process/fork_server.h"
#include "src/process/stand_in.h"
#include "src/run/scheduler.h"

typedef struct {
    dc_sheet *sheet;
    int descriptor;
    struct dc_supervisor *supervisor; /* of its site */
    dc_time born_at;
    dc_time reported_at;
    bool is_own;            /* a fork of this process, and not of a server */
    dc_fork_server *server; /* NULL once that has gone */
    dc_step step;           /* what the scheduler gave it; only the time is set for other tasks */
    bool is_free;           /* that step has been reported, so the process waits for another or is leaving */
    dc_time slow_call;      /* the start of its last call that was found slow */
    bool hung;              /* the scheduler goes on without it */
    dc_stand_in *stand_in;  /* while it is slow to exit */
    bool overdue;           /* it is being ended for that */
    dc_deadline deadline;
    bool ended;
    dc_ending ending; /* all 0 if its server went before it did */

    /* Of a visit. */
    long long number;
    char *orders;
    size_t orders_size;
} dc_child;

typedef struct {
    char **command; /* of a fork server; set by the caller */
    dc_fork_server *server;
    dc_fork_server *old_server; /* starts no more children, and ends with its last */
    dc_time server_since;
    dc_child **children;
    size_t count;
    dc_connection_plan connections;
    bool has_no_database;      /* so the children count the connections */
    long long told_of_limit;   /* the limit on those that has been named in a notice */
    int wake_descriptor;       /* ends a wait once it can be read; 0 for none */
    char error[DC_ERROR_SIZE]; /* why the last start failed */
} dc_pool;

/* A child whose sheet the caller fills in, before dc_pool_start(). NULL if the system refuses. */
dc_child *dc_pool_add(dc_pool *pool);
/* If it cannot start, it has ended. */
void dc_pool_start(dc_pool *pool, dc_child *child);
void dc_pool_remove(dc_pool *pool, dc_child *child);
/* Has later children come from a new server, which has compiled none of the old code. */
void dc_pool_renew(dc_pool *pool);

/* The children that have turned to their jobs. */
long long dc_pool_booted(const dc_pool *pool);
/* Takes in what the supervisor or a child has seen. */
void dc_pool_note_connections(dc_pool *pool, dc_connections seen);
/* How many children the database has room for now. */
long long dc_pool_most(const dc_pool *pool);

/* Waits for at most so long, and marks the children that have ended. */
void dc_pool_listen(dc_pool *pool, dc_time span);
void dc_pool_kill(const dc_child *child);
/* Such as "was ended by signal 9". */
void dc_pool_describe_end(const dc_child *child, char *text, size_t size);
void dc_pool_free(dc_pool *pool);

#endif
