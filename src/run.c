#include "run.h"

#include "failures.h"

#include <stdlib.h>
#include <string.h>

/* Under a time limit, the longest that one queue keeps the others waiting. */
#define TURN DC_SECOND
/* A queue that suspends again and again without a delay is not revisited at once for ever. */
#define PROMPT_REVISITS 5
#define LEAST_DELAY DC_SECOND

static dc_time time_left(const dc_run *run)
{
    dc_time limit = run->time_limit - (run->suspects_wait ? run->reserve : 0);
    return run->time_limit > 0 ? run->started_at + limit - dc_monotonic() : DC_FOREVER;
}

dc_status dc_run_check(dc_run *run)
{
    dc_status status = dc_session_check(&run->session);
    return status == DC_OK && time_left(run) <= 0 ? DC_TIME_UP : status;
}

dc_status dc_run_admit(dc_run *run, dc_job *job, dc_outcome *refusal)
{
    dc_host *host = run->session.host;
    dc_status status = dc_session_take_job(&run->session, job);
    if (status == DC_BUSY) {
        *refusal = DC_OUTCOME_LOCKED;
        return DC_OK;
    }
    if (status == DC_OK && !job->started && !host->ending) {
        dc_session_enter_job_code(&run->session);
        job->started = host->starting(host, job);
        dc_session_leave_job_code(&run->session, job);
        *refusal = job->started || host->ending ? *refusal : DC_OUTCOME_NOT_DUE;
    }
    return host->ending ? DC_ENDING : status;
}

static void conclude(dc_run *run, dc_job *job)
{
    if (job->started && !job->finished) {
        job->finished = true;
        run->session.host->finished(run->session.host, job);
    }
}

static void rank_suspects(dc_run *run, dc_job *jobs, size_t count)
{
    for (size_t row = 0; row < dc_result_rows(&run->suspect_jobs); row++) {
        const char *id = dc_result_text(&run->suspect_jobs, row, 0);
        for (size_t i = 0; id != NULL && i < count; i++) {
            if (strcmp(jobs[i].id, id) == 0) {
                jobs[i].suspect_rank = row + 1;
                run->suspects_wait = true;
            }
        }
    }
}

static dc_status run_hook(dc_run *run, dc_job *hook)
{
    dc_status status = dc_run_check(run);
    if (status == DC_OK) {
        status = dc_run_admit(run, hook, &hook->outcome);
    }
    dc_verdict verdict;
    if (status != DC_OK || !hook->started ||
        (status = dc_session_call(&run->session, hook, NULL, false, &verdict)) != DC_OK) {
        return status;
    }
    hook->spent = verdict.took;
    if (verdict.kind == DC_VERDICT_ABANDONED) {
        return DC_ENDING;
    }
    if (verdict.kind == DC_VERDICT_DEATH) {
        dc_record record;
        hook->outcome = DC_OUTCOME_DIED;
        (void)dc_session_blame(&run->session, hook, NULL, &verdict, &record);
        return DC_ENDING;
    }
    hook->outcome = verdict.kind == DC_VERDICT_SUCCESS ? DC_OUTCOME_SUCCEEDED : DC_OUTCOME_FAILED;
    conclude(run, hook);
    return hook->suspect_rank > 0 ? dc_failures_clear(run->session.db, hook->id, "") : DC_OK;
}

/* The waiting queue that has been ready for longest. Among equals, the first. */
static dc_job *next_queue(const dc_run *run, size_t *waiting)
{
    dc_job *next = NULL;
    *waiting = 0;
    for (size_t i = 0; i < run->queue_count; i++) {
        dc_job *queue = &run->queues[i];
        *waiting += queue->waiting;
        if (queue->waiting && (next == NULL || queue->ready_at < next->ready_at)) {
            next = queue;
        }
    }
    return next;
}

static dc_status wait_until(dc_run *run, dc_time ready_at)
{
    dc_status status = dc_run_check(run);
    if (status == DC_OK && ready_at > dc_monotonic()) {
        status = dc_session_take_job(&run->session, NULL);
    }
    while (status == DC_OK && ready_at > dc_monotonic()) {
        dc_sleep(DC_MIN(ready_at - dc_monotonic(), 50 * DC_MS));
        status = dc_run_check(run);
    }
    return status;
}

static bool revisit_after_suspension(const dc_run *run, dc_job *queue, bool progressed)
{
    const dc_settings *settings = &run->session.settings;
    dc_time now = dc_monotonic();
    dc_time delay = queue->drain.suspend_delay;
    if (delay < 0 || delay >= settings->suspend_max_wait) {
        return false;
    }
    if (progressed || queue->idle_visits == 0) {
        queue->idle_since = now;
        queue->idle_visits = 0;
    }
    if (++queue->idle_visits > PROMPT_REVISITS) {
        delay = DC_MAX(delay, LEAST_DELAY);
    }
    queue->ready_at = now + delay;
    return queue->ready_at - queue->idle_since <= settings->suspend_max_wait &&
           queue->ready_at - run->started_at < settings->suspend_deadline && delay < time_left(run);
}

static long long items_moved(const dc_counts *counts)
{
    return counts->succeeded + counts->failed + counts->delayed;
}

static dc_status visit_and_reschedule(dc_run *run, dc_job *queue, size_t waiting)
{
    dc_time allowance = queue->budget - queue->spent;
    if (run->time_limit > 0 && waiting > 1) {
        allowance = DC_MIN(allowance, DC_MIN(TURN, DC_MAX(time_left(run) / (dc_time)waiting, DC_MS)));
    }
    long long moved = items_moved(&queue->drain.counts);
    dc_status status = dc_run_visit(run, queue, allowance);

    queue->ready_at = dc_monotonic();
    if (queue->drain.stop == DC_STOP_SUSPENDED) {
        queue->waiting = revisit_after_suspension(run, queue, items_moved(&queue->drain.counts) > moved);
    } else {
        queue->waiting = queue->drain.stop == DC_STOP_BUDGET;
    }
    queue->waiting = queue->waiting && queue->spent < queue->budget;
    if (status == DC_OK && !queue->waiting && queue->drain.suspects == 0) {
        conclude(run, queue);
    }
    return status;
}

/* Works the queue that has this rank as a suspect, or with 0 all those that are none. */
static dc_status run_queues(dc_run *run, size_t rank)
{
    bool suspects = rank > 0;
    for (size_t i = 0; i < run->queue_count; i++) {
        dc_job *queue = &run->queues[i];
        queue->waiting = queue->suspect_rank == rank;
        if (queue->waiting && suspects) {
            /* Whatever ended the process was in one batch. */
            queue->drain.careful_items = DC_BATCH_MAX;
        }
    }
    dc_status status = DC_OK;
    size_t waiting = 0;
    for (dc_job *queue = NULL; status == DC_OK && (queue = next_queue(run, &waiting)) != NULL;) {
        status = wait_until(run, queue->ready_at);
        if (status == DC_OK) {
            status = visit_and_reschedule(run, queue, waiting);
        }
        bool tried = queue->drain.stop != DC_STOP_LOCKED && queue->drain.stop != DC_STOP_NOT_DUE;
        if (status == DC_OK && suspects && !queue->waiting && tried) {
            status = dc_failures_clear(run->session.db, queue->id, "");
        }
    }
    return status;
}

static dc_status run_suspect_items(dc_run *run, dc_job *queue)
{
    dc_stop stop = queue->drain.stop;
    if (queue->drain.suspects == 0 || (stop != DC_STOP_EMPTY && stop != DC_STOP_BUDGET)) {
        return DC_OK;
    }
    dc_drain_admit_suspects(&queue->drain);
    /* A budget of their own, or a standing backlog would keep them out for ever. */
    dc_status status = dc_run_visit(run, queue, queue->budget);
    if (queue->drain.stop == DC_STOP_EMPTY) {
        queue->drain.stop = stop;
    }
    return status;
}

/* Items come first, since they end by being set aside. Whole jobs never are, and so take turns. */
static dc_status run_suspects(dc_run *run)
{
    dc_status status = DC_OK;
    for (size_t rank = 0; rank <= dc_result_rows(&run->suspect_jobs) && status == DC_OK; rank++) {
        status = rank > 0 ? run_queues(run, rank) : DC_OK;
        for (size_t i = 0; i < run->queue_count && status == DC_OK; i++) {
            if (run->queues[i].suspect_rank == rank) {
                status = run_suspect_items(run, &run->queues[i]);
                conclude(run, &run->queues[i]);
            }
        }
        for (size_t i = 0; rank > 0 && i < run->hook_count && status == DC_OK; i++) {
            status = run->hooks[i].suspect_rank == rank ? run_hook(run, &run->hooks[i]) : DC_OK;
        }
    }
    return status;
}

/* A run that has lost its lock must not claim to have completed. */
static dc_status may_finish(dc_run *run)
{
    dc_status status = dc_session_check(&run->session);
    return status == DC_OK ? dc_owner_confirm(&run->session.owner, run->session.db) : status;
}

static dc_status run_steps(dc_run *run)
{
    dc_host *host = run->session.host;
    dc_status status = dc_failures_suspect_jobs(run->session.db, &run->suspect_jobs);
    rank_suspects(run, run->hooks, run->hook_count);
    for (size_t i = 0; i < run->hook_count && status == DC_OK; i++) {
        status = run->hooks[i].suspect_rank == 0 ? run_hook(run, &run->hooks[i]) : DC_OK;
    }
    if (status != DC_OK || (status = dc_run_check(run)) != DC_OK) {
        return status;
    }

    host->list_queues(host, &run->queues, &run->queue_count);
    run->native_stores = dc_alloc(run->queue_count, sizeof *run->native_stores);
    rank_suspects(run, run->queues, run->queue_count);
    run->reserve = DC_MAX(time_left(run), 0) / 4;
    status = run_queues(run, 0);
    run->reserve = 0;

    /* Queues that used up the run's time have had their budget, which completes a run. */
    bool time_up = status == DC_TIME_UP;
    if ((status != DC_OK && !time_up) || (status = may_finish(run)) != DC_OK) {
        return status;
    }
    host->finish(host);
    status = run_suspects(run);
    return status == DC_OK && time_up ? DC_TIME_UP : status;
}

dc_status dc_run_execute(dc_run *run)
{
    dc_session *session = &run->session;
    run->started_at = dc_monotonic();
    dc_status status = dc_session_open(session);
    if (status == DC_OK) {
        status = run_steps(run);
    }
    memcpy(run->error, session->db->error, sizeof run->error);

    for (size_t i = 0; i < run->hook_count; i++) {
        conclude(run, &run->hooks[i]);
    }
    bool settled = true;
    for (size_t i = 0; i < run->queue_count; i++) {
        conclude(run, &run->queues[i]);
        settled = settled && !run->queues[i].drain.unsettled;
    }
    dc_status closed = dc_session_close(session, settled);
    if (dc_is_database_error(closed) && !dc_is_database_error(status)) {
        memcpy(run->error, session->db->error, sizeof run->error);
        status = closed;
    }
    run->took = dc_monotonic() - run->started_at;
    return session->host->ending ? DC_ENDING : status;
}

void dc_run_abandon(dc_run *run)
{
    dc_recorder_leave(&run->session.recorder);
    if (run->visiting != NULL) {
        (void)dc_drain_wind_up(&run->visiting->drain);
    }
    (void)dc_session_close(&run->session, run->visiting == NULL || !run->visiting->drain.unsettled);
}

static void free_jobs(dc_job *jobs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(jobs[i].error);
        free(jobs[i].stack);
        dc_drain_free(&jobs[i].drain);
    }
}

void dc_run_free(dc_run *run)
{
    for (size_t i = 0; run->native_stores != NULL && i < run->queue_count; i++) {
        dc_native_store_free(&run->native_stores[i]);
    }
    free(run->native_stores);
    free_jobs(run->hooks, run->hook_count);
    free_jobs(run->queues, run->queue_count);
    dc_result_free(&run->suspect_jobs);
}
