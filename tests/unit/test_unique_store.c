#include "real_run.h"

/* One item for each letter. */
static void enqueue_letters(const char *letters)
{
    for (; *letters != '\0'; letters++) {
        assert_int_equal(dc_db_execute(witness, NULL, NULL,
                                       "INSERT INTO {queue} (name, data) VALUES ('q', '%c')", *letters),
                         DC_OK);
    }
}

/* Works the queue, and returns the ids that were delivered as the bits of a number. */
static unsigned delivered(void (*work)(test_run *, long long))
{
    test_run *self = new_run(work);
    self->queue.drain.options.unique = true;
    assert_int_equal(dc_run_execute(&self->run), DC_OK);
    unsigned ids = 0;
    for (unsigned id = 1; id < 32; id++) {
        assert_in_range(self->deliveries[id], 0, 1);
        ids |= (unsigned)self->deliveries[id] << (id - 1);
    }
    free_run(self);
    return ids;
}

static void do_nothing(test_run *self UNUSED, long long id UNUSED)
{
}

TEST(of_each_payload_the_oldest_is_handed_out)
{
    enqueue_letters("abacbbad");
    assert_int_equal(delivered(do_nothing), 0x8b);
    assert_int_equal(left(), 0);
}

static void queue_the_same_again(test_run *self UNUSED, long long id)
{
    enqueue_letters(id == 1 ? "aab" : "");
}

TEST(a_copy_of_an_item_that_has_started_is_kept)
{
    enqueue_letters("ab");
    assert_int_equal(delivered(queue_the_same_again), 0x7);
    assert_int_equal(left(), 0);
}

TEST(an_item_that_is_not_ready_stands_in_for_no_other)
{
    enqueue_letters("aabb");
    ask(witness, "UPDATE {queue} SET expire = UNIX_TIMESTAMP() + 600 WHERE item_id IN (1, 4)");
    assert_int_equal(delivered(do_nothing), 0x6);
    assert_int_equal(left(), 2);
}

TEST(another_queue_has_no_copies_of_this_one)
{
    enqueue_letters("aaa");
    ask(witness, "UPDATE {queue} SET name = 'other' WHERE item_id <> 2");
    assert_int_equal(delivered(do_nothing), 0x2);
    assert_int_equal(left(), 2);
}

TEST(an_older_item_that_has_become_ready_does_not_go_for_the_one_in_hand)
{
    enqueue_letters("aaa");
    ask(witness, "UPDATE {queue} SET expire = UNIX_TIMESTAMP() + 600 WHERE item_id = 2");
    dc_twins twins = {.db = witness, .queue = "q"};
    dc_item in_hand = {.id = 2, .data = "a", .size = 1};
    assert_int_equal(dc_twins_drop_copies(&twins, &(dc_batch){&in_hand, 1}, DC_FOREVER), DC_OK);
    dc_twins_free(&twins);
    assert_int_equal(ask(witness, "SELECT SUM(item_id * item_id) FROM {queue}"), 1 + 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(of_each_payload_the_oldest_is_handed_out),
        SERVER_TEST(a_copy_of_an_item_that_has_started_is_kept),
        SERVER_TEST(an_item_that_is_not_ready_stands_in_for_no_other),
        SERVER_TEST(another_queue_has_no_copies_of_this_one),
        SERVER_TEST(an_older_item_that_has_become_ready_does_not_go_for_the_one_in_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
