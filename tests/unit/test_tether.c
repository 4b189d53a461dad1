#include "unit.h"

#include "src/tether.h"

#include <sys/wait.h>
#include <unistd.h>

TEST(a_tether_to_the_parent_holds)
{
    dc_tether *tether = dc_tether_start(dc_parent_pid(), 0);
    for (int look = 0; look < 300; look++) {
        assert_false(dc_tether_is_cut(tether));
        dc_sleep(DC_MS);
    }
    dc_tether_stop(tether);
}

TEST(a_tether_to_any_other_process_is_cut)
{
    dc_tether *tether = dc_tether_start(dc_pid(), 600 * DC_SECOND);
    AWAIT(dc_tether_is_cut(tether));
    dc_tether_stop(tether);
}

TEST(the_process_ends_after_the_grace)
{
    pid_t child = fork();
    if (child == 0) {
        (void)dc_tether_start(dc_pid(), 10 * DC_MS);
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
        cmocka_unit_test(a_tether_to_any_other_process_is_cut),
        cmocka_unit_test(the_process_ends_after_the_grace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
