#include "unit.h"

#include "src/process/memory_plan.h"

static void assert_plan(dc_memory_plan wish, long long cgroup, dc_memory_plan expected)
{
    dc_memory_plan plan =
        dc_memory_plan_fit((dc_memory_plan){wish.workers, wish.memory_limit << 20}, cgroup << 20);
    assert_int_equal(plan.workers, expected.workers);
    assert_int_equal(plan.memory_limit >> 20, expected.memory_limit);
}

TEST(the_workers_never_add_up_to_more_than_the_cgroup)
{
    assert_plan((dc_memory_plan){8, 0}, 0, (dc_memory_plan){8, 0});
    assert_plan((dc_memory_plan){4, 256}, 1536, (dc_memory_plan){4, 256});
    assert_plan((dc_memory_plan){4, 512}, 1536, (dc_memory_plan){2, 512});
    assert_plan((dc_memory_plan){4, 0}, 1536, (dc_memory_plan){4, 336});
    assert_plan((dc_memory_plan){4, 2048}, 512, (dc_memory_plan){1, 368});
}

TEST(the_lowest_limit_on_the_way_up_counts_in_both_versions)
{
    assert_int_equal(dc_cgroup_memory_limit("tests/unit/cgroups/in-version-2", "tests/unit/cgroups"), 1000);
    assert_int_equal(dc_cgroup_memory_limit("tests/unit/cgroups/in-version-1", "tests/unit/cgroups"), 2000);
    assert_int_equal(dc_cgroup_memory_limit("tests/unit/cgroups/in-none", "tests/unit/cgroups"), 0);
    assert_int_equal(dc_cgroup_memory_limit("tests/unit/cgroups/missing", "tests/unit/cgroups"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_workers_never_add_up_to_more_than_the_cgroup),
        cmocka_unit_test(the_lowest_limit_on_the_way_up_counts_in_both_versions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
