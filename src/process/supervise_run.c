/* One run in job processes. The supervisor holds the run's lock for them, and does the finish. */
#include "src/process/supervisor.h"

#include "src/liveness/rescue.h"
#include "src/run/failures.h"

/* A long drain gets a fresh process this often. */
#define LONGEST_SLICE (30 * DC_SECOND)
#define MOST_FAILED_STARTS 3

static dc_status rescue(dc_supervisor *self)
{
    dc_owner rescuer = dc_supervisor_rescuer(self);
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
        dc_lane *lane = dc_supervisor_add(self, job);
        dc_job_state state = DC_JOB_SUSPECT;
        lane->plan.suspect_rank = dc_failures_rank(&last_jobs, job->job.id, &state);
        lane->spent = job->spent;
        lane->started = job->spent > 0;
        /* It was handed over with no budget left, so it is here for its suspects. */
        lane->trials.waiting = job->plan.is_queue && job->spent >= job->plan.budget;
    }
    dc_result_free(&last_jobs);
    return status;
}

/* An empty queue is not worth a process, unless that has a schedule to move on or a record to clear. */
static dc_status start_turn(dc_supervisor *self, const dc_step *turn)
{
    dc_job *job = &((dc_planned_job *)turn->lane->job)->job;
    dc_look look = {.has_items = true};
    dc_status status = DC_OK;
    if (job->native && !turn->lane->plan.scheduled && turn->lane->plan.suspect_rank == 0 &&
        job->stop != DC_STOP_DIED) {
        status = dc_scan_look(self->session.db, dc_job_queue_name(job),
                              self->session.host->now(self->session.host), &look);
    }
    if (status == DC_OK && look.has_items) {
        (void)dc_supervisor_start(self, DC_TASK_TURN, turn);
        return DC_OK;
    }
    dc_turn_result empty = {.stop = DC_STOP_EMPTY};
    dc_scheduler_report(&self->scheduler, turn, &empty, dc_monotonic());
    dc_job_add_turn(job, turn->orders.kind, &empty);
    return status;
}

static dc_status may_go_on(dc_supervisor *self)
{
    dc_session *session = &self->session;
    if (dc_stop_signalled() || self->saw_refusal) {
        return DC_INTERRUPTED;
    }
    if (self->failed_starts >= MOST_FAILED_STARTS) {
        return DC_BACKEND_ERROR;
    }
    dc_status status = self->saw_death ? rescue(self) : DC_OK;
    if (status == DC_OK && session->watchdog != NULL) {
        status = dc_session_check(session);
    }
    return session->host->ending ? DC_ENDING : status;
}

static dc_status run_steps(dc_supervisor *self, bool finish)
{
    dc_session *session = &self->session;
    dc_status status = DC_OK;
    while (status == DC_OK && (status = may_go_on(self)) == DC_OK) {
        dc_step step = dc_scheduler_next(&self->scheduler, dc_monotonic(), dc_supervisor_room(self));
        if (step.kind == DC_STEP_END) {
            return self->scheduler.cut_short ? DC_TIME_UP : DC_OK;
        }
        if (step.kind == DC_STEP_TURN) {
            status = start_turn(self, &step);
        } else if (step.kind == DC_STEP_WAIT) {
            dc_supervisor_listen(self, DC_MIN(step.time - dc_monotonic(), 50 * DC_MS));
        } else if (finish) {
            /* A run that has lost its lock must not claim to have completed. */
            status = session->watchdog != NULL ? dc_owner_confirm(&session->owner, session->db) : DC_OK;
            if (status == DC_OK) {
                session->host->finish(session->host);
            }
        }
    }
    return status;
}

dc_status dc_supervisor_run(dc_supervisor *self, const dc_survey *survey, bool finish, dc_time time_limit)
{
    dc_session *session = &self->session;
    self->scheduler = (dc_scheduler){.settings = &session->settings,
                                     .started_at = dc_monotonic(),
                                     .time_limit = time_limit,
                                     .longest_slice = LONGEST_SLICE,
                                     .has_queues = true};
    volatile int stopping = 0;
    dc_signals_catch(&stopping, DC_SECOND_SIGNAL_COUNTS);
    bool locks = session->mode != DC_LOCK_NONE;
    dc_status status = locks ? dc_session_open(session) : rescue(self);
    if (status == DC_OK && (status = add_lanes(self, survey)) == DC_OK) {
        status = run_steps(self, finish);
    }
    if (dc_is_database_error(status)) {
        memcpy(self->error, session->db->error, sizeof self->error);
    }
    /* After a good end only hung turns are left, which must not keep the next run out. */
    bool completed = status == DC_OK || status == DC_TIME_UP;
    if (!completed) {
        dc_supervisor_wind_up(self, true);
    }
    if (locks) {
        (void)dc_session_close(session, true);
    }
    dc_supervisor_wind_up(self, false);
    if (self->saw_death) {
        (void)rescue(self);
    }
    dc_signals_restore();
    return session->host->ending ? DC_ENDING : status;
}
