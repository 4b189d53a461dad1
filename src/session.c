#include "session.h"

#include "failures.h"
#include "lock.h"
#include "rescue.h"

#include <string.h>

/* PHP code can catch the time limit's exception, and then gets it again. */
#define LIMIT_REPEAT DC_SECOND

static dc_status hold_host_lock(dc_session *session)
{
    return dc_host_lock_hold(&session->host_lock, &session->owner, session->db, session->host);
}

static dc_status keep_out_stock_cron(dc_session *session)
{
    if (session->mode == DC_LOCK_NONE) {
        return DC_OK;
    }
    if (session->owner.in_gate) {
        return dc_gate_enter(session->db, session->owner.id, session->settings.lock_timeout);
    }
    dc_status status = hold_host_lock(session);
    /* The holder may be one of ours that has not said so yet, or is just leaving. */
    if (status == DC_BUSY) {
        dc_sleep(50 * DC_MS);
        status = hold_host_lock(session);
    }
    return status;
}

dc_status dc_session_open(dc_session *session)
{
    dc_owner *owner = &session->owner;
    *owner = (dc_owner){.settings = &session->settings,
                        .mode = session->mode,
                        .heartbeat = session->options != NULL,
                        .in_gate = session->mode != DC_LOCK_NONE && session->host->acquire_lock == NULL};
    dc_recorder_new_owner(owner->id);
    session->lease.owner = owner->id;
    dc_recorder_open(&session->recorder, owner->id, session->settings.site);
    if (session->catch_signals) {
        dc_signals_catch(&session->recorder.flight->stopping);
    }

    long long rescued = 0;
    dc_status status = dc_rescue(owner, session->db, session->host, NULL, &rescued);
    if (status == DC_OK) {
        status = dc_owner_register(owner, session->db);
        /* After an error nobody knows whether the row is there. */
        session->registered = status == DC_OK || status == DC_DB_ERROR;
    }
    if (status == DC_OK) {
        status = keep_out_stock_cron(session);
    }
    if (status != DC_OK) {
        return status;
    }
    session->watchdog =
        dc_watchdog_start(&(dc_watchdog_setup){.owner = owner,
                                               .options = session->options,
                                               .run_db = session->db,
                                               .awake_at = &session->recorder.flight->awake_at,
                                               .poke = session->host->poke,
                                               .poke_argument = session->host});
    if (session->watchdog == NULL) {
        dc_format(session->db->error, sizeof session->db->error,
                  "The system refused to start the heartbeat thread");
        return DC_DB_ERROR;
    }
    return DC_OK;
}

dc_status dc_session_close(dc_session *session, bool cleanly)
{
    if (session->watchdog != NULL) {
        dc_watchdog_stop(session->watchdog, session->heartbeat_problem);
        session->watchdog = NULL;
    }
    dc_host_lock_release(&session->host_lock, session->host);
    dc_status status = DC_OK;
    cleanly = cleanly && session->announced.held_until == 0;
    if (session->registered && cleanly) {
        status = dc_owner_unregister(&session->owner, session->db);
        /* On the host's connection, that and all else since a worker began a transaction can still roll back.
         */
        cleanly = session->options != NULL || !session->host->in_transaction(session->host);
    }
    if (session->catch_signals) {
        dc_signals_restore();
    }
    dc_recorder_close(&session->recorder);
    /* A recorder that is left behind lets the next run on this host take over without waiting. */
    if (!session->registered || (cleanly && status == DC_OK)) {
        dc_recorder_remove(session->owner.id, session->settings.site);
    }
    session->registered = false;
    return status;
}

static dc_status confirm_ownership(dc_session *session)
{
    dc_vitals vitals = dc_watchdog_read(session->watchdog);
    if (vitals.lost) {
        return DC_LOST;
    }
    /* Before the watchdog would, which then needs a connection only during a slow call. */
    dc_time grace = dc_owner_beat_interval(&session->owner) * 3 / 4;
    return dc_monotonic() - vitals.confirmed_at > grace ? dc_watchdog_beat(session->watchdog, session->db)
                                                        : DC_OK;
}

/* The heartbeat outlasts a step that hangs, but the gate and the run's lock do not. */
static dc_status move_on(dc_session *session)
{
    dc_time now = dc_monotonic();
    dc_vitals *vitals = dc_watchdog_lock(session->watchdog);
    bool hung = now - vitals->moved_at > session->settings.lock_timeout / 2;
    vitals->moved_at = now;
    dc_watchdog_unlock(session->watchdog);

    dc_status status = confirm_ownership(session);
    if (status == DC_OK && hung) {
        status = dc_watchdog_beat(session->watchdog, session->db);
    }
    return status == DC_OK && hung ? dc_owner_confirm(&session->owner, session->db) : status;
}

dc_status dc_session_check(dc_session *session)
{
    if (session->host->ending) {
        return DC_ENDING;
    }
    dc_status status = move_on(session);
    bool uses_host_lock = session->mode != DC_LOCK_NONE && !session->owner.in_gate;
    if (status == DC_OK && uses_host_lock &&
        dc_monotonic() - session->host_lock.renewed_at > dc_owner_beat_interval(&session->owner)) {
        status = hold_host_lock(session);
        status = status == DC_BUSY ? DC_LOST : status;
    }
    bool stop = (session->catch_signals && dc_stop_signalled()) || session->host->wants_stop(session->host);
    return status == DC_OK && stop ? DC_INTERRUPTED : status;
}

dc_status dc_session_take_job(dc_session *session, const dc_job *job)
{
    dc_watchdog_lock(session->watchdog)->leased_at = 0;
    dc_watchdog_unlock(session->watchdog);
    session->announced = (dc_announcement){0};
    session->row_has_stack = false;
    return dc_owner_take_job(&session->owner, session->db, job == NULL ? NULL : job->id,
                             job == NULL ? 1 : job->concurrency);
}

dc_status dc_session_announce(dc_session *session, const dc_item *item, long long held_until)
{
    if (item == NULL && session->announced.item[0] == '\0' && !session->row_has_stack) {
        return DC_OK;
    }
    dc_announcement announcement = {.held_until = held_until};
    if (item != NULL) {
        memcpy(announcement.item, item->key, DC_KEY_SIZE);
        memcpy(announcement.fingerprint, item->fingerprint, DC_KEY_SIZE);
    }
    dc_status status = dc_owner_announce(&session->owner, session->db, &announcement);
    if (status == DC_OK) {
        session->announced = announcement;
        session->row_has_stack = false;
    }
    return status;
}

dc_status dc_session_orphan_item(dc_session *session, const dc_job *job)
{
    dc_status status = dc_owner_orphan_item(&session->owner, session->db, job->id, &session->announced);
    if (status == DC_OK) {
        session->announced = (dc_announcement){0};
    }
    return status;
}

static void publish_call(dc_session *session, const char *item)
{
    dc_vitals *vitals = dc_watchdog_lock(session->watchdog);
    vitals->call_started = session->call_started;
    vitals->poke_at = DC_MIN(session->stack_due_at, session->limit_due_at);
    if (item != NULL) {
        memcpy(vitals->item, item, strlen(item) + 1);
    }
    dc_watchdog_unlock(session->watchdog);
}

dc_status dc_session_call(dc_session *session, dc_job *job, const dc_item *item, bool announce,
                          dc_verdict *verdict)
{
    const char *key = item == NULL ? "" : item->key;
    /* The portable store has announced its item. */
    if (item == NULL || item->handle == NULL) {
        dc_status status = dc_session_announce(session, announce ? item : NULL, 0);
        if (status != DC_OK) {
            return status;
        }
    }
    dc_time started = dc_monotonic();
    session->job = job;
    session->item = item;
    session->call_started = started;
    session->stack_due_at = started + session->settings.slow_after;
    session->limit_due_at = started + (job->time_limit > 0 ? job->time_limit : DC_FOREVER);
    session->timed_out = false;
    publish_call(session, key);
    dc_recorder_enter(&session->recorder, key, item == NULL ? "" : item->fingerprint);

    verdict->delay = 0;
    verdict->error[0] = '\0';
    session->host->call(session->host, job, item, verdict);

    /* A death stays on the recorder until it is in the failure table. */
    if (verdict->kind != DC_VERDICT_DEATH) {
        dc_recorder_leave(&session->recorder);
    }
    verdict->took = dc_monotonic() - started;
    session->call_started = 0;
    session->job = NULL;
    publish_call(session, NULL);

    if (verdict->kind == DC_VERDICT_SUCCESS && session->timed_out) {
        verdict->kind = DC_VERDICT_FAILURE;
    }
    if (verdict->kind != DC_VERDICT_SUCCESS) {
        session->host->explain(session->host, job, verdict);
    }
    if (verdict->error[0] != '\0') {
        dc_replace_text(&job->error, verdict->error);
    }
    return DC_OK;
}

dc_status dc_session_blame(dc_session *session, dc_job *job, const dc_item *item, const dc_verdict *verdict,
                           dc_record *record)
{
    dc_charge charge = {.job = job->id,
                        .item = item == NULL ? "" : item->key,
                        .fingerprint = item == NULL ? "" : item->fingerprint,
                        .kind = verdict->kind,
                        .error = verdict->error,
                        .owner = session->owner.id,
                        .max_attempts = job->max_attempts,
                        .now = verdict->kind == DC_VERDICT_DEATH ? 0 : session->host->now(session->host),
                        .lease = job->drain.lease};
    /* Once taken for dead, the item and its record may be another's. */
    dc_status status = confirm_ownership(session);
    if (status == DC_OK) {
        status = dc_failures_charge(session->db, &session->settings, &charge, record);
    }
    if (verdict->kind == DC_VERDICT_DEATH) {
        session->host->died(session->host, job->id, charge.item, verdict->error);
    }
    if (status == DC_OK && record->state == DC_RECORD_ASIDE) {
        session->host->set_aside(session->host, job->id, charge.item, verdict->error);
    }
    return status;
}

void dc_session_enter_job_code(dc_session *session)
{
    dc_recorder_enter(&session->recorder, "", "");
}

void dc_session_leave_job_code(dc_session *session, dc_job *job)
{
    if (session->host->cause_of_death == NULL) {
        dc_recorder_leave(&session->recorder);
        return;
    }
    dc_verdict verdict = {.kind = DC_VERDICT_DEATH};
    dc_format(verdict.error, sizeof verdict.error, "%s", session->host->cause_of_death);
    dc_replace_text(&job->error, verdict.error);
    job->outcome = DC_OUTCOME_DIED;
    job->drain.stop = DC_STOP_DIED;
    dc_record record;
    (void)dc_session_blame(session, job, NULL, &verdict, &record);
}

static bool is_due(dc_session *session, dc_time *due_at, dc_time again_after)
{
    dc_time now = dc_monotonic();
    if (session->job == NULL || now < *due_at) {
        return false;
    }
    *due_at = now + again_after;
    publish_call(session, NULL);
    return true;
}

bool dc_session_wants_stack(dc_session *session)
{
    return is_due(session, &session->stack_due_at, session->settings.slow_after);
}

bool dc_session_is_over_limit(dc_session *session)
{
    bool over = is_due(session, &session->limit_due_at, LIMIT_REPEAT);
    session->timed_out |= over;
    return over;
}

void dc_session_note_stack(dc_session *session, const char *stack, long long memory)
{
    dc_replace_text(&session->job->stack, stack);
    dc_recorder_note_stack(&session->recorder, stack, memory);
    /* The host's connection is the job's own, which may be between two steps that belong together. */
    if (session->options != NULL) {
        session->row_has_stack = true;
        /* Only a hint for operators: the next check deals with whatever made it fail. */
        (void)dc_owner_note_stack(&session->owner, session->db, stack, memory);
    }
}
