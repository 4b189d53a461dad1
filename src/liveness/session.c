#include "src/liveness/session.h"

#include "src/liveness/lock.h"
#include "src/liveness/rescue.h"

#include <string.h>

static dc_status hold_host_lock(dc_session *session)
{
    return dc_host_lock_hold(&session->host_lock, &session->owner, session->db, session->host);
}

static dc_status keep_out_stock_cron(dc_session *session)
{
    if (session->mode == DC_LOCK_NONE) {
        return DC_OK;
    }
    if (session->owner.uses_semaphore) {
        return dc_cron_lock_join(session->db, session->owner.id, session->settings.lock_timeout);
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
    *owner =
        (dc_owner){.settings = &session->settings,
                   .mode = session->mode,
                   .heartbeat = session->db->kind == DC_DB_MYSQL,
                   .uses_semaphore = session->mode != DC_LOCK_NONE && session->host->acquire_lock == NULL};
    dc_recorder_new_owner(owner->id);
    session->host->lock_id(session->host, owner->lock_id);
    session->lease.owner = owner->id;
    dc_recorder_open(&session->recorder, owner->id, session->settings.site);
    if (session->catch_signals) {
        dc_signals_catch(&session->recorder.flight->stopping, DC_SECOND_SIGNAL_ENDS);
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
    session->watchdog = dc_watchdog_start(&(dc_watchdog_setup){.owner = owner,
                                                               .recorder = &session->recorder,
                                                               .host = session->host,
                                                               .end_process = session->end_process,
                                                               .context = session->context});
    if (session->watchdog != NULL && owner->heartbeat) {
        session->heartbeat = dc_heartbeat_start(session->watchdog, owner, session->db);
    }
    if (session->watchdog == NULL || (owner->heartbeat && session->heartbeat == NULL)) {
        dc_format(session->db->error, sizeof session->db->error,
                  "The system refused to start the heartbeat thread");
        return DC_DB_ERROR;
    }
    return DC_OK;
}

dc_status dc_session_close(dc_session *session, bool cleanly)
{
    dc_heartbeat_stop(session->heartbeat, session->heartbeat_problem);
    dc_watchdog_stop(session->watchdog);
    session->heartbeat = NULL;
    session->watchdog = NULL;
    dc_host_lock_leave(&session->host_lock, &session->owner, session->db, session->host);
    dc_status status = DC_OK;
    cleanly = cleanly && session->announced.held_until == 0;
    if (session->registered && cleanly) {
        status = dc_owner_unregister(&session->owner, session->db);
        /* On the host's connection, that and all else since a worker began a transaction can still roll back.
         */
        cleanly = session->db->kind == DC_DB_MYSQL || !session->host->in_transaction(session->host);
    }
    if (session->catch_signals) {
        dc_signals_restore();
    }
    dc_recorder_close(&session->recorder);
    /* A recorder that is left behind lets the next run on this machine take over without waiting. */
    if (!session->registered || (cleanly && status == DC_OK)) {
        dc_recorder_remove(session->owner.id, session->settings.site);
    }
    session->registered = false;
    return status;
}

/* A write on the host's connection would keep its row locked until the commit of an open transaction, which
 * may yet get a slow item. So it waits for a moment between two, but not for ever. */
static bool is_write_due(const dc_session *session, dc_time last, dc_time interval)
{
    dc_time age = dc_monotonic() - last;
    return age > interval && (age > 2 * interval || session->db->kind == DC_DB_MYSQL ||
                              !session->host->in_transaction(session->host));
}

dc_status dc_session_confirm(dc_session *session)
{
    dc_vitals vitals = dc_watchdog_read(session->watchdog);
    if (vitals.lost) {
        return DC_LOST;
    }
    /* Before the watchdog would, which then needs a connection only during a slow call. */
    dc_time grace = dc_owner_beat_interval(&session->owner) * 3 / 4;
    return is_write_due(session, vitals.confirmed_at, grace)
               ? dc_watchdog_beat(session->watchdog, session->db)
               : DC_OK;
}

/* The heartbeat outlasts a step that hangs, but the cron lock and the run's lock do not. */
static dc_status move_on(dc_session *session)
{
    dc_time now = dc_monotonic();
    dc_vitals *vitals = dc_watchdog_lock(session->watchdog);
    bool hung = now - vitals->moved_at > session->settings.lock_timeout / 2;
    vitals->moved_at = now;
    vitals->done = session->owner.done_before + session->recorder.flight->succeeded;
    dc_watchdog_unlock(session->watchdog);

    dc_status status = dc_session_confirm(session);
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
    bool uses_host_lock = session->mode != DC_LOCK_NONE && !session->owner.uses_semaphore;
    if (status == DC_OK && uses_host_lock &&
        is_write_due(session, session->host_lock.renewed_at, dc_owner_beat_interval(&session->owner))) {
        status = hold_host_lock(session);
        status = status == DC_BUSY ? DC_LOST : status;
    }
    bool stop = (session->catch_signals && dc_stop_signalled()) || session->host->wants_stop(session->host);
    return status == DC_OK && stop ? DC_INTERRUPTED : status;
}

dc_status dc_session_take_job(dc_session *session, const dc_job *job)
{
    bool goes_on = job != NULL && job->started;
    session->owner.job_age = goes_on ? DC_MAX(dc_wall_clock() - job->started_at, 0) : 0;
    session->owner.done_before = goes_on ? job->counts.succeeded : 0;
    dc_vitals *vitals = dc_watchdog_lock(session->watchdog);
    vitals->leased_at = 0;
    vitals->done = session->owner.done_before;
    dc_watchdog_unlock(session->watchdog);
    session->announced = (dc_announcement){0};
    session->row_has_stack = false;
    volatile dc_flight *flight = session->recorder.flight;
    flight->job_started_at = dc_monotonic();
    flight->succeeded = 0;
    if (job != NULL) {
        flight->time_limit = job->time_limit;
        flight->lease = job->drain.options.lease;
        flight->max_attempts = job->max_attempts;
        flight->backoff = job->drain.options.backoff;
        flight->on_web = session->host->on_web;
    }
    return dc_owner_take_job(&session->owner, session->db, job == NULL ? NULL : job->id,
                             job == NULL ? 1 : job->concurrency, &session->peers);
}

dc_status dc_session_announce(dc_session *session, const dc_item *item, long long held_until)
{
    if (item == NULL && session->announced.item[0] == '\0' && !session->row_has_stack) {
        return DC_OK;
    }
    dc_announcement announcement = {.fair = session->call.fair, .held_until = held_until};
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
