#include "src/run/run.h"

#include "src/run/failures.h"
#include "src/run/history.h"

#include <stdio.h>
#include <stdlib.h>

dc_time dc_run_spent(const dc_run *run, const dc_lane *lane)
{
    const dc_job *job = lane->job;
    bool in_hand = job == run->worker.job;
    if (dc_lane_is_over(&run->scheduler, lane) || (in_hand && !job->is_queue)) {
        return DC_FOREVER;
    }
    return lane->spent + (in_hand ? dc_monotonic() - run->worker.turn_started_at : 0);
}

char **dc_run_hand_over(const dc_run *run, size_t *status_at)
{
    char **arguments = NULL;
    for (*status_at = 0; run->successor[*status_at] != NULL; ++*status_at) {
        arguments = dc_add_text(arguments, run->successor[*status_at]);
    }
    arguments = dc_add_text(arguments, "0");
    arguments = dc_add_text(arguments, run->scheduler.finished ? "finished" : "unfinished");
    for (size_t i = 0; i < run->scheduler.lane_count; i++) {
        const dc_lane *lane = run->scheduler.lanes[i];
        dc_time spent = dc_run_spent(run, lane);
        char argument[DC_JOB_SIZE + 32];
        dc_format(argument, sizeof argument, "%lld:%s", spent == DC_FOREVER ? -1 : spent / DC_MS + 1,
                  ((dc_job *)lane->job)->id);
        arguments = spent > 0 ? dc_add_text(arguments, argument) : arguments;
    }
    return arguments;
}

/* On the watchdog's thread, while the job's call blocks the other. The recorder says why. */
static void end_process(void *context)
{
    dc_run *run = context;
    char error[DC_ERROR_SIZE];
    dc_describe_overrun(error, run->worker.job->id, run->worker.job->time_limit, true);
    if (run->worker.progress == NULL) {
        (void)fprintf(stderr, "drucron: %s\n", error);
    }
    if (run->successor != NULL && !dc_stop_signalled()) {
        size_t status_at = 0;
        dc_exec(dc_run_hand_over(run, &status_at));
    }
    dc_exit_now(DC_EXIT_OVER_LIMIT);
}

static void add_lanes(dc_run *run, dc_job *jobs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        dc_job *job = &jobs[i];
        dc_plan plan = {.is_queue = job->is_queue,
                        .concurrency = 1,
                        .budget = job->budget,
                        .item_limit = job->item_limit,
                        .owed = job->owed};
        plan.suspect_rank = dc_worker_rank(job, &run->last_jobs, &plan.trial_first);
        plan.trial_first &= run->successor == NULL;
        /* In this process, it might end every run before any other job. */
        plan.owed &= plan.suspect_rank == 0;
        dc_scheduler_add(&run->scheduler, job, plan);
    }
}

static void list_queues(dc_run *run)
{
    dc_host *host = run->worker.session.host;
    host->list_queues(host, &run->queues, &run->queue_count);
    add_lanes(run, run->queues, run->queue_count);
    run->scheduler.has_queues = true;
}

static bool any_wants_trial_first(const dc_run *run)
{
    for (size_t row = 0; row < dc_result_rows(&run->last_jobs); row++) {
        dc_job_state state = DC_JOB_SUSPECT;
        (void)dc_failures_rank(&run->last_jobs, dc_result_text(&run->last_jobs, row, 0), &state);
        if (state == DC_JOB_TRIAL) {
            return run->successor == NULL;
        }
    }
    return false;
}

/* With nobody to hand the rest to, the run ends in good order, and the queue goes last next time. */
static dc_status give_up_items(dc_run *run, dc_job *queue)
{
    for (size_t i = 0; i < run->scheduler.lane_count; i++) {
        dc_lane *lane = run->scheduler.lanes[i];
        lane->closed |= lane->plan.is_queue || lane->plan.suspect_rank > 0;
    }
    queue->goes_last = false;
    dc_charge charge = {.job = queue->id,
                        .error = "It used up the memory or the time of a run",
                        .owner = run->worker.session.owner.id};
    return dc_failures_charge_job(run->worker.session.db, &charge, DC_JOB_GREEDY);
}

static dc_status take_turn(dc_run *run, const dc_step *turn, bool *exhausted)
{
    dc_job *job = turn->lane->job;
    dc_turn_result result;
    dc_status status = dc_worker_take_turn(&run->worker, job, &turn->orders, &result);
    dc_scheduler_report(&run->scheduler, turn, &result, dc_monotonic());
    if (status == DC_EXHAUSTED && run->successor == NULL) {
        *exhausted = true;
        status = give_up_items(run, job);
    }
    return status == DC_OK && dc_lane_is_over(&run->scheduler, turn->lane)
               ? dc_worker_conclude(&run->worker, job)
               : status;
}

static dc_status wait_until(dc_session *session, dc_time time)
{
    dc_status status = dc_session_take_job(session, NULL);
    while (status == DC_OK && time > dc_monotonic()) {
        dc_sleep(DC_MIN(time - dc_monotonic(), 50 * DC_MS));
        status = dc_session_check(session);
    }
    return status;
}

static bool is_over(const dc_scheduler *scheduler)
{
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        if (!dc_lane_is_over(scheduler, scheduler->lanes[i])) {
            return false;
        }
    }
    return true;
}

static dc_status run_steps(dc_run *run)
{
    dc_session *session = &run->worker.session;
    dc_scheduler *scheduler = &run->scheduler;
    add_lanes(run, run->hooks, run->hook_count);
    if (run->lists_first || any_wants_trial_first(run)) {
        list_queues(run);
    }
    bool exhausted = false;
    dc_status status = DC_OK;
    while (status == DC_OK && !(scheduler->finished && (run->successor != NULL || is_over(scheduler))) &&
           (status = dc_session_check(session)) == DC_OK) {
        dc_step step = dc_scheduler_next(scheduler, dc_monotonic(), 1);
        if (step.kind == DC_STEP_END) {
            break;
        }
        if (step.kind == DC_STEP_TURN) {
            status = take_turn(run, &step, &exhausted);
        } else if (step.kind == DC_STEP_LIST_QUEUES) {
            list_queues(run);
        } else if (step.kind == DC_STEP_WAIT) {
            status = wait_until(session, step.time);
        } else if ((status = dc_owner_confirm(&session->owner, session->db)) == DC_OK) {
            /* A run that has lost its lock must not claim to have completed. */
            session->host->finish(session->host);
        }
    }
    bool died = session->host->cause_of_death != NULL && scheduler->has_given;
    run->has_rest = run->successor != NULL &&
                    (died || status == DC_EXHAUSTED || (status == DC_OK && !is_over(scheduler)));
    return status != DC_OK ? status : exhausted ? DC_EXHAUSTED : scheduler->cut_short ? DC_TIME_UP : DC_OK;
}

static dc_status open_run(dc_run *run)
{
    dc_session *session = &run->worker.session;
    session->end_process = end_process;
    session->context = run;
    run->worker.started_at = dc_monotonic();
    run->scheduler = (dc_scheduler){.settings = &session->settings,
                                    .started_at = run->worker.started_at,
                                    .time_limit = run->time_limit,
                                    .longest_slice = DC_FOREVER};
    dc_status status = dc_session_open(session);
    return status == DC_OK ? dc_failures_last_jobs(session->db, &run->last_jobs) : status;
}

static dc_status close_run(dc_run *run, dc_status status)
{
    dc_session *session = &run->worker.session;
    memcpy(run->error, session->db->error, sizeof run->error);
    bool settled = true;
    const char **recorded = dc_alloc(run->hook_count + run->queue_count + 1, sizeof *recorded);
    size_t recorded_count = 0;
    for (size_t i = 0; i < run->hook_count + run->queue_count; i++) {
        dc_job *job = i < run->hook_count ? &run->hooks[i] : &run->queues[i - run->hook_count];
        job->goes_last &= !dc_is_database_error(status) && status != DC_LOST;
        (void)dc_worker_conclude(&run->worker, job);
        settled = settled && !job->drain.unsettled;
        recorded[recorded_count] = job->id;
        recorded_count += job->has_history;
    }
    /* If this fails, the next run that has these jobs makes up for it. */
    (void)dc_history_trim(session->db, &session->settings, recorded, recorded_count);
    free((void *)recorded);
    dc_status closed = dc_session_close(session, settled);
    if (dc_is_database_error(closed) && !dc_is_database_error(status)) {
        memcpy(run->error, session->db->error, sizeof run->error);
        status = closed;
    }
    run->took = dc_monotonic() - run->worker.started_at;
    return session->host->ending ? DC_ENDING : status;
}

dc_status dc_run_execute(dc_run *run)
{
    dc_status status = open_run(run);
    if (status == DC_OK) {
        status = run_steps(run);
    }
    run->has_rest &= !dc_stop_signalled();
    return close_run(run, status);
}

dc_status dc_run_turn(dc_run *run, dc_job *job, const dc_turn_orders *orders, dc_turn_result *result)
{
    *result = (dc_turn_result){0};
    dc_status status = open_run(run);
    if (status == DC_OK && (status = dc_session_check(&run->worker.session)) == DC_OK) {
        bool trial_first = false;
        (void)dc_worker_rank(job, &run->last_jobs, &trial_first);
        status = dc_worker_take_turn(&run->worker, job, orders, result);
    }
    if (result->stop == DC_STOP_NONE) {
        job->stop = result->stop = status == DC_BUSY              ? DC_STOP_LOCKED
                                   : dc_is_database_error(status) ? DC_STOP_ERROR
                                                                  : DC_STOP_INTERRUPTED;
    }
    return close_run(run, status);
}

void dc_run_abandon(dc_run *run)
{
    dc_worker *worker = &run->worker;
    dc_recorder_leave(&worker->session.recorder);
    if (worker->job != NULL) {
        (void)dc_drain_wind_up(&worker->job->drain);
    }
    (void)dc_session_close(&worker->session, worker->job == NULL || !worker->job->drain.unsettled);
}

void dc_run_free(dc_run *run)
{
    dc_native_store_free(&run->worker.store);
    for (size_t i = 0; i < run->hook_count + run->queue_count; i++) {
        dc_job *job = i < run->hook_count ? &run->hooks[i] : &run->queues[i - run->hook_count];
        free(job->error);
        free(job->stack);
        dc_drain_free(&job->drain);
    }
    dc_scheduler_free(&run->scheduler);
    dc_result_free(&run->last_jobs);
    dc_free_texts(run->successor);
}
