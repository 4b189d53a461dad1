#include "src/run/run.h"

#include "src/run/executor.h"
#include "src/run/failures.h"
#include "src/run/history.h"
#include "src/store/stores.h"

#include <stdio.h>
#include <stdlib.h>

/* On the watchdog's thread, while the host's code blocks the other. The recorder says why. */
static void end_process(void *context)
{
    dc_run *run = context;
    dc_worker *worker = &run->worker;
    /* The supervisor that ordered the turn says so itself. */
    if (worker->role != DC_ROLE_ORDERED) {
        char error[DC_ERROR_SIZE];
        dc_describe_overrun(error, worker->job != NULL ? worker->job->id : "A step of the run",
                            worker->session.recorder.flight->time_limit, true);
        (void)fprintf(stderr, "drucron: %s\n", error);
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
                        .owed = job->owed,
                        .follows_all = job->follows_all};
        plan.suspect_rank = dc_worker_rank(job, &run->last_jobs, &plan.trial_first);
        plan.trial_first &= run->worker.role == DC_ROLE_ALONE;
        /* In this process, it might end every run before any other job. */
        plan.owed &= plan.suspect_rank == 0;
        dc_scheduler_add(&run->scheduler, job, plan);
    }
}

static void list_queues(void *context)
{
    dc_run *run = context;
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
            return run->worker.role == DC_ROLE_ALONE;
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

static void keep_ledger(const dc_run *run, const dc_lane *lane)
{
    if (run->worker.role == DC_ROLE_FIRST) {
        dc_ledger_write(run->ledger, &run->scheduler, lane);
    }
}

/* After a job's turn: whether the next would be as well off here as in a fresh process. */
static bool is_fit(dc_run *run, const dc_job *job)
{
    dc_session *session = &run->worker.session;
    dc_host *host = session->host;
    if (session->call.timed_out || job->spent >= session->settings.slow_after || host->ending) {
        return false;
    }
    dc_resources has = host->resources(host);
    /* A transaction that a job has left open is committed only by the exit. */
    return (has.memory_limit == 0 || has.memory < has.memory_limit / 2) &&
           (run->worker.memory_cap == 0 || has.memory < run->worker.memory_cap) &&
           !host->in_transaction(host);
}

static bool hands_over(dc_run *run, const dc_job *job, const dc_turn_result *result)
{
    bool must = result->stop == DC_STOP_EXHAUSTED || (!job->is_queue && run->worker.session.call.timed_out);
    return run->worker.role == DC_ROLE_FIRST &&
           (must || (run->ledger->makes_way && (run->ledger->is_outdated || !is_fit(run, job))));
}

static dc_status take_turn(void *context, const dc_step *turn)
{
    dc_run *run = context;
    dc_job *job = turn->lane->job;
    dc_turn_result result;
    run->is_waiting = false;
    keep_ledger(run, turn->lane);
    dc_status status = dc_worker_take_turn(&run->worker, job, &turn->orders, &result);
    dc_scheduler_report(&run->scheduler, turn, &result, dc_monotonic());
    keep_ledger(run, turn->lane);
    if (status == DC_EXHAUSTED && run->worker.role == DC_ROLE_ALONE) {
        run->exhausted = true;
        status = give_up_items(run, job);
    }
    if (status == DC_OK && dc_lane_is_over(&run->scheduler, turn->lane)) {
        status = dc_worker_conclude(&run->worker, job);
    }
    return status == DC_OK && hands_over(run, job, &result) ? DC_EXHAUSTED : status;
}

static dc_status check(void *context, long long *room)
{
    *room = 1;
    return dc_session_check(&((dc_run *)context)->worker.session);
}

static dc_status sleep_for(void *context, dc_time span)
{
    dc_run *run = context;
    dc_status status = run->is_waiting ? DC_OK : dc_session_take_job(&run->worker.session, NULL);
    run->is_waiting = true;
    dc_sleep(span);
    return status;
}

static dc_status run_steps(dc_run *run)
{
    add_lanes(run, run->hooks, run->hook_count);
    if (run->lists_first || any_wants_trial_first(run)) {
        list_queues(run);
    }
    dc_status status = dc_execute(&(dc_executor){.scheduler = &run->scheduler,
                                                 .session = &run->worker.session,
                                                 .ends_at_finish = run->worker.role == DC_ROLE_FIRST,
                                                 .context = run,
                                                 .check = check,
                                                 .start_turn = take_turn,
                                                 .list_queues = list_queues,
                                                 .wait = sleep_for});
    if (run->worker.role == DC_ROLE_FIRST) {
        bool died = run->worker.session.host->cause_of_death != NULL && run->scheduler.has_given;
        bool has_suspects = (status == DC_OK || status == DC_TIME_UP) && run->scheduler.finished &&
                            dc_suspects_wait(&run->scheduler, NULL);
        run->ledger->work_is_left = (died || status == DC_EXHAUSTED || has_suspects) && !dc_stop_signalled();
        run->ledger->finished = run->scheduler.finished;
    }
    return run->exhausted && (status == DC_OK || status == DC_TIME_UP) ? DC_EXHAUSTED : status;
}

dc_status dc_run_open(dc_run *run)
{
    dc_session *session = &run->worker.session;
    session->end_process = end_process;
    session->context = run;
    run->worker.started_at = dc_monotonic();
    run->worker.progress = run->worker.role == DC_ROLE_ALONE ? &run->unread : run->worker.progress;
    run->scheduler = (dc_scheduler){.settings = &session->settings,
                                    .started_at = run->worker.started_at,
                                    .time_limit = run->time_limit,
                                    .longest_slice = DC_FOREVER};
    if (run->worker.role == DC_ROLE_FIRST) {
        run->ledger->started_at = run->worker.started_at;
        run->ledger->time_limit = run->time_limit;
        run->ledger->lock_timeout = session->settings.lock_timeout;
        run->scheduler.longest_slice = run->ledger->makes_way ? session->settings.slow_after : DC_FOREVER;
    }
    dc_status status = dc_session_open(session);
    return status == DC_OK ? dc_failures_last_jobs(session->db, &run->last_jobs) : status;
}

static dc_job *job_at(const dc_run *run, size_t index)
{
    return index < run->hook_count ? &run->hooks[index] : &run->queues[index - run->hook_count];
}

static void conclude_jobs(dc_run *run, dc_status status)
{
    dc_session *session = &run->worker.session;
    memcpy(run->error, session->db->error, sizeof run->error);
    const char **recorded = dc_alloc(run->hook_count + run->queue_count + 1, sizeof *recorded);
    size_t recorded_count = 0;
    for (size_t i = 0; i < run->hook_count + run->queue_count; i++) {
        dc_job *job = job_at(run, i);
        job->goes_last &= !dc_is_database_error(status) && status != DC_LOST;
        (void)dc_worker_conclude(&run->worker, job);
        recorded[recorded_count] = job->id;
        recorded_count += job->has_history;
    }
    /* If this fails, the next run that has these jobs makes up for it. */
    (void)dc_history_trim(session->db, &session->settings, recorded, recorded_count);
    free((void *)recorded);
}

dc_status dc_run_close(dc_run *run, dc_status status)
{
    dc_session *session = &run->worker.session;
    bool settled = true;
    for (size_t i = 0; i < run->hook_count + run->queue_count; i++) {
        settled = settled && !job_at(run, i)->drain.unsettled;
    }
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
    dc_status status = dc_run_open(run);
    if (status == DC_OK) {
        status = run_steps(run);
    }
    conclude_jobs(run, status);
    return dc_run_close(run, status);
}

dc_status dc_run_turn(dc_run *run, dc_status status, dc_job *job, const dc_turn_orders *orders,
                      dc_turn_result *result)
{
    *result = (dc_turn_result){0};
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
    conclude_jobs(run, status);
    return status;
}

bool dc_run_can_go_on(dc_run *run, const dc_job *job)
{
    dc_session *session = &run->worker.session;
    bool had_items = job->is_queue && job->started && dc_job_outcome(job) != DC_OUTCOME_EMPTY;
    /* In a run, the next turn or the dismissal comes at once, and frees the job's lock. */
    return !had_items && is_fit(run, job) &&
           (session->mode == DC_LOCK_NONE || dc_session_take_job(session, NULL) == DC_OK);
}

void dc_run_abandon(dc_run *run)
{
    dc_worker *worker = &run->worker;
    dc_recorder_leave(&worker->session.recorder);
    if (worker->job != NULL) {
        (void)dc_stores_close(&worker->job->drain);
    }
    (void)dc_session_close(&worker->session, worker->job == NULL || !worker->job->drain.unsettled);
}

void dc_run_free(dc_run *run)
{
    dc_table_free(&run->worker.table);
    dc_glance_forget(&run->worker.glance);
    dc_scheduler_free(&run->scheduler);
    dc_result_free(&run->last_jobs);
}
