#include "unit.h"

#include "src/process/wake.h"

TEST(a_few_wakes_count_at_once_and_a_stream_twenty_times_a_second)
{
    dc_wake wake = {0};
    dc_time now = DC_SECOND;
    for (int i = 0; i < 10; i++) {
        assert_int_equal(dc_wake_spend(&wake, now), now);
    }
    for (int i = 0; i <= 100; i++) {
        now = dc_wake_spend(&wake, now);
    }
    assert_int_equal(now, 6 * DC_SECOND);
    assert_int_equal(dc_wake_spend(&wake, 7 * DC_SECOND), 7 * DC_SECOND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_wakes_count_at_once_and_a_stream_twenty_times_a_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
