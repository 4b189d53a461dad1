#include "simulation.h"

#define MIXES 2000

static void fail_with(const simulation *site, uint64_t seed)
{
    for (size_t i = 0; i < site->job_count; i++) {
        const sim_job *job = &site->jobs[i];
        print_error("%s of nature %d, %d turns%s\n", job->is_queue ? "queue" : "hook", job->nature,
                    job->calls, is_starving(job) ? ", starving" : "");
    }
    fail_msg("seed %d, %d finishes", (int)seed, site->finishes);
}

static void open_scheduler(simulation *site, bool resident, dc_time time_limit)
{
    dc_scheduler_free(&site->scheduler);
    site->scheduler = (dc_scheduler){.settings = &site->jobs[0].queue.settings,
                                     .resident = resident,
                                     .started_at = site->clock,
                                     .time_limit = time_limit,
                                     .longest_slice = DC_FOREVER,
                                     .has_queues = true,
                                     .finish_at = DC_FOREVER};
    for (size_t i = 0; i < site->job_count; i++) {
        sim_job *job = &site->jobs[i];
        dc_marks_free(&job->queue.drain.marks);
        dc_scheduler_add(&site->scheduler, job,
                         (dc_plan){.is_queue = job->is_queue,
                                   .concurrency = 1,
                                   .budget = 15 * DC_SECOND,
                                   .owed = job->owed,
                                   .trial_first = job->owed && job->is_queue,
                                   .suspect_rank = job->died_as_nth,
                                   .scheduled = !job->is_queue,
                                   .in_round = !job->is_queue,
                                   .position = i});
    }
}

static void run_once(simulation *site, dc_time time_limit)
{
    open_scheduler(site, false, time_limit);
    for (int steps = 0; advance(site, DC_FOREVER) != DC_STEP_END; steps++) {
        assert_in_range(steps, 0, 2000);
    }
    for (size_t i = 0; i < site->job_count; i++) {
        site->jobs[i].owed = dc_lane_is_owed(&site->scheduler, site->scheduler.lanes[i]);
    }
}

TEST(one_run_does_all_that_is_healthy_and_fits_its_budget)
{
    for (uint64_t seed = 1; seed <= MIXES; seed++) {
        simulation *site = new_simulation(seed);
        run_once(site, 0);
        assert_int_equal(site->finishes, 1);
        for (size_t i = 0; i < site->job_count; i++) {
            const sim_job *job = &site->jobs[i];
            bool takes_longer = job->is_queue && (job->nature == SLOW || job->nature == SUSPENDING);
            assert_true(takes_longer || !is_starving(job));
            assert_true(job->is_queue || job->calls == 1);
        }
    }
}

TEST(under_any_time_limit_no_job_starves)
{
    static const dc_time limits[] = {1, 100 * DC_MS, DC_SECOND, 5 * DC_SECOND};
    for (uint64_t seed = 1; seed <= MIXES; seed++) {
        simulation *site = new_simulation(seed);
        for (int runs = 0; any_starves(site) || site->finishes == 0; runs++) {
            if (runs > 1000) {
                fail_with(site, seed);
            }
            run_once(site, limits[seed % 4]);
        }
    }
}

static void glance(simulation *site)
{
    for (size_t i = 0; i < site->job_count; i++) {
        if (site->jobs[i].is_queue) {
            dc_lane_see(site->scheduler.lanes[i], (long long)count_rows(&site->jobs[i].queue, ROW_FREE), 0,
                        true, site->clock);
        }
    }
}

TEST(a_resident_scheduler_starves_no_job)
{
    for (uint64_t seed = 1; seed <= MIXES; seed++) {
        simulation *site = new_simulation(seed);
        open_scheduler(site, true, 0);
        dc_time glance_at = 0;
        while (any_starves(site) || (site->finishes == 0 && !site->jobs[0].is_queue)) {
            if (site->clock >= glance_at) {
                glance(site);
                glance_at = site->clock + 500 * DC_MS;
            }
            if (site->clock > 600 * DC_SECOND) {
                fail_with(site, seed);
            }
            assert_int_not_equal(advance(site, glance_at), DC_STEP_END);
        }
    }
}

TEST(a_queue_in_an_outage_gets_a_few_probes_a_minute)
{
    simulation *site = new_simulation(1);
    site->job_count = 1;
    sim_job *job = &site->jobs[0];
    *job = (sim_job){.is_queue = true, .nature = BAD_AT_HEAD};
    init_fake_queue(&job->queue, MOST_ROWS, 200);
    job->queue.work = behave;
    open_scheduler(site, true, 0);
    while (site->clock < 61 * DC_SECOND) {
        glance(site);
        (void)advance(site, site->clock + 150 * DC_MS);
    }
    assert_in_range(count_rows(&job->queue, ROW_LEFT_LEASED), 10 + 3, 10 + 5);
}

TEST(a_queue_that_needs_a_process_for_each_item_keeps_to_its_budget)
{
    dc_settings settings = {0};
    dc_scheduler scheduler = {.settings = &settings, .longest_slice = DC_FOREVER, .has_queues = true};
    dc_scheduler_add(&scheduler, NULL, (dc_plan){.is_queue = true, .concurrency = 1, .budget = DC_SECOND});
    dc_turn_result result = {.stop = DC_STOP_EXHAUSTED, .started = true, .took = DC_MS, .counts.failed = 1};
    int turns = 0;
    dc_time now = 1;
    for (dc_step step; (step = dc_scheduler_next(&scheduler, now, 1)).kind == DC_STEP_TURN; turns++) {
        now += 50 * DC_MS;
        dc_scheduler_report(&scheduler, &step, &result, now);
    }
    assert_int_equal(turns, 20);
    dc_scheduler_free(&scheduler);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_run_does_all_that_is_healthy_and_fits_its_budget),
        cmocka_unit_test(under_any_time_limit_no_job_starves),
        cmocka_unit_test(a_resident_scheduler_starves_no_job),
        cmocka_unit_test(a_queue_in_an_outage_gets_a_few_probes_a_minute),
        cmocka_unit_test(a_queue_that_needs_a_process_for_each_item_keeps_to_its_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
