#include "src/run/turn.h"

#include "src/run/backlog.h"
#include "src/run/failures.h"
#include "src/run/history.h"
#include "src/run/pace.h"
#include "src/run/rotation.h"

#define PROGRESS_INTERVAL (100 * DC_MS)
/* Other processes can add failures, and operators pause a queue, at any time. */
#define RECHECK_INTERVAL DC_SECOND
/* Hooks that have taken less than this leave the first item a fair try. */
#define STILL_FRESH DC_SECOND

static dc_time now(void *context)
{
    (void)context;
    return dc_monotonic();
}

/* Whether the next item would have the whole of a process's time and memory. */
static bool is_fresh(const dc_worker *worker)
{
    if (worker->usage.items > 0 || worker->usage.hooks == 0) {
        return worker->usage.items == 0;
    }
    dc_resources has = worker->session.host->resources(worker->session.host);
    return dc_monotonic() - worker->started_at < STILL_FRESH &&
           (has.memory_limit == 0 || has.memory < has.memory_limit / 2);
}

/* Whether another item might not fit. The first always starts, or a tight limit would let none run. */
static bool is_exhausted(dc_worker *worker)
{
    dc_usage *usage = &worker->usage;
    /* Only a supervisor has another process to give. */
    if ((usage->is_spoiled || worker->job->drain.is_spoiled) && worker->role != DC_ROLE_ALONE) {
        return true;
    }
    dc_resources has = worker->session.host->resources(worker->session.host);
    /* A turn's first item loads its code and fills its caches. */
    bool is_warm = dc_counts_moved(&worker->job->drain.result.counts) > 1;
    if (has.memory != usage->memory) {
        usage->memory_step = is_warm ? DC_MAX(has.memory - usage->memory, 0) : 0;
        usage->memory = has.memory;
    }
    if (usage->items == 0) {
        usage->memory_at_start = has.memory;
        return false;
    }
    long long room = has.memory_limit - usage->memory_at_start;
    bool near_limit = has.memory - usage->memory_at_start > room / 10 * 7 ||
                      has.memory + 2 * usage->memory_step > has.memory_limit;
    return (has.memory_limit > 0 && near_limit) || (usage->interrupted && worker->role != DC_ROLE_ALONE) ||
           (worker->memory_cap > 0 && has.memory > worker->memory_cap) ||
           has.time_left < 2 * usage->longest_call + 250 * DC_MS;
}

/* Stops the turn if its job is paused, or is a queue that has to wait. */
static dc_status check_holds(dc_worker *worker, dc_turn_result *result)
{
    dc_session *session = &worker->session;
    if (worker->job->drain.options.by_hand) {
        return DC_OK;
    }
    if (session->host->is_paused(session->host, worker->job)) {
        result->stop = DC_STOP_PAUSED;
        return DC_OK;
    }
    if (!worker->job->is_queue || session->settings.ignore_suspensions || result->stop != DC_STOP_NONE) {
        return DC_OK;
    }
    dc_status status = dc_pace_check(session->db, &session->settings, worker->job->id, result);
    worker->held_back = result->stop != DC_STOP_NONE;
    return status;
}

static dc_status share_suspension(const dc_worker *worker, const dc_turn_orders *orders,
                                  const dc_turn_result *result)
{
    dc_time delay = result->delay < 0 ? orders->suspension : result->delay;
    return result->stop == DC_STOP_SUSPENDED && !worker->held_back && delay > 0
               ? dc_pace_suspend(worker->session.db, worker->job->id, delay)
               : DC_OK;
}

/* A hook may have held the queue, and added that very item, since the turn was admitted. */
static bool has_first_portable_item(const dc_job *job)
{
    const dc_drain *drain = &job->drain;
    return !job->native && drain->hand.next < drain->hand.batch.count &&
           dc_counts_moved(&drain->result.counts) + drain->result.counts.requeued == 0;
}

static dc_status proceed(void *context)
{
    dc_worker *worker = context;
    dc_host *host = worker->session.host;
    dc_turn_result *result = &worker->job->drain.result;
    dc_time time = dc_monotonic();
    result->took = time - worker->turn_started_at;
    result->in_item = false;
    worker->session.recorder.flight->succeeded = result->counts.succeeded;
    worker->session.call.fair = is_fresh(worker);
    worker->progress->result = *result;
    if (time >= worker->progress_due_at) {
        worker->progress_due_at = time + PROGRESS_INTERVAL;
        dc_job so_far = *worker->job;
        dc_job_add_turn(&so_far, DC_TURN_PLAIN, result);
        so_far.stop = DC_STOP_NONE;
        if (!host->progress(host, &so_far) && !host->ending) {
            return DC_INTERRUPTED;
        }
    }
    dc_status status = dc_session_check(&worker->session);
    if (status == DC_OK &&
        (time - worker->pause_checked_at >= RECHECK_INTERVAL || has_first_portable_item(worker->job))) {
        worker->pause_checked_at = time;
        status = check_holds(worker, result);
    }
    return status == DC_OK && is_exhausted(worker) ? DC_EXHAUSTED : status;
}

static dc_status take_permit(void *context, dc_time *wait)
{
    dc_worker *worker = context;
    return dc_pace_take_permits(worker->session.db, worker->job->id, worker->job->interval, &(long long){1},
                                wait, &worker->permit);
}

static dc_status return_permit(void *context)
{
    dc_worker *worker = context;
    return dc_pace_return_permits(worker->session.db, worker->job->id, worker->job->interval, worker->permit,
                                  worker->job->interval);
}

static bool in_transaction(void *context)
{
    dc_host *host = ((dc_worker *)context)->session.host;
    return host->in_transaction(host);
}

/* Runs the hook or a backlog's batch, or with an item the worker. */
static dc_status deliver(void *context, dc_item *item, bool announce, dc_verdict *verdict)
{
    dc_worker *worker = context;
    dc_turn_result *result = &worker->job->drain.result;
    result->in_item = item != NULL;
    result->fair = worker->session.call.fair;
    worker->progress->result = *result;
    worker->progress->call_started = dc_monotonic();
    worker->usage.items += worker->job->is_queue;
    worker->usage.hooks += !worker->job->is_queue;
    dc_status status = dc_call_job(&worker->session, worker->job, item, announce, verdict);
    if (status == DC_OK && worker->job->is_queue) {
        worker->usage.interrupted |= worker->session.call.timed_out;
        worker->usage.longest_call = DC_MAX(worker->usage.longest_call, verdict->took);
    }
    worker->progress->call_started = 0;
    return status;
}

static dc_status recall(void *context, dc_batch *batch)
{
    dc_worker *worker = context;
    dc_job *queue = worker->job;
    dc_status status = DC_OK;
    if (!worker->has_failures && dc_monotonic() - worker->failures_checked_at > RECHECK_INTERVAL) {
        worker->failures_checked_at = dc_monotonic();
        status = dc_failures_exist(worker->session.db, queue->id, &worker->has_failures);
    }
    dc_time since = worker->turn_started_at - queue->drain.orders.suspect_rest;
    if (status == DC_OK && worker->has_failures && !queue->drain.options.by_hand) {
        status =
            dc_failures_recall(worker->session.db, queue->id, batch, since, worker->session.host->on_web);
    }
    return status;
}

static dc_status blame(void *context, const dc_item *item, const dc_verdict *verdict, dc_record *record)
{
    dc_worker *worker = context;
    if (worker->job->drain.options.by_hand && verdict->kind != DC_VERDICT_DEATH) {
        return DC_OK;
    }
    worker->has_failures = true;
    return dc_call_blame(&worker->session, worker->job, item, verdict, record);
}

static dc_status forgive(void *context, const char *const *items, size_t count)
{
    dc_worker *worker = context;
    return dc_failures_clear(worker->session.db, worker->job->id, items, count);
}

static dc_status count_delays(void *context, const dc_item *const *items, size_t count)
{
    dc_worker *worker = context;
    dc_host *host = worker->session.host;
    dc_charge charge = {
        .job = worker->job->id, .now = host->now(host), .lease = worker->job->drain.options.lease};
    worker->has_failures = true;
    return worker->job->drain.options.by_hand
               ? DC_OK
               : dc_failures_count_delays(worker->session.db, &charge, items, count);
}

static const dc_drain_env drain_env = {now,     proceed, take_permit, return_permit, in_transaction,
                                       deliver, recall,  blame,       forgive,       count_delays};

/* Takes the job's lock and, the first time, has the host start it. Any refusal is the result's stop. */
static dc_status admit(dc_worker *worker, dc_job *job, dc_turn_result *result)
{
    dc_session *session = &worker->session;
    dc_host *host = session->host;
    dc_status status = dc_session_take_job(session, job);
    if (status != DC_OK) {
        result->stop = status == DC_BUSY ? DC_STOP_LOCKED : DC_STOP_NONE;
        return status == DC_BUSY ? DC_OK : status;
    }
    if ((status = check_holds(worker, result)) != DC_OK) {
        return status;
    }
    if (result->stop == DC_STOP_NONE && !job->started && !host->ending) {
        job->started_at = dc_wall_clock();
        dc_call_enter_job_code(session);
        job->started = host->starting(host, job);
        bool broken =
            job->started && job->is_queue && !job->is_backlog && !host->ending && !host->prepare(host, job);
        bool died = dc_call_leave_job_code(session, job);
        job->started |= died;
        result->stop = died           ? DC_STOP_DIED
                       : host->ending ? DC_STOP_NONE
                       : broken       ? DC_STOP_ERROR
                       : job->started ? DC_STOP_NONE
                                      : DC_STOP_NOT_DUE;
    }
    result->started = job->started;
    worker->progress->result = *result;
    return host->ending ? DC_ENDING : DC_OK;
}

static dc_status run_hook(dc_worker *worker, dc_job *hook, dc_turn_result *result)
{
    dc_status status = admit(worker, hook, result);
    dc_verdict verdict;
    if (status != DC_OK || result->stop != DC_STOP_NONE ||
        (status = deliver(worker, NULL, false, &verdict)) != DC_OK) {
        return status;
    }
    result->took = verdict.took;
    if (verdict.kind == DC_VERDICT_ABANDONED) {
        return DC_ENDING;
    }
    if (verdict.kind == DC_VERDICT_DEATH) {
        dc_record record = {0};
        result->stop = DC_STOP_DIED;
        (void)dc_call_blame(&worker->session, hook, NULL, &verdict, &record);
        return DC_ENDING;
    }
    result->stop = worker->session.call.gave_way        ? DC_STOP_INTERRUPTED
                   : verdict.kind == DC_VERDICT_SUCCESS ? DC_STOP_EMPTY
                                                        : DC_STOP_ERROR;
    return DC_OK;
}

static void equip(dc_worker *worker, dc_job *queue)
{
    dc_session *session = &worker->session;
    dc_table *table = &worker->table;
    dc_table_init(table);
    table->db = session->db;
    table->host = session->host;
    table->watchdog = session->watchdog;
    table->lease = &session->lease;
    table->job = queue->id;
    table->scan.queue = dc_job_queue_name(queue);
    table->lease_seconds = queue->drain.options.lease;

    queue->drain.env = &drain_env;
    queue->drain.context = worker;
    queue->drain.settings = &session->settings;
    queue->drain.native = queue->native ? &table->source : NULL;
    queue->drain.twins.db = session->db;
    queue->drain.twins.queue = table->scan.queue;
    queue->drain.run_db = session->db;
    queue->drain.options.has_rivals = queue->concurrency > 1;
    queue->drain.options.paced = queue->interval > 0;
}

static dc_status drain_in_rotation(dc_db *db, dc_job *queue, const dc_turn_orders *orders)
{
    if (queue->drain.options.by_hand) {
        return dc_drain_turn(&queue->drain, orders);
    }
    dc_marks *marks = &queue->drain.marks;
    bool is_stored = false;
    dc_status status = dc_rotation_resume(db, queue->id, marks, &is_stored);
    if (status == DC_OK) {
        status = dc_drain_turn(&queue->drain, orders);
    }
    /* Only a turn that lacked the time for its other items has starved them. */
    dc_stop stop = queue->drain.result.stop;
    bool lacked_time = status == DC_EXHAUSTED || stop == DC_STOP_BUDGET || stop == DC_STOP_THROTTLED;
    if (orders->kind == DC_TURN_PLAIN && (lacked_time || stop == DC_STOP_EMPTY) &&
        (status == DC_OK || status == DC_EXHAUSTED)) {
        dc_status kept = dc_rotation_keep(db, queue->id, marks, is_stored);
        status = status == DC_OK ? kept : status;
    }
    dc_id_map_erase_value(&marks->of_item, DC_MARK_HAD_TURN);
    return status;
}

static dc_status work_queue(dc_worker *worker, dc_job *queue, const dc_turn_orders *orders,
                            dc_turn_result *result)
{
    equip(worker, queue);
    /* An open transaction may have items of its own, which only its connection can see. */
    dc_host *host = worker->session.host;
    bool has_items = true;
    dc_status status = queue->native && !in_transaction(worker)
                           ? dc_glance_look(&worker->glance, worker->session.db, dc_job_queue_name(queue),
                                            host->now(host), &has_items)
                           : DC_OK;
    worker->table.scan.sparse = worker->glance.sparse;
    if (status != DC_OK || !has_items) {
        result->stop = status == DC_OK ? DC_STOP_EMPTY : DC_STOP_ERROR;
        return status;
    }
    status = admit(worker, queue, result);
    if (status != DC_OK || result->stop != DC_STOP_NONE) {
        return status;
    }

    queue->drain.options.peers = worker->table.scan.peers = worker->session.peers;
    dc_turn_orders admitted = *orders;
    worker->pause_checked_at = dc_monotonic();
    admitted.suspect_rest += worker->pause_checked_at - worker->turn_started_at;
    worker->turn_started_at = worker->pause_checked_at;
    worker->progress_due_at = worker->turn_started_at + PROGRESS_INTERVAL;
    worker->failures_checked_at = -RECHECK_INTERVAL;
    worker->has_failures = false;
    queue->backlog.shown = &worker->progress->result;
    status = queue->is_backlog
                 ? dc_backlog_turn(&worker->session, queue, orders, worker->role != DC_ROLE_ALONE)
                 : drain_in_rotation(worker->session.db, queue, &admitted);
    result->took = dc_monotonic() - worker->turn_started_at;
    worker->usage.is_spoiled |= queue->drain.is_spoiled;
    dc_table_free(&worker->table);
    status = status == DC_OK ? share_suspension(worker, orders, result) : status;

    if (dc_is_database_error(status)) {
        dc_replace_text(&queue->error, worker->session.db->error);
    } else if (status == DC_BACKEND_ERROR && queue->drain.portable == NULL) {
        dc_replace_text(&queue->error,
                        "A transaction is open, and the queue has no backend to work inside it");
    }
    if (status != DC_OK && result->stop != DC_STOP_DIED) {
        bool stopped = status == DC_INTERRUPTED || status == DC_LOST || status == DC_ENDING;
        result->stop = status == DC_EXHAUSTED ? DC_STOP_EXHAUSTED
                       : stopped              ? DC_STOP_INTERRUPTED
                                              : DC_STOP_ERROR;
    }
    return status == DC_BACKEND_ERROR ? DC_OK : status;
}

dc_status dc_worker_take_turn(dc_worker *worker, dc_job *job, const dc_turn_orders *orders,
                              dc_turn_result *result)
{
    /* Where the portable store and the progress find it too. */
    dc_turn_result *own = &job->drain.result;
    *own = (dc_turn_result){0};
    worker->job = job;
    worker->held_back = false;
    worker->turn_started_at = dc_monotonic();
    *worker->progress = (dc_turn_progress){.time_limit = job->time_limit};
    worker->usage.exit_limit =
        DC_MAX(worker->usage.exit_limit, dc_limit_outside_calls(&worker->session.settings, job->time_limit));
    dc_status status = job->is_queue ? work_queue(worker, job, orders, own) : run_hook(worker, job, own);
    worker->job = NULL;
    /* Between two ordered turns, other processes have had theirs. */
    if (own->started || worker->role == DC_ROLE_ORDERED) {
        dc_glance_forget(&worker->glance);
    }
    *result = *own;
    dc_job_add_turn(job, orders->kind, result);
    return status;
}

dc_status dc_worker_conclude(dc_worker *worker, dc_job *job)
{
    bool came_through = job->stop == DC_STOP_EMPTY || job->stop == DC_STOP_BUDGET ||
                        job->stop == DC_STOP_ERROR || job->stop == DC_STOP_ITEM_LIMIT ||
                        dc_counts_moved(&job->counts) > 0;
    bool clears = job->goes_last && came_through && job->stop != DC_STOP_DIED;
    job->goes_last = false;
    dc_status status = DC_OK;
    if (job->started && !job->finished) {
        job->finished = true;
        status = dc_history_add_job(&worker->session, job);
        worker->session.host->finished(worker->session.host, job);
    }
    return clears && status == DC_OK ? dc_failures_clear(worker->session.db, job->id, DC_BIND(""), 1)
                                     : status;
}

size_t dc_worker_rank(dc_job *job, const dc_result *last_jobs, bool *trial_first)
{
    dc_job_state state = DC_JOB_SUSPECT;
    size_t rank = dc_failures_rank(last_jobs, job->id, &state);
    job->goes_last = rank > 0;
    /* Whatever ended the process was in one batch. */
    job->drain.options.careful_items = state == DC_JOB_SEARCH ? DC_BATCH_MAX : 0;
    *trial_first = state == DC_JOB_TRIAL;
    return rank;
}
