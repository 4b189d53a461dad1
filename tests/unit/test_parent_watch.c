#include "unit.h"

#include "src/process/parent_watch.h"

#include <sys/wait.h>
#include <unistd.h>

TEST(a_tether_to_the_parent_holds)
{
    dc_parent_watch *watch = dc_parent_watch_start(dc_parent_pid(), 0);
    for (int look = 0; look < 300; look++) {
        assert_false(dc_parent_watch_is_orphaned(watch));
        dc_sleep(DC_MS);
    }
    dc_parent_watch_stop(watch);
}

TEST(a_tether_to_any_other_process_is_orphaned)
{
    dc_parent_watch *watch = dc_parent_watch_start(dc_pid(), 600 * DC_SECOND);
    AWAIT(dc_parent_watch_is_orphaned(watch));
    dc_parent_watch_stop(watch);
}

TEST(the_process_ends_after_the_grace)
{
    pid_t child = fork();
    if (child == 0) {
        (void)dc_parent_watch_start(dc_pid(), 10 * DC_MS);
        dc_sleep(30 * DC_SECOND);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WEXITSTATUS(status), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tether_to_the_parent_holds),
        cmocka_unit_test(a_tether_to_any_other_process_is_orphaned),
        cmocka_unit_test(the_process_ends_after_the_grace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
