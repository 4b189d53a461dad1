/* Keeps a supervisor's processes, with all else that is connected, within two thirds of the database's
 * connections. The rest are the website's. */
#ifndef DRUCRON_CONNECTION_PLAN_H
#define DRUCRON_CONNECTION_PLAN_H

#include "src/db/db.h"
#include "src/run/host.h"

/* What a process has seen of the database. */
typedef struct {
    long long limit; /* 0 for none */
    long long used;
    bool has_own_connection;
} dc_connections;

typedef struct {
    long long limit;
    long long others;  /* connections that are not this supervisor's */
    long long workers; /* at least one, and LLONG_MAX without a limit */
    dc_time noted_at;  /* 0 until the first note */
} dc_connection_plan;

dc_connections dc_connections_of(dc_host *host, const dc_db *db);
/* The supervisor had started so many processes then, of which some had booted. */
void dc_connection_plan_note(dc_connection_plan *plan, dc_connections seen, long long started,
                             long long booted);
/* How many it may have now. */
long long dc_connection_plan_workers(const dc_connection_plan *plan, long long booted);

#endif
