#include "fake_queue.h"

TEST(the_budget_is_checked_between_items)
{
    fake_queue *queue = new_fake_queue(1000, 100);
    assert_int_equal(turn(queue, DC_TURN_PLAIN, 10 * DC_MS + 1), DC_OK);
    assert_int_equal(queue->drain.result.stop, DC_STOP_BUDGET);
    assert_int_equal(count_rows(queue, ROW_DELETED), 101);
    assert_int_equal(count_rows(queue, ROW_FREE), 899);
}

static void always_fail(fake_queue *queue UNUSED, long long id UNUSED, dc_verdict *verdict)
{
    verdict->kind = DC_VERDICT_FAILURE;
}

static long long delay_after(long long attempts, long long lease)
{
    fake_queue *queue = new_fake_queue(1, 1);
    queue->work = always_fail;
    queue->drain.options.lease = lease;
    queue->rows[0].record.attempts = attempts - 1;
    drain_all(queue);
    return queue->rows[0].state == ROW_LEFT_LEASED ? -1 : queue->rows[0].delay;
}

TEST(the_delay_doubles_and_is_never_shorter_than_the_lease)
{
    assert_int_equal(delay_after(3, 15), -1);
    assert_int_equal(delay_after(4, 15), 60);
    assert_int_equal(delay_after(6, 15), 240);
    assert_int_equal(delay_after(1000000000, 15), 3600);
    assert_int_equal(delay_after(4, 100), 200);
    assert_int_equal(delay_after(4, 9000), 9000);
}

TEST(suspects_wait_and_then_go_alone_and_announced)
{
    fake_queue *queue = new_fake_queue(100, 1);
    queue->rows[10].record.state = queue->rows[70].record.state = DC_RECORD_SUSPECT;
    drain_all(queue);
    assert_int_equal(queue->drain.result.suspects, 2);
    assert_int_equal(count_rows(queue, ROW_FREE), 2);
    assert_int_equal(queue->announcements, 0);

    size_t claims = queue->claims;
    queue->row_count += 10;
    assert_int_equal(turn(queue, DC_TURN_TRIAL, DC_FOREVER), DC_OK);
    assert_int_equal(turn(queue, DC_TURN_TRIAL, DC_FOREVER), DC_OK);
    assert_int_equal(queue->announcements, 2);
    assert_int_equal(queue->claims, claims + 2);
    assert_int_equal(queue->last_delivered, 70);
    assert_int_equal(queue->rows[70].record.state, DC_RECORD_NONE);
}

TEST(a_backend_that_keeps_throwing_is_given_up)
{
    fake_queue *queue = new_fake_queue(1, 1);
    queue->drain.native = NULL;
    queue->claim_status = DC_BACKEND_ERROR;
    assert_int_equal(turn(queue, DC_TURN_PLAIN, DC_FOREVER), DC_BACKEND_ERROR);
    assert_int_equal(queue->claims, 5);
    assert_false(queue->drain.unsettled);
}

static jmp_buf outside;

static void never_return(fake_queue *queue UNUSED, long long id, dc_verdict *verdict UNUSED)
{
    if (id == 40) {
        longjmp(outside, 1);
    }
}

TEST(a_turn_can_be_wound_up_from_outside)
{
    static fake_queue *queue;
    queue = new_fake_queue(100, 1);
    queue->work = never_return;
    if (setjmp(outside) == 0) {
        (void)turn(queue, DC_TURN_PLAIN, DC_FOREVER);
    }
    assert_int_equal(dc_stores_close(&queue->drain), DC_OK);
    assert_int_equal(dc_stores_close(&queue->drain), DC_OK);
    assert_int_equal(count_rows(queue, ROW_DELETED), 40);
    assert_int_equal(count_rows(queue, ROW_FREE), 60);
}

static void do_anything(fake_queue *queue, long long id UNUSED, dc_verdict *verdict)
{
    static const dc_time spans[] = {1, 1, 1, 1, 1, 20, 20, 400, 999, 1000, 30 * DC_MS};
    verdict->took = draw(&queue->seed, 200) == 0 ? DC_SECOND : spans[draw(&queue->seed, 11)];
    if (draw(&queue->seed, 40) == 0 && dc_stores_make_way(&queue->drain) == DC_OK) {
        assert_int_equal(count_rows(queue, ROW_LEASED), 1);
    }
    unsigned luck = draw(&queue->seed, 400);
    queue->transaction_is_open |= luck == 0;
    queue->stop_with = luck == 1 ? DC_INTERRUPTED : DC_OK;
    verdict->kind = luck < 300   ? DC_VERDICT_SUCCESS
                    : luck < 360 ? DC_VERDICT_REQUEUE
                    : luck < 370 ? DC_VERDICT_DELAY
                    : luck < 390 ? DC_VERDICT_FAILURE
                    : luck < 394 ? DC_VERDICT_UNREADABLE
                    : luck < 396 ? DC_VERDICT_SUSPEND
                    : luck < 399 ? DC_VERDICT_DEATH
                                 : DC_VERDICT_ABANDONED;
}

/* Checks what a run left, and does what a rescue and the passing of time would. Returns how many wait. */
static size_t audit_and_reopen(fake_queue *queue)
{
    for (size_t id = 0; id < queue->row_count; id++) {
        fake_row *row = &queue->rows[id];
        assert_true(row->state != ROW_LEASED || queue->drain.unsettled);
        assert_true(row->finished == (row->state == ROW_DELETED) || queue->drain.unsettled ||
                    row->in_transaction);
        assert_true(row->state != ROW_LEFT_LEASED || row->deliveries > 0);
        assert_in_range(row->deliveries, 0, 3 * queue->settings.requeue_tries);
        row->deliveries = 0;
        if (row->state != ROW_DELETED && row->state != ROW_ASIDE) {
            row->state = ROW_FREE;
            row->finished = false;
        }
    }
    return count_rows(queue, ROW_FREE);
}

/* The fakes assert the rest: leased when delivered, finished when deleted, and the commit and batch bounds.
 */
TEST(whatever_happens_every_item_ends_deleted_or_set_aside)
{
    for (uint64_t seed = 1; seed <= 400; seed++) {
        fake_queue *queue = new_fake_queue(150, 1);
        queue->seed = seed;
        queue->work = do_anything;
        queue->fault_odds = seed % 3 == 0 ? 30 : 0;
        queue->drain.options.commit_each = seed % 7 == 0;
        queue->drain.native = seed % 5 == 0 ? NULL : queue->drain.native;
        const dc_drain fresh = queue->drain;

        for (int runs = 0; audit_and_reopen(queue) > 0; runs++) {
            assert_in_range(runs, 0, 200);
            dc_drain_free(&queue->drain);
            queue->drain = fresh;
            queue->last_limit = 0;
            queue->stop_with = DC_OK;
            queue->transaction_is_open = false;
            if (turn(queue, DC_TURN_PLAIN, 2 * DC_SECOND) == DC_OK && queue->drain.result.suspects > 0) {
                (void)turn(queue, DC_TURN_TRIAL, 2 * DC_SECOND);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_budget_is_checked_between_items),
        cmocka_unit_test(the_delay_doubles_and_is_never_shorter_than_the_lease),
        cmocka_unit_test(suspects_wait_and_then_go_alone_and_announced),
        cmocka_unit_test(a_backend_that_keeps_throwing_is_given_up),
        cmocka_unit_test(a_turn_can_be_wound_up_from_outside),
        cmocka_unit_test(whatever_happens_every_item_ends_deleted_or_set_aside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
