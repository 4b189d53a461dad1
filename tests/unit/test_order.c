/* Who goes before whom, step by step. */
#include "unit.h"

#include "src/run/scheduler.h"

#define SLOW_AFTER (30 * DC_SECOND)
#define START (1000 * DC_SECOND)

static const dc_settings settings = {.slow_after = SLOW_AFTER};
static dc_scheduler scheduler;

/* A letter for each job: h is a hook without a schedule, s a hook with one, and q a queue. */
static dc_lane **open_lanes(bool resident, const char *kinds)
{
    dc_scheduler_free(&scheduler);
    scheduler = (dc_scheduler){.settings = &settings,
                               .resident = resident,
                               .started_at = START,
                               .longest_slice = DC_FOREVER,
                               .has_queues = true,
                               .has_spare = true,
                               .finish_at = DC_FOREVER};
    for (size_t i = 0; kinds[i] != '\0'; i++) {
        dc_scheduler_add(&scheduler, NULL,
                         (dc_plan){.is_queue = kinds[i] == 'q',
                                   .concurrency = kinds[i] == 'q' ? 4 : 1,
                                   .budget = 15 * DC_SECOND,
                                   .scheduled = kinds[i] != 'q',
                                   /* As in a survey, where each is converted a little later. */
                                   .due_at = START - (dc_time)i,
                                   .in_round = kinds[i] == 'h',
                                   .position = i});
    }
    return scheduler.lanes;
}

static dc_step expect_turn(size_t lane, dc_time now, long long room)
{
    dc_step step = dc_scheduler_next(&scheduler, now, room);
    assert_int_equal(step.kind, DC_STEP_TURN);
    assert_ptr_equal(step.lane, scheduler.lanes[lane]);
    return step;
}

static dc_time expect_wait(dc_time now, long long room)
{
    dc_step step = dc_scheduler_next(&scheduler, now, room);
    assert_int_equal(step.kind, DC_STEP_WAIT);
    return step.time;
}

static void end_turn(dc_step turn, dc_time now, dc_turn_result result)
{
    dc_scheduler_report(&scheduler, &turn, &result, now);
}

static void end_hook(dc_step turn, dc_time now)
{
    turn.lane->plan.due_at += 60 * DC_SECOND;
    end_turn(turn, now, (dc_turn_result){.stop = DC_STOP_EMPTY, .started = true});
}

TEST(hooks_without_a_schedule_run_one_at_a_time_unless_one_is_slow)
{
    open_lanes(true, "hhhs");
    dc_step first = expect_turn(0, START, 8);
    expect_turn(3, START, 7);
    assert_int_equal(expect_wait(START, 6), START + SLOW_AFTER);
    end_hook(first, START + 1);
    expect_turn(1, START + 1, 7);
    expect_wait(START + SLOW_AFTER, 6);
    expect_turn(2, START + SLOW_AFTER + 1, 6);
}

TEST(a_round_that_outlasts_its_interval_is_finished_before_the_next)
{
    open_lanes(true, "hhhh");
    dc_time now = START;
    for (int round = 0; round < 3; round++) {
        for (size_t hook = 0; hook < 4; hook++) {
            dc_step turn = expect_turn(hook, now, 2);
            end_hook(turn, now += 25 * DC_SECOND);
        }
        assert_int_equal(dc_scheduler_next(&scheduler, now, 2).kind, DC_STEP_FINISH);
    }
}

TEST(a_hook_under_another_supervisor_holds_up_the_next)
{
    dc_lane **lanes = open_lanes(true, "hh");
    assert_false(dc_scheduler_needs_hooks_elsewhere(&scheduler, START - DC_SECOND));
    assert_true(dc_scheduler_needs_hooks_elsewhere(&scheduler, START));
    lanes[0]->elsewhere_since = START;
    assert_int_equal(expect_wait(START, 2), START + SLOW_AFTER);
    expect_turn(1, START + SLOW_AFTER, 2);
}

TEST(a_hook_keeps_its_place_while_it_is_locked_but_not_when_it_cannot_start)
{
    open_lanes(true, "hh");
    end_turn(expect_turn(0, START, 2), START, (dc_turn_result){.stop = DC_STOP_LOCKED});
    dc_time now = expect_wait(START, 2);
    end_turn(expect_turn(0, now, 2), now, (dc_turn_result){.stop = DC_STOP_DIED});
    expect_turn(1, now, 2);
}

TEST(queues_get_one_more_process_while_hooks_have_all)
{
    dc_lane **lanes = open_lanes(true, "sssq");
    expect_turn(0, START, 2);
    expect_turn(1, START, 1);
    expect_wait(START, 0);
    dc_lane_see(lanes[3], 100, 100, true, START);
    scheduler.has_spare = false;
    expect_wait(START, 0);
    scheduler.has_spare = true;
    expect_turn(3, START, 0);
    expect_wait(START, 0);
}

TEST(a_rate_or_a_suspension_is_asked_again_when_the_plans_change)
{
    static const dc_stop stops[] = {DC_STOP_THROTTLED, DC_STOP_SUSPENDED};
    for (size_t i = 0; i < 2; i++) {
        dc_turn_result held = {.stop = stops[i], .delay = 3600 * DC_SECOND, .counts.succeeded = 1};
        dc_lane_see(open_lanes(true, "q")[0], 1, 1, true, START);
        end_turn(expect_turn(0, START, 1), START, held);
        assert_int_equal(expect_wait(START, 1), START + held.delay);
        dc_scheduler_replan(&scheduler, START + 1);

        /* This one has read the old options. */
        dc_step turn = expect_turn(0, START + 1, 1);
        dc_scheduler_replan(&scheduler, START + 2);
        end_turn(turn, START + 3, held);
        expect_turn(0, START + 3, 1);
    }
}

TEST(one_run_looks_again_at_a_queue_that_an_earlier_one_may_have_added_to)
{
    open_lanes(false, "qq");
    dc_turn_result worked = {.stop = DC_STOP_EMPTY, .started = true, .counts.succeeded = 1};
    dc_step earlier = expect_turn(0, START, 2);
    end_turn(expect_turn(1, START, 1), START + 1, (dc_turn_result){.stop = DC_STOP_EMPTY});
    end_turn(earlier, START + 2, worked);
    end_turn(expect_turn(1, START + 2, 2), START + 3, worked);
    assert_int_equal(dc_scheduler_next(&scheduler, START + 3, 2).kind, DC_STEP_FINISH);
}

TEST(one_run_with_many_workers_also_keeps_the_order_of_hooks)
{
    open_lanes(false, "hhhq");
    dc_step first = expect_turn(0, START, 4);
    expect_turn(3, START, 3);
    assert_int_equal(expect_wait(START, 2), START + SLOW_AFTER);
    end_hook(first, START + 1);
    expect_turn(1, START + 1, 3);
    expect_turn(2, START + 1 + SLOW_AFTER, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hooks_without_a_schedule_run_one_at_a_time_unless_one_is_slow),
        cmocka_unit_test(a_round_that_outlasts_its_interval_is_finished_before_the_next),
        cmocka_unit_test(a_hook_under_another_supervisor_holds_up_the_next),
        cmocka_unit_test(a_hook_keeps_its_place_while_it_is_locked_but_not_when_it_cannot_start),
        cmocka_unit_test(queues_get_one_more_process_while_hooks_have_all),
        cmocka_unit_test(a_rate_or_a_suspension_is_asked_again_when_the_plans_change),
        cmocka_unit_test(one_run_looks_again_at_a_queue_that_an_earlier_one_may_have_added_to),
        cmocka_unit_test(one_run_with_many_workers_also_keeps_the_order_of_hooks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
