/* Whole runs and sessions against the real server, so that ThreadSanitizer sees both threads at work. */
#include "real_run.h"

#include <signal.h>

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
        SERVER_TEST(a_batch_is_settled_after_the_thread_has_moved_its_expiry),
        SERVER_TEST(a_call_over_its_limit_is_poked_and_fails),
        SERVER_TEST(the_thread_notices_a_rescue),
        SERVER_TEST(the_thread_passes_a_signal_on_to_the_owner_row),
        SERVER_TEST(sessions_open_and_close_while_the_thread_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
