/* A run of one queue on the test server, with a host that does nothing but call the test's worker. */
#ifndef DRUCRON_TESTS_REAL_RUN_H
#define DRUCRON_TESTS_REAL_RUN_H

#include "server.h"

#include "src/run/run.h"

#include <stdatomic.h>

#define ITEMS 2000

typedef struct test_run test_run;
struct test_run {
    dc_host host;
    dc_run run;
    dc_job queue;
    void (*work)(test_run *self, long long id);
    atomic_bool poked;
    int stacks;
    int deliveries[ITEMS + 1];
};

static long long now(dc_host *host UNUSED)
{
    return dc_wall_clock() / DC_SECOND;
}

static bool never(dc_host *host UNUSED)
{
    return false;
}

static bool agree(dc_host *host UNUSED, dc_job *job UNUSED)
{
    return true;
}

static bool refuse(dc_host *host UNUSED, dc_job *job UNUSED)
{
    return false;
}

static dc_resources plenty(dc_host *host UNUSED)
{
    return (dc_resources){.time_left = DC_FOREVER};
}

static void ignore(dc_host *host UNUSED, dc_job *job UNUSED)
{
}

static void hear(dc_host *host UNUSED, const char *job UNUSED, const char *item UNUSED,
                 const char *error UNUSED)
{
}

static void no_lock_id(dc_host *host UNUSED, char id[DC_KEY_SIZE])
{
    id[0] = '\0';
}

static void finish(dc_host *host UNUSED)
{
}

static void call(dc_host *host, dc_job *job UNUSED, const dc_item *item, dc_verdict *verdict)
{
    test_run *self = (test_run *)host;
    self->deliveries[item->id]++;
    self->work(self, item->id);
    verdict->kind = self->run.worker.session.call.timed_out ? DC_VERDICT_FAILURE : DC_VERDICT_SUCCESS;
}

static void explain(dc_host *host UNUSED, dc_job *job UNUSED, dc_verdict *verdict)
{
    dc_format(verdict->error, sizeof verdict->error, "too slow");
}

static void list_queues(dc_host *host, dc_job **queues, size_t *count)
{
    *queues = &((test_run *)host)->queue;
    *count = 1;
}

static void poke(dc_host *host)
{
    ((test_run *)host)->poked = true;
}

static test_run *new_run(void (*work)(test_run *, long long))
{
    test_run *self = dc_alloc(1, sizeof *self);
    self->host = (dc_host){.now = now,
                           .in_transaction = never,
                           .call = call,
                           .explain = explain,
                           .list_queues = list_queues,
                           .finish = finish,
                           .starting = agree,
                           .prepare = agree,
                           .is_paused = refuse,
                           .resources = plenty,
                           .wants_stop = never,
                           .progress = agree,
                           .finished = ignore,
                           .item_failed = hear,
                           .lock_id = no_lock_id,
                           .poke = poke};
    self->run.worker.session = (dc_session){
        .db = new_connection(&options),
        .host = &self->host,
        .mode = DC_LOCK_SHARED,
        /* A beat on every tick of the watchdog. */
        .settings = {.lock_timeout = 900 * DC_SECOND,
                     .dead_after = 100 * DC_MS,
                     .slow_after = 50 * DC_MS,
                     .prompt_attempts = 3},
    };
    self->queue = (dc_job){.id = "queue:q",
                           .is_queue = true,
                           .native = true,
                           .concurrency = 1,
                           .budget = 600 * DC_SECOND,
                           .drain.options.lease = 60};
    self->work = work;
    return self;
}

static void free_run(test_run *self)
{
    dc_run_free(&self->run);
    free(self->queue.error);
    free(self->queue.stack);
    dc_drain_free(&self->queue.drain);
    dc_mysql_free(self->run.worker.session.db);
    free(self);
}

static inline void enqueue(int count)
{
    dc_sql sql = {0};
    dc_sql_add(&sql, "INSERT INTO {queue} (name, data) VALUES ('q', '')");
    for (int i = 1; i < count; i++) {
        dc_sql_add(&sql, ", ('q', '')");
    }
    assert_int_equal(dc_db_run(witness, &sql, NULL), DC_OK);
}

static long long left(void)
{
    assert_int_equal(ask(witness, "SELECT COUNT(*) FROM {drucron_owner}"), 0);
    assert_int_equal(ask(witness, "SELECT COUNT(*) FROM {semaphore}"), 0);
    return ask(witness, "SELECT COUNT(*) FROM {queue}");
}

#endif
