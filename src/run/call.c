#include "src/run/call.h"

#include "src/os/programs.h"
#include "src/run/failures.h"

#include <string.h>

/* A finally block can outlast an interruption or discard it, and is then interrupted again. */
#define LIMIT_REPEAT DC_SECOND
#define PROGRAM_LOOK_INTERVAL (20 * DC_MS)

void dc_call_end_programs(const dc_session *session)
{
    /* Without a grace, the process may have other work than this run. */
    for (bool any_left = session->settings.grace > 0; any_left;) {
        any_left = dc_programs_end(session->call.started_at, &dc_watchdog_lock(session->watchdog)->kill_at);
        dc_watchdog_unlock(session->watchdog);
        dc_sleep(any_left ? PROGRAM_LOOK_INTERVAL : 0);
    }
}

/* Tells the watchdog. item is NULL for the call that it knows of. */
static void publish_call(dc_session *session, const char *item)
{
    const dc_call *call = &session->call;
    dc_vitals *vitals = dc_watchdog_lock(session->watchdog);
    vitals->call_started = call->started_at;
    vitals->poke_at = DC_MIN(call->stack_due_at, call->limit_due_at);
    if (item != NULL) {
        memcpy(vitals->item, item, strlen(item) + 1);
        vitals->kill_at = 0;
        vitals->end_at =
            session->settings.grace > 0 ? call->limit_due_at + session->settings.grace : DC_FOREVER;
    }
    session->row_has_stack |= vitals->row_has_stack;
    vitals->row_has_stack = false;
    dc_watchdog_unlock(session->watchdog);
}

/* The next statement meets any error again. */
static void free_own_locks(dc_session *session)
{
    long long wait = 0;
    (void)dc_host_lock_free_all(session->db, session->host, session->owner.lock_id, &wait);
}

dc_status dc_call_job(dc_session *session, dc_job *job, const dc_item *item, bool announce,
                      dc_verdict *verdict)
{
    /* The portable store has announced its item. */
    if (item == NULL || item->handle == NULL) {
        dc_status status = dc_session_announce(session, announce ? item : NULL, 0);
        if (status != DC_OK) {
            return status;
        }
    }
    const char *key = item == NULL ? "" : item->key;
    dc_time started = dc_monotonic();
    dc_call *call = &session->call;
    *call = (dc_call){.job = job,
                      .started_at = started,
                      .stack_due_at = started + session->settings.slow_after,
                      .limit_due_at = started + (job->time_limit > 0 ? job->time_limit : DC_FOREVER),
                      .fair = call->fair};
    session->recorder.flight->fair = call->fair;
    dc_recorder_enter(&session->recorder, key, item == NULL ? "" : item->fingerprint);
    publish_call(session, key);

    verdict->delay = 0;
    verdict->wrote = false;
    verdict->error[0] = '\0';
    session->host->call(session->host, job, item, verdict);

    verdict->took = dc_monotonic() - started;
    /* Or they would run beside the next try. */
    if (call->timed_out || verdict->kind == DC_VERDICT_DEATH) {
        dc_call_end_programs(session);
    }
    call->started_at = 0;
    call->job = NULL;
    publish_call(session, NULL);
    /* A death stays on the recorder until it is in the failure table. */
    if (verdict->kind != DC_VERDICT_DEATH) {
        dc_recorder_leave(&session->recorder);
    }

    if (verdict->kind != DC_VERDICT_SUCCESS) {
        dc_store_undo(job->drain.store);
        session->host->explain(session->host, job, verdict);
    }
    /* These are retried at once, and a worker that finds its lock still taken may skip the work. */
    if (dc_verdict_may_be_innocent(verdict->kind)) {
        free_own_locks(session);
    }
    if (verdict->error[0] != '\0') {
        dc_replace_text(&job->error, verdict->error);
    }
    return DC_OK;
}

/* In PHP's words. */
static bool ran_out(const char *error)
{
    return strstr(error, "Maximum execution time") != NULL || strstr(error, "Allowed memory size") != NULL;
}

/* For a random time that grows, so that the same two items do not meet again. */
static void let_rival_finish(long long conflicts)
{
    dc_sleep(dc_random_below(2 * DC_MS << DC_MIN(conflicts, 7)));
}

dc_status dc_call_blame(dc_session *session, dc_job *job, const dc_item *item, const dc_verdict *verdict,
                        dc_record *record)
{
    dc_host *host = session->host;
    bool died = verdict->kind == DC_VERDICT_DEATH;
    dc_charge charge = {.job = job->id,
                        .item = item == NULL ? "" : item->key,
                        .fingerprint = item == NULL ? "" : item->fingerprint,
                        .error = verdict->error,
                        .owner = session->owner.id,
                        .max_attempts = job->max_attempts,
                        .now = died ? 0 : host->now(host),
                        .lease = job->drain.options.lease,
                        .backoff = &job->drain.options.backoff,
                        .fair = session->call.fair,
                        .outgrew_web = session->host->on_web && ran_out(verdict->error)};
    /* Once taken for dead, the item and its record may be another's. */
    dc_status status = dc_session_confirm(session);
    if (status == DC_OK) {
        status = died ? dc_failures_charge_death(session->db, &session->settings, &charge, record)
                      : dc_failures_charge(session->db, &session->settings, &charge, verdict->kind,
                                           verdict->took, record);
    }
    if (died) {
        /* The item is free before the host's own clean-up has run, if that ever does. */
        free_own_locks(session);
        char error[DC_ERROR_SIZE];
        host->died(host, job->id, charge.item, dc_failures_describe_death(&charge, record, error));
    } else if (dc_verdict_may_be_innocent(verdict->kind) && record->conflicts > 0) {
        let_rival_finish(record->conflicts);
    } else {
        host->item_failed(host, job->id, charge.item, verdict->error);
    }
    if (status == DC_OK && record->state == DC_RECORD_ASIDE) {
        host->set_aside(host, job->id, charge.item, verdict->error);
    }
    return status;
}

void dc_call_enter_job_code(dc_session *session)
{
    dc_recorder_enter(&session->recorder, "", "");
}

bool dc_call_leave_job_code(dc_session *session, dc_job *job)
{
    if (session->host->cause_of_death == NULL) {
        dc_recorder_leave(&session->recorder);
        return false;
    }
    dc_verdict verdict = {.kind = DC_VERDICT_DEATH};
    dc_format(verdict.error, sizeof verdict.error, "%s", session->host->cause_of_death);
    dc_replace_text(&job->error, verdict.error);
    dc_record record = {0};
    (void)dc_call_blame(session, job, NULL, &verdict, &record);
    return true;
}

bool dc_call_wants_stack(dc_session *session)
{
    dc_time now = dc_monotonic();
    if (session->call.job == NULL || now < session->call.stack_due_at) {
        return false;
    }
    session->call.stack_due_at = now + session->settings.slow_after;
    publish_call(session, NULL);
    return true;
}

bool dc_call_is_over_limit(const dc_session *session)
{
    return session->call.job != NULL && dc_monotonic() >= session->call.limit_due_at;
}

bool dc_call_should_stop(dc_session *session)
{
    session->call.gave_way |=
        dc_watchdog_is_stopping(session->watchdog) || dc_watchdog_read(session->watchdog).lost;
    bool is_over = dc_call_is_over_limit(session);
    /* Or the call could return before the watchdog's next round, as if it were done. */
    if (is_over) {
        session->host->poke(session->host);
    }
    return session->call.gave_way || is_over;
}

void dc_call_note_interruption(dc_session *session)
{
    session->call.timed_out = true;
    /* Already now, as closing a pipe to one waits for it. */
    dc_call_end_programs(session);
    session->call.limit_due_at = dc_monotonic() + LIMIT_REPEAT;
    publish_call(session, NULL);
}

void dc_call_note_stack(dc_session *session, const char *stack, long long memory)
{
    dc_replace_text(&session->call.job->stack, stack);
    dc_recorder_note_stack(&session->recorder, stack, memory);
    /* The host's connection is the job's own, which may be between two steps that belong together. */
    if (session->db->kind == DC_DB_MYSQL) {
        session->row_has_stack = true;
        /* Only a hint for operators: the next check deals with whatever made it fail. */
        (void)dc_owner_note_stack(&session->owner, session->db, stack, memory);
    }
}
