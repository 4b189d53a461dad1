/* Joins the claim loop to the session, the failure table and the host. */
#include "failures.h"
#include "run.h"

#define PROGRESS_INTERVAL (100 * DC_MS)
/* Other processes on the same queue can add failures at any time. */
#define FAILURES_RECHECK DC_SECOND

static dc_time now(void *context)
{
    (void)context;
    return dc_monotonic();
}

static void count_time(dc_run *run, dc_time time)
{
    run->visiting->spent += time - run->visit_started_at;
    run->visit_started_at = time;
}

static dc_status proceed(void *context)
{
    dc_run *run = context;
    dc_time time = dc_monotonic();
    if (time >= run->progress_due_at) {
        run->progress_due_at = time + PROGRESS_INTERVAL;
        count_time(run, time);
        if (!run->session.host->progress(run->session.host, run->visiting) && !run->session.host->ending) {
            return DC_INTERRUPTED;
        }
    }
    run->suspects_wait |= run->visiting->drain.suspects > 0;
    return dc_run_check(run);
}

static bool in_transaction(void *context)
{
    dc_host *host = ((dc_run *)context)->session.host;
    return host->in_transaction(host);
}

static dc_status deliver(void *context, dc_item *item, bool announce, dc_verdict *verdict)
{
    dc_run *run = context;
    return dc_session_call(&run->session, run->visiting, item, announce, verdict);
}

static dc_status recall(void *context, dc_batch *batch)
{
    dc_run *run = context;
    dc_status status = DC_OK;
    if (!run->has_failures && dc_monotonic() - run->failures_checked_at > FAILURES_RECHECK) {
        run->failures_checked_at = dc_monotonic();
        status = dc_failures_exist(run->session.db, run->visiting->id, &run->has_failures);
    }
    return status == DC_OK && run->has_failures
               ? dc_failures_recall(run->session.db, run->visiting->id, batch)
               : status;
}

static dc_status blame(void *context, const dc_item *item, const dc_verdict *verdict, dc_record *record)
{
    dc_run *run = context;
    return dc_session_blame(&run->session, run->visiting, item, verdict, record);
}

static dc_status forgive(void *context, const dc_item *item)
{
    dc_run *run = context;
    return dc_failures_clear(run->session.db, run->visiting->id, item->key);
}

static const dc_drain_env drain_env = {now, proceed, in_transaction, deliver, recall, blame, forgive};

/* Returns the queue's native store, or NULL. */
static dc_native_store *equip(dc_run *run, dc_job *queue)
{
    dc_session *session = &run->session;
    dc_native_store *store = &run->native_stores[queue - run->queues];
    if (queue->drain.env == NULL) {
        dc_native_store_init(store);
        store->db = session->db;
        store->host = session->host;
        store->watchdog = session->watchdog;
        store->lease = &session->lease;
        store->job = queue->id;
        store->queue = dc_job_queue_name(queue);
        store->lease_seconds = queue->drain.lease;

        queue->drain.env = &drain_env;
        queue->drain.context = run;
        queue->drain.settings = &session->settings;
        queue->drain.native = queue->native ? &store->store : NULL;
    }
    return queue->native ? store : NULL;
}

dc_status dc_run_visit(dc_run *run, dc_job *queue, dc_time allowance)
{
    dc_drain *drain = &queue->drain;
    dc_native_store *native = equip(run, queue);

    /* An open transaction may have items of its own, which only its connection can see. */
    bool has_items = true;
    dc_status status =
        native != NULL && !in_transaction(run) ? dc_native_store_has_items(native, &has_items) : DC_OK;
    if (status != DC_OK || !has_items) {
        drain->stop = status == DC_OK ? DC_STOP_EMPTY : DC_STOP_ERROR;
        return status;
    }
    dc_outcome refusal = DC_OUTCOME_NOT_REACHED;
    status = dc_run_admit(run, queue, &refusal);
    if (status != DC_OK || refusal != DC_OUTCOME_NOT_REACHED) {
        drain->stop = status != DC_OK                ? drain->stop
                      : refusal == DC_OUTCOME_LOCKED ? DC_STOP_LOCKED
                                                     : DC_STOP_NOT_DUE;
        return status;
    }

    run->visiting = queue;
    run->visit_started_at = dc_monotonic();
    run->progress_due_at = run->visit_started_at + PROGRESS_INTERVAL;
    run->failures_checked_at = -FAILURES_RECHECK;
    run->has_failures = false;
    status = dc_drain_visit(drain, allowance);
    count_time(run, dc_monotonic());
    run->visiting = NULL;
    if (native != NULL) {
        dc_native_store_free(native);
    }

    if (dc_is_database_error(status)) {
        dc_replace_text(&queue->error, run->session.db->error);
    } else if (status == DC_BACKEND_ERROR && drain->portable == NULL) {
        dc_replace_text(&queue->error,
                        "A transaction is open, and the queue has no backend to work inside it");
    }
    if (status != DC_OK && drain->stop != DC_STOP_DIED) {
        bool stopped = status == DC_INTERRUPTED || status == DC_LOST || status == DC_ENDING;
        drain->stop = status == DC_TIME_UP ? DC_STOP_BUDGET : stopped ? DC_STOP_INTERRUPTED : DC_STOP_ERROR;
    }
    return status == DC_BACKEND_ERROR ? DC_OK : status;
}
