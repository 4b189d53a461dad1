#include "src/process/pool.h"

#include "src/process/split.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

/* How often to look at children that the current server cannot tell of. */
#define LOOK_INTERVAL (20 * DC_MS)
/* Some children never count the connections, so the first count is awaited for only so long. */
#define COUNT_PATIENCE (5 * DC_SECOND)

dc_child *dc_pool_add(dc_pool *pool)
{
    dc_child *child = dc_alloc(1, sizeof *child);
    child->sheet = dc_sheet_create(&child->descriptor);
    if (child->sheet == NULL) {
        dc_format(pool->error, sizeof pool->error,
                  "The system refused the memory to share with a job process");
        free(child);
        return NULL;
    }
    child->sheet->counts_connections = pool->has_no_database;
    pool->children = dc_resize((void *)pool->children, pool->count + 1, sizeof(dc_child *));
    pool->children[pool->count++] = child;
    return child;
}

void dc_pool_start(dc_pool *pool, dc_child *child)
{
    pool->error[0] = '\0';
    if (pool->server == NULL) {
        pool->server = dc_fork_server_start(pool->command, pool->error);
        pool->server_since = dc_monotonic();
    }
    child->born_at = dc_monotonic();
    child->ended = pool->server == NULL || !dc_fork_server_fork(pool->server, child->descriptor);
    child->server = child->ended ? NULL : pool->server;
}

void dc_pool_remove(dc_pool *pool, dc_child *child)
{
    size_t kept = 0;
    for (size_t i = 0; i < pool->count; i++) {
        pool->children[kept] = pool->children[i];
        kept += pool->children[i] != child;
    }
    pool->count = kept;
    dc_sheet_close(child->sheet, child->descriptor);
    free(child);
}

void dc_pool_renew(dc_pool *pool)
{
    /* With one still waiting for a slow job, the current one does: it checks each file's age anyway. */
    if (pool->old_server == NULL) {
        pool->old_server = pool->server;
        pool->server = NULL;
    }
}

long long dc_pool_booted(const dc_pool *pool)
{
    long long count = 0;
    for (size_t i = 0; i < pool->count; i++) {
        count += pool->children[i]->sheet->began;
    }
    return count;
}

void dc_pool_note_connections(dc_pool *pool, dc_connections seen)
{
    long long connected = 0;
    for (size_t i = 0; i < pool->count; i++) {
        /* A survey, and a process that is leaving, may have hung up. Their share would hide others'. */
        const dc_child *child = pool->children[i];
        connected += child->sheet->began && child->sheet->left_at == 0 && !child->ended;
    }
    dc_connection_plan_note(&pool->connections, seen, (long long)pool->count, connected);
}

long long dc_pool_most(const dc_pool *pool)
{
    return pool->connections.noted_at != 0
               ? dc_connection_plan_workers(&pool->connections, dc_pool_booted(pool))
           : dc_monotonic() < pool->server_since + COUNT_PATIENCE ? 2
                                                                  : LLONG_MAX;
}

static void stop_server(dc_pool *pool, dc_fork_server **server)
{
    for (size_t i = 0; i < pool->count; i++) {
        pool->children[i]->server = pool->children[i]->server == *server ? NULL : pool->children[i]->server;
    }
    dc_fork_server_stop(*server);
    *server = NULL;
}

static void hear(dc_pool *pool, dc_fork_server **server, dc_time span)
{
    dc_ending ending;
    dc_server_news news = DC_SERVER_QUIET;
    for (; (news = dc_fork_server_listen(*server, span, pool->wake_descriptor, &ending)) == DC_SERVER_ENDING;
         span = 0) {
        for (size_t i = 0; i < pool->count; i++) {
            dc_child *child = pool->children[i];
            if (child->server == *server && child->descriptor == ending.sheet && !child->ended) {
                child->ended = true;
                child->ending = ending;
            }
        }
    }
    if (news == DC_SERVER_GONE) {
        stop_server(pool, server);
    }
}

void dc_pool_listen(dc_pool *pool, dc_time span)
{
    bool old_server_is_needed = false;
    for (size_t i = 0; i < pool->count; i++) {
        dc_child *child = pool->children[i];
        child->ended =
            child->ended || (child->is_own ? dc_reap(child->sheet->pid, &child->ending) != 0
                                           : child->server == NULL && !dc_sheet_is_held(child->descriptor));
        old_server_is_needed |= child->server == pool->old_server && !child->ended;
        span = child->ended                                             ? 0
               : child->server != pool->server || child->server == NULL ? DC_MIN(span, LOOK_INTERVAL)
                                                                        : span;
    }
    if (pool->server != NULL) {
        hear(pool, &pool->server, span);
    } else {
        dc_sleep(span);
    }
    if (pool->old_server != NULL && old_server_is_needed) {
        hear(pool, &pool->old_server, 0);
    } else if (pool->old_server != NULL) {
        stop_server(pool, &pool->old_server);
    }
    for (size_t i = 0; i < pool->count; i++) {
        if (atomic_exchange(&pool->children[i]->sheet->has_counted, false)) {
            dc_pool_note_connections(pool, pool->children[i]->sheet->connections);
        }
    }
}

void dc_pool_kill(const dc_child *child)
{
    /* One without a server ends by itself, a little later. */
    if (child->server != NULL && !child->ended) {
        dc_fork_server_kill(child->server, child->descriptor);
    } else if (child->is_own && !child->ended) {
        dc_split_kill(child->sheet->pid);
    }
}

void dc_pool_describe_end(const dc_child *child, char *text, size_t size)
{
    const dc_ending *ending = &child->ending;
    if (child->overdue) {
        dc_format(text, size, "was ended for taking too long");
    } else if (ending->exit_status < 0) {
        dc_format(text, size, "could not be forked: %s", strerror(-ending->exit_status));
    } else if (ending->signal != 0) {
        dc_format(text, size, "was ended by signal %d", ending->signal);
    } else if (child->server == NULL && !child->is_own) {
        dc_format(text, size, "ended along with its fork server");
    } else {
        dc_format(text, size, "exited with status %d", ending->exit_status);
    }
}

void dc_pool_free(dc_pool *pool)
{
    while (pool->count > 0) {
        dc_pool_remove(pool, pool->children[0]);
    }
    free((void *)pool->children);
    if (pool->server != NULL) {
        dc_fork_server_stop(pool->server);
    }
    if (pool->old_server != NULL) {
        dc_fork_server_stop(pool->old_server);
    }
    dc_free_texts(pool->command);
}
