#include "unit.h"

#include "src/process/connection_plan.h"
#include "src/process/pool.h"

#include <limits.h>

static long long fit(long long limit, long long used, bool has_own_connection)
{
    dc_connection_plan plan = {0};
    dc_connection_plan_note(&plan, (dc_connections){limit, used, has_own_connection}, 0, 0);
    return plan.workers;
}

TEST(a_third_of_the_connections_stay_free_and_one_worker_always_starts)
{
    assert_int_equal(fit(30, 2, true), 5);
    assert_int_equal(fit(151, 2, true), 32);
    assert_int_equal(fit(151, 62, true), 12);
    assert_int_equal(fit(97, 1, false), 62);
    assert_int_equal(fit(30, 40, true), 1);
    assert_int_equal(fit(1, 0, true), 1);
    assert_true(fit(0, 40, true) == LLONG_MAX);
}

TEST(processes_that_boot_neither_hide_others_nor_count_as_such)
{
    dc_connection_plan plan = {0};
    dc_connection_plan_note(&plan, (dc_connections){151, 32, true}, 0, 0);
    for (long long connected = 0; connected <= 20; connected++) {
        dc_connection_plan_note(&plan, (dc_connections){151, 32 + connected, true}, 10, 0);
        assert_int_equal(plan.others, 30);
    }
    dc_connection_plan_note(&plan, (dc_connections){151, 22, true}, 10, 10);
    assert_int_equal(plan.others, 0);
}

TEST(processes_that_have_hung_up_hide_no_others)
{
    dc_pool pool = {0};
    dc_pool_add(&pool)->sheet->began = true;
    dc_sheet *survey = dc_pool_add(&pool)->sheet;
    survey->task = DC_TASK_SURVEY;
    survey->answered = true;
    dc_sheet *leaving = dc_pool_add(&pool)->sheet;
    leaving->began = leaving->answered = true;
    leaving->left_at = 1;
    dc_child *killed = dc_pool_add(&pool);
    killed->sheet->began = killed->ended = true;

    /* The supervisor and the first process hold two each. */
    dc_pool_note_connections(&pool, (dc_connections){30, 9 + 4, true});
    assert_int_equal(pool.connections.others, 9);
    dc_pool_free(&pool);
}

TEST(the_tighter_of_two_servers_decides)
{
    dc_connection_plan plan = {0};
    dc_connection_plan_note(&plan, (dc_connections){151, 2, true}, 0, 0);
    dc_connection_plan_note(&plan, (dc_connections){30, 2, true}, 0, 0);
    dc_connection_plan_note(&plan, (dc_connections){151, 2, true}, 0, 0);
    assert_int_equal(plan.workers, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_third_of_the_connections_stay_free_and_one_worker_always_starts),
        cmocka_unit_test(processes_that_boot_neither_hide_others_nor_count_as_such),
        cmocka_unit_test(processes_that_have_hung_up_hide_no_others),
        cmocka_unit_test(the_tighter_of_two_servers_decides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
