/* A site of jobs on a clock of its own. Turns go through the real claim loop, and deaths are judged by the
 * real rule; only the processes and the tables are made up. */
#ifndef DRUCRON_TESTS_SIMULATION_H
#define DRUCRON_TESTS_SIMULATION_H

#define MOST_ROWS 24
#include "fake_queue.h"

#include "src/run/scheduler.h"

#define MOST_JOBS 6
#define MOST_TURNS 16
#define BOOT_TIME (20 * DC_MS)

typedef enum {
    HEALTHY,
    SLOW,
    DEADLY, /* a hook, or every item */
    SOME_DEADLY,
    LEAKY,       /* its process dies in the third item, whichever that is */
    REQUEUEING,  /* all items but the last, for ever */
    SUSPENDING,  /* at each item's first delivery */
    BAD_AT_HEAD, /* all items but the last fail */
    NATURE_COUNT,
} nature;

typedef struct {
    fake_queue queue; /* first, so that its worker finds the job */
    bool is_queue;
    nature nature;
    int calls;          /* of a hook */
    size_t died_as_nth; /* of all deaths; 0 once it has come through */
    bool owed;
} sim_job;

typedef struct {
    dc_step step;
    dc_turn_result result;
    dc_time ends_at;
} sim_turn;

typedef struct {
    sim_job jobs[MOST_JOBS];
    size_t job_count;
    long long workers;
    dc_scheduler scheduler;
    sim_turn turns[MOST_TURNS];
    size_t turn_count;
    dc_time clock;
    size_t deaths;
    int finishes;
} simulation;

static bool is_healthy(const sim_job *job, size_t id)
{
    bool is_last = id + 1 == job->queue.row_count;
    return job->nature == DEADLY                                     ? false
           : job->nature == SOME_DEADLY                              ? id % 5 != 0
           : job->nature == REQUEUEING || job->nature == BAD_AT_HEAD ? is_last
                                                                     : true;
}

static void behave(fake_queue *queue, long long id, dc_verdict *verdict)
{
    const sim_job *job = (sim_job *)queue;
    if (job->nature == LEAKY && queue->in_process == 3) {
        verdict->kind = DC_VERDICT_DEATH;
    } else if (job->nature == SUSPENDING && queue->rows[id].deliveries == 1) {
        verdict->kind = DC_VERDICT_SUSPEND;
        verdict->delay = (dc_time)draw(&queue->seed, 3) * DC_SECOND;
    } else if (!is_healthy(job, (size_t)id)) {
        verdict->kind = job->nature == REQUEUEING    ? DC_VERDICT_REQUEUE
                        : job->nature == BAD_AT_HEAD ? DC_VERDICT_FAILURE
                                                     : DC_VERDICT_DEATH;
    }
}

/* Replaces the one before. */
static simulation *new_simulation(uint64_t seed)
{
    static simulation site;
    for (size_t i = 0; i < site.job_count; i++) {
        dc_drain_free(&site.jobs[i].queue.drain);
    }
    dc_scheduler_free(&site.scheduler);
    site = (simulation){
        .job_count = 1 + draw(&seed, MOST_JOBS), .workers = 1 + draw(&seed, 3), .clock = DC_SECOND};
    size_t hooks = draw(&seed, (unsigned)site.job_count + 1);
    for (size_t i = 0; i < site.job_count; i++) {
        sim_job *job = &site.jobs[i];
        job->is_queue = i >= hooks;
        job->nature = (nature)draw(&seed, job->is_queue ? NATURE_COUNT : DEADLY + 1);
        init_fake_queue(&job->queue, job->is_queue ? 1 + draw(&seed, MOST_ROWS) : 0,
                        job->nature == SLOW ? 2 * DC_SECOND : 50);
        job->queue.work = behave;
        job->queue.seed = seed;
    }
    return &site;
}

static dc_turn_result play_turn(simulation *site, sim_job *job, const dc_turn_orders *orders)
{
    fake_queue *queue = &job->queue;
    dc_turn_result result = {.started = true, .stop = job->nature == DEADLY ? DC_STOP_DIED : DC_STOP_EMPTY};
    queue->clock = job->is_queue ? 0 : queue->item_time;
    job->calls++;
    if (job->is_queue) {
        queue->in_process = queue->last_limit = 0;
        (void)dc_drain_turn(&queue->drain, orders);
        result = queue->drain.result;
        result.in_item = result.stop == DC_STOP_DIED;
        result.fair = queue->in_process == 1;
    }
    result.took = queue->clock;
    job->died_as_nth = result.stop == DC_STOP_DIED ? ++site->deaths : 0;
    return result;
}

static void pass_time(simulation *site, dc_time until)
{
    for (size_t i = 0; i < site->turn_count; i++) {
        until = DC_MIN(until, site->turns[i].ends_at);
    }
    /* Or the scheduler waits for nothing. */
    assert_in_range(until, site->clock, DC_FOREVER - 1);
    site->clock = until;
    for (size_t i = site->turn_count; i-- > 0;) {
        sim_turn *turn = &site->turns[i];
        if (turn->ends_at <= until) {
            dc_scheduler_report(&site->scheduler, &turn->step, &turn->result, until);
            *turn = site->turns[--site->turn_count];
        }
    }
}

/* Carries out the next step, and waits no longer than until the time. */
static dc_step_kind advance(simulation *site, dc_time until)
{
    long long room = site->workers - (long long)site->turn_count;
    dc_step step = dc_scheduler_next(&site->scheduler, site->clock, room);
    if (step.kind == DC_STEP_TURN) {
        assert_true(room > 0 && step.lane->running == 1);
        dc_turn_result result = play_turn(site, step.lane->job, &step.orders);
        site->turns[site->turn_count++] = (sim_turn){step, result, site->clock + BOOT_TIME + result.took};
        step.lane->plan.due_at = site->clock + 900 * DC_SECOND;
    } else if (step.kind == DC_STEP_WAIT) {
        pass_time(site, DC_MIN(step.time, until));
    }
    site->finishes += step.kind == DC_STEP_FINISH;
    return step.kind;
}

/* Whether a healthy hook has never run, or a healthy item is left. None may be set aside. */
static bool is_starving(const sim_job *job)
{
    bool starving = !job->is_queue && job->nature != DEADLY && job->calls == 0;
    for (size_t id = 0; id < job->queue.row_count; id++) {
        assert_false(is_healthy(job, id) && job->queue.rows[id].state == ROW_ASIDE);
        starving |= is_healthy(job, id) && job->queue.rows[id].state != ROW_DELETED;
    }
    return starving;
}

static bool any_starves(const simulation *site)
{
    bool any = false;
    for (size_t i = 0; i < site->job_count; i++) {
        any |= is_starving(&site->jobs[i]);
    }
    return any;
}

#endif
