/* One run in job processes. The supervisor holds the run's lock for them, and does the finish. */
#include "src/process/supervisor.h"

#include "src/liveness/rescue.h"
#include "src/run/executor.h"
#include "src/run/failures.h"

/* A long drain gets a fresh process this often. */
#define LONGEST_SLICE (30 * DC_SECOND)

static dc_status rescue(dc_supervisor *self)
{
    dc_owner rescuer = dc_rescuer(&self->session.settings);
    long long rescued = 0;
    self->saw_death = false;
    return dc_rescue(&rescuer, self->session.db, self->session.host, NULL, &rescued);
}

static dc_status add_lanes(dc_supervisor *self, const dc_survey *survey)
{
    dc_result last_jobs;
    dc_status status = dc_failures_last_jobs(self->session.db, &last_jobs);
    for (size_t i = 0; i < survey->count; i++) {
        const dc_planned_job *job = &survey->jobs[i];
        bool has_begun = self->takes_over && dc_ledger_has(self->ledger, job->job.id);
        if (!has_begun && job->due > 0) {
            continue;
        }
        dc_lane *lane = dc_supervisor_add(self, job);
        dc_job_state state = DC_JOB_SUSPECT;
        lane->plan.suspect_rank = dc_failures_rank(&last_jobs, job->job.id, &state);
        if (has_begun) {
            dc_ledger_restore(self->ledger, lane);
        }
    }
    dc_result_free(&last_jobs);
    return status;
}

/* An empty queue is not worth a process, unless that has a schedule to move on or a record to clear. */
static dc_status start_turn(void *context, const dc_step *turn)
{
    dc_supervisor *self = context;
    dc_job *job = &((dc_planned_job *)turn->lane->job)->job;
    bool has_items = true;
    dc_status status = DC_OK;
    if (job->native && !turn->lane->plan.scheduled && turn->lane->plan.suspect_rank == 0 &&
        job->stop != DC_STOP_DIED) {
        status = dc_glance_look(&self->glance, self->session.db, dc_job_queue_name(job),
                                self->session.host->now(self->session.host), &has_items);
    }
    if (status == DC_OK && has_items) {
        (void)dc_supervisor_start(self, DC_TASK_TURN, turn);
        return DC_OK;
    }
    dc_turn_result empty = {.stop = DC_STOP_EMPTY};
    dc_scheduler_report(&self->scheduler, turn, &empty, dc_monotonic());
    dc_job_add_turn(job, turn->orders.kind, &empty);
    return status;
}

static dc_status check(void *context, long long *room)
{
    dc_supervisor *self = context;
    dc_session *session = &self->session;
    if (dc_stop_signalled() || self->saw_refusal) {
        return DC_INTERRUPTED;
    }
    if (dc_supervisor_gives_up(self)) {
        /* After the error, the caller may run all jobs by itself, and would repeat those that are done. */
        return self->has_had_turn ? DC_INTERRUPTED : DC_BACKEND_ERROR;
    }
    dc_status status = self->saw_death ? rescue(self) : DC_OK;
    if (status == DC_OK && session->watchdog != NULL) {
        status = dc_session_check(session);
    }
    if (self->scheduler.finished) {
        dc_supervisor_dismiss_waiting(self);
    }
    *room = dc_supervisor_room(self);
    return session->host->ending ? DC_ENDING : status;
}

static dc_status listen_for(void *context, dc_time span)
{
    dc_supervisor *self = context;
    dc_supervisor_dismiss_waiting(self);
    dc_supervisor_listen(self->pool, span);
    dc_glance_forget(&self->glance);
    return DC_OK;
}

dc_status dc_supervisor_run(dc_supervisor *self, const dc_survey *survey, dc_time time_limit)
{
    dc_session *session = &self->session;
    self->scheduler = (dc_scheduler){.settings = &session->settings,
                                     .started_at = dc_monotonic(),
                                     .time_limit = time_limit,
                                     .longest_slice = LONGEST_SLICE,
                                     .has_queues = true};
    if (self->takes_over) {
        self->scheduler.started_at = self->ledger->started_at;
        self->scheduler.time_limit = self->ledger->time_limit > 0 ? self->ledger->time_limit : time_limit;
        self->scheduler.has_given = self->has_had_turn = true;
    }
    volatile int stopping = 0;
    dc_signals_catch(&stopping, DC_SECOND_SIGNAL_COUNTS);
    bool locks = session->mode != DC_LOCK_NONE;
    dc_status status = locks ? dc_session_open(session) : rescue(self);
    if (status == DC_OK && (status = add_lanes(self, survey)) == DC_OK) {
        status = dc_execute(&(dc_executor){.scheduler = &self->scheduler,
                                           .session = session,
                                           .context = self,
                                           .check = check,
                                           .start_turn = start_turn,
                                           .wait = listen_for});
    }
    if (dc_is_database_error(status)) {
        memcpy(self->error, session->db->error, sizeof self->error);
    }
    /* After a good end only turns that hang or run apart are left, which must not keep the next run out. */
    bool completed = status == DC_OK || status == DC_TIME_UP;
    if (!completed) {
        dc_supervisor_wind_up(self->pool, true);
    }
    if (locks) {
        (void)dc_session_close(session, true);
    }
    dc_supervisor_wind_up(self->pool, false);
    status = completed && self->saw_refusal ? DC_INTERRUPTED : status;
    if (self->saw_death) {
        (void)rescue(self);
    }
    dc_signals_restore();
    return session->host->ending ? DC_ENDING : status;
}
