#include "server.h"

#include "src/store/scan.h"

#define ROWS 600

static dc_lease lease;
static dc_item items[DC_BATCH_MAX];

static void fill(int step)
{
    ask(witness, "TRUNCATE {queue}; DELETE FROM {drucron_owner}; INSERT INTO {drucron_owner} (id, host, pid, "
                 "started, beat, patience, since) VALUES ('me', '', 0, 0, 0, 0, 0)");
    lease = (dc_lease){.owner = "me"};
    dc_sql sql = {0};
    dc_sql_add(&sql, "INSERT INTO {queue} (item_id, name, data) VALUES ");
    for (int row = 0; row < ROWS; row++) {
        dc_sql_add(&sql, "%s(%d, 'q', '')", row > 0 ? ", " : "", 1 + row * step);
    }
    assert_int_equal(dc_db_run(witness, &sql, NULL), DC_OK);
}

static dc_batch claim(dc_scan *scan, size_t limit, const dc_id_map *marks)
{
    dc_batch batch = {items, 0};
    dc_claim wanted = {limit, marks, {.expire = 2000000000, .reckoned_at = dc_monotonic()}};
    assert_int_equal(dc_scan_claim(scan, witness, &lease, &wanted, &batch), DC_OK);
    dc_result_free(&scan->rows);
    return batch;
}

TEST(marked_rows_are_passed_and_released_ones_are_found_again)
{
    fill(1);
    dc_scan scan = {.queue = "q"};
    dc_id_map marks = {0};
    dc_id_map_set(&marks, 1, -1);
    assert_int_equal(claim(&scan, 1, &marks).items[0].id, 2);
    assert_int_equal(claim(&scan, DC_BATCH_MAX, &marks).count, ROWS - 2);
    ask(witness, "UPDATE {queue} SET expire = 0 WHERE item_id = 7");
    assert_int_equal(claim(&scan, 10, &marks).items[0].id, 7);
    assert_int_equal(claim(&scan, 10, &marks).count, 0);
    dc_id_map_free(&marks);
}

/* A process that finds its stripe empty goes back to the head, where it meets its rivals again. */
TEST(no_stripe_is_empty_where_ids_go_up_in_steps)
{
    static const int steps[] = {1, 2, 3, 7, 9, 10};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        fill(steps[i]);
        for (size_t round = 0; round < 24; round++) {
            size_t rivals = 7 + round % 4;
            dc_scan scan = {.queue = "q", .rivals = rivals};
            assert_int_equal(claim(&scan, 1, &(dc_id_map){0}).count, 1);
            assert_int_equal(scan.rivals, rivals - 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(marked_rows_are_passed_and_released_ones_are_found_again),
        SERVER_TEST(no_stripe_is_empty_where_ids_go_up_in_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
