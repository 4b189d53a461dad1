#include "fake_queue.h"

TEST(batches_double_up_to_the_cap)
{
    fake_queue *queue = new_fake_queue(3000, 1);
    drain_all(queue);
    const size_t limits[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, DC_BATCH_MAX};
    assert_memory_equal(queue->limits, limits, sizeof limits);
    assert_int_equal(queue->commits, 12);
    assert_int_equal(count_rows(queue, ROW_DELETED), 3000);
}

TEST(a_batch_holds_150_ms_of_work)
{
    fake_queue *queue = new_fake_queue(40, 30 * DC_MS);
    drain_all(queue);
    const size_t limits[] = {1, 2, 4, 5};
    assert_memory_equal(queue->limits, limits, sizeof limits);
    assert_int_equal(queue->last_limit, 5);
    assert_int_equal(queue->commits, 40);

    queue = new_fake_queue(10, 151 * DC_MS);
    drain_all(queue);
    assert_int_equal(queue->claims, 11);
}

static size_t contested_batch(size_t peers, long long lease)
{
    fake_queue *queue = new_fake_queue(400, 100 * DC_MS);
    queue->native.source.contested = true;
    queue->drain.options.peers = peers;
    queue->drain.options.lease = lease;
    drain_all(queue);
    return queue->last_limit;
}

TEST(a_crowd_claims_more_at_once_but_stays_within_its_lease)
{
    assert_int_equal(contested_batch(3, 60), 4);
    assert_int_equal(contested_batch(96, 60), 12);
    assert_int_equal(contested_batch(255, 60), 24);
    assert_int_equal(contested_batch(255, 2), 6);
}

static void stall_while_the_queue_is_cleared(fake_queue *queue, long long id, dc_verdict *verdict)
{
    for (size_t other = 41; id == 40 && other < queue->row_count; other++) {
        queue->rows[other].state = ROW_DELETED;
        verdict->took = DC_SECOND;
    }
}

TEST(a_stalled_batch_is_claimed_afresh)
{
    fake_queue *queue = new_fake_queue(100, 1);
    queue->work = stall_while_the_queue_is_cleared;
    drain_all(queue);
    assert_int_equal(queue->drain.result.counts.succeeded, 41);
    assert_int_equal(queue->claims, 7);
}

TEST(no_more_is_claimed_than_the_item_limit_leaves)
{
    fake_queue *queue = new_fake_queue(100, 1);
    assert_int_equal(dc_drain_turn(&queue->drain, &(dc_turn_orders){.slice = DC_FOREVER, .item_limit = 10}),
                     DC_OK);
    assert_int_equal(queue->drain.result.stop, DC_STOP_ITEM_LIMIT);
    assert_int_equal(queue->last_limit, 3);
    assert_int_equal(count_rows(queue, ROW_DELETED), 10);
}

TEST(a_claim_without_an_answer_needs_a_rescue)
{
    fake_queue *queue = new_fake_queue(1, 1);
    queue->claim_status = DC_DB_ERROR;
    assert_int_equal(turn(queue, DC_TURN_PLAIN, DC_FOREVER), DC_DB_ERROR);
    assert_true(queue->drain.unsettled);
}

static void leave_a_transaction_open(fake_queue *queue, long long id, dc_verdict *verdict UNUSED)
{
    queue->transaction_is_open |= id == 40;
}

TEST(an_open_transaction_leaves_the_rest_to_the_portable_store)
{
    fake_queue *queue = new_fake_queue(100, 1);
    queue->work = leave_a_transaction_open;
    drain_all(queue);
    assert_true(queue->drain.used_portable);
    /* Six batches up to that item, one claim for each after it, and one that finds none. */
    assert_int_equal(queue->claims, 6 + 59 + 1);
    assert_int_equal(count_rows(queue, ROW_DELETED), 100);

    queue = new_fake_queue(100, 1);
    queue->work = leave_a_transaction_open;
    queue->drain.portable = NULL;
    assert_int_equal(turn(queue, DC_TURN_PLAIN, DC_FOREVER), DC_BACKEND_ERROR);
    assert_int_equal(queue->rows[40].state, ROW_LEFT_LEASED);
    assert_int_equal(count_rows(queue, ROW_FREE), 59);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_double_up_to_the_cap),
        cmocka_unit_test(a_batch_holds_150_ms_of_work),
        cmocka_unit_test(a_crowd_claims_more_at_once_but_stays_within_its_lease),
        cmocka_unit_test(a_stalled_batch_is_claimed_afresh),
        cmocka_unit_test(no_more_is_claimed_than_the_item_limit_leaves),
        cmocka_unit_test(a_claim_without_an_answer_needs_a_rescue),
        cmocka_unit_test(an_open_transaction_leaves_the_rest_to_the_portable_store),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
