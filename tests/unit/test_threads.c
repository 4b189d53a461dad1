/* Whole runs and sessions against the real server, so that ThreadSanitizer sees both threads at work. */
#include "server.h"

#include "src/run/run.h"

#include <signal.h>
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
        .options = &options,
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

static void enqueue(int count)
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

static void work_at_mixed_speeds(test_run *self, long long id)
{
    if (id % 200 == 0) {
        AWAIT(atomic_exchange(&self->poked, false) && dc_call_wants_stack(&self->run.worker.session));
        dc_call_note_stack(&self->run.worker.session, "here", id);
        self->stacks++;
    } else if (id % 5 == 0) {
        dc_sleep(DC_MS);
    }
}

TEST(renewals_beats_and_pokes_race_the_claim_loop)
{
    enqueue(ITEMS);
    test_run *self = new_run(work_at_mixed_speeds);
    assert_int_equal(dc_run_execute(&self->run), DC_OK);
    for (int id = 1; id <= ITEMS; id++) {
        assert_int_equal(self->deliveries[id], 1);
    }
    assert_int_equal(self->stacks, ITEMS / 200);
    assert_int_equal(left(), 0);
    free_run(self);
}

static void work_steadily_but_for_a_few(test_run *self UNUSED, long long id)
{
    dc_sleep(id % 700 == 0 ? 2 * DC_STALL : id > ITEMS - 30 ? 20 * DC_MS : 100);
}

TEST(claims_ahead_race_the_claim_loop_on_either_connection)
{
    enqueue(ITEMS);
    test_run *self = new_run(work_steadily_but_for_a_few);
    self->run.worker.session.settings.dead_after = 15 * DC_SECOND;
    assert_int_equal(dc_run_execute(&self->run), DC_OK);
    for (int id = 1; id <= ITEMS; id++) {
        assert_int_equal(self->deliveries[id], 1);
    }
    assert_int_equal(left(), 0);
    free_run(self);
}

static void outlast_the_first_expiry(test_run *self UNUSED, long long id)
{
    long long first = ask(witness, "SELECT MAX(expire) FROM {queue}");
    AWAIT(id != 20 || ask(witness, "SELECT expire FROM {queue} WHERE item_id = 20") > first);
}

TEST(a_batch_is_settled_after_the_thread_has_moved_its_expiry)
{
    enqueue(40);
    test_run *self = new_run(outlast_the_first_expiry);
    assert_int_equal(dc_run_execute(&self->run), DC_OK);
    assert_int_equal(self->queue.counts.succeeded, 40);
    assert_int_equal(left(), 0);
    free_run(self);
}

static void overrun(test_run *self, long long id UNUSED)
{
    AWAIT(atomic_exchange(&self->poked, false) && dc_call_is_over_limit(&self->run.worker.session));
    dc_call_note_interruption(&self->run.worker.session);
    assert_false(dc_call_is_over_limit(&self->run.worker.session));
}

TEST(a_call_over_its_limit_is_poked_and_fails)
{
    enqueue(2);
    test_run *self = new_run(overrun);
    self->queue.time_limit = 10 * DC_MS;
    self->run.worker.session.settings.slow_after = 600 * DC_SECOND;
    assert_int_equal(dc_run_execute(&self->run), DC_OK);
    assert_int_equal(self->queue.counts.failed, 2);
    assert_int_equal(left(), 2);
    free_run(self);
}

static void be_taken_for_dead(test_run *self, long long id UNUSED)
{
    ask(witness, "UPDATE {drucron_owner} SET rescuer = 'another'");
    AWAIT(dc_watchdog_read(self->run.worker.session.watchdog).lost);
}

TEST(the_thread_notices_a_rescue)
{
    enqueue(5);
    test_run *self = new_run(be_taken_for_dead);
    assert_int_equal(dc_run_execute(&self->run), DC_LOST);
    assert_int_equal(self->queue.counts.succeeded, 1);
    assert_int_equal(ask(witness, "SELECT COUNT(*) FROM {queue} WHERE expire = 0"), 4);
    /* The row is the rescuer's to delete. */
    assert_int_equal(ask(witness, "SELECT COUNT(*) FROM {drucron_owner}"), 1);
    free_run(self);
}

static void get_a_signal(test_run *self UNUSED, long long id UNUSED)
{
    assert_int_equal(raise(SIGTERM), 0);
    AWAIT(ask(witness, "SELECT stopping FROM {drucron_owner}") == 1);
}

TEST(the_thread_passes_a_signal_on_to_the_owner_row)
{
    enqueue(5);
    test_run *self = new_run(get_a_signal);
    self->run.worker.session.catch_signals = true;
    assert_int_equal(dc_run_execute(&self->run), DC_INTERRUPTED);
    assert_int_equal(left(), 4);
    assert_false(dc_stop_signalled());
    free_run(self);
}

TEST(sessions_open_and_close_while_the_thread_starts)
{
    test_run *self = new_run(NULL);
    for (int round = 0; round < 60; round++) {
        assert_int_equal(dc_session_open(&self->run.worker.session), DC_OK);
        dc_sleep(round % 10 == 0 ? 45 * DC_MS + round * 200 : 0);
        assert_int_equal(dc_session_check(&self->run.worker.session), DC_OK);
        assert_int_equal(dc_session_close(&self->run.worker.session, true), DC_OK);
    }
    assert_int_equal(left(), 0);
    free_run(self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(renewals_beats_and_pokes_race_the_claim_loop),
        SERVER_TEST(claims_ahead_race_the_claim_loop_on_either_connection),
        SERVER_TEST(a_batch_is_settled_after_the_thread_has_moved_its_expiry),
        SERVER_TEST(a_call_over_its_limit_is_poked_and_fails),
        SERVER_TEST(the_thread_notices_a_rescue),
        SERVER_TEST(the_thread_passes_a_signal_on_to_the_owner_row),
        SERVER_TEST(sessions_open_and_close_while_the_thread_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
