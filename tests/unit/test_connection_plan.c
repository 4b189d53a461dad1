#include "unit.h"

#include "src/process/connection_plan.h"

#include <limits.h>

TEST(a_third_of_the_connections_stay_free_and_one_worker_always_starts)
{
    assert_int_equal(dc_connection_plan_fit(30, 0, true), 5);
    assert_int_equal(dc_connection_plan_fit(151, 0, true), 32);
    assert_int_equal(dc_connection_plan_fit(151, 20, true), 12);
    assert_int_equal(dc_connection_plan_fit(97, 0, false), 62);
    assert_int_equal(dc_connection_plan_fit(30, 40, true), 1);
    assert_int_equal(dc_connection_plan_fit(1, 0, true), 1);
    assert_true(dc_connection_plan_fit(0, 40, true) == LLONG_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_third_of_the_connections_stay_free_and_one_worker_always_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
