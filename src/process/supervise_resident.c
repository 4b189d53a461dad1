/* The supervisor that stays. It holds no lock, so any number can share a database.
 *
 * Its own code and settings grow old, so it learns of the jobs from a survey, which a job process takes. */
#include "src/process/queue_poll.h"

#include "src/process/death_watch.h"
#include "src/process/wake.h"
#include "src/process/tally.h"

#include <stdlib.h>

/* Under seven statements a second, and an item is seen well within 200 ms. */
#define GLANCE_INTERVAL (150 * DC_MS)
/* The datagrams that are read in one go, so that a flood of them holds nothing else up. */
#define MOST_WAKES 100
#define SEARCH_INTERVAL (2 * DC_SECOND)
/* How often to look for a reason to take a survey, and how old one may get without any. Alerts
 * follow each survey, and are due within a minute. */
#define CHECK_INTERVAL (2 * DC_SECOND)
#define SURVEY_LIFETIME (55 * DC_SECOND)
#define PAUSED_SURVEY_LIFETIME (2 * DC_SECOND)

typedef struct {
    dc_supervisor *supervisor;
    dc_db *db; /* waits out no outage */

    dc_child *survey; /* under way, or staying to count the queues that are not in the table */
    bool survey_is_read;
    bool survey_rescues; /* a process has died, so turns wait until its items are free */
    dc_time survey_at;
    bool paused;
    char generation[DC_KEY_SIZE];
    char revision[DC_KEY_SIZE];

    dc_wake wake;
    dc_time wake_open_at;
    dc_time woken_for;  /* the glance that a datagram last asked for */
    bool woken_in_turn; /* the item may have come just too late for that turn */

    dc_child *finish;
    dc_time glance_at;
    dc_time search_at;
    dc_time check_at;
    dc_death_watch deaths;
    bool cut_off; /* the last look at the database failed */
} resident;

static void notice(const resident *self, const char *text)
{
    self->supervisor->overseer->notice(self->supervisor->overseer, text);
}

static void adopt_jobs(resident *self, const dc_survey *survey, dc_time taken_at)
{
    dc_scheduler *scheduler = &self->supervisor->scheduler;
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        scheduler->lanes[i]->plan.retired = true;
    }
    /* Surveys mostly keep their order, so each search goes on from the last. */
    size_t from = 0;
    for (size_t i = 0; i < survey->count; i++) {
        const dc_planned_job *job = &survey->jobs[i];
        dc_lane *lane = dc_supervisor_find(self->supervisor, job->job.id, &from);
        lane = lane != NULL ? lane : dc_supervisor_add(self->supervisor, job);
        /* A turn that ended meanwhile knows better when the job is due. */
        bool knows_better =
            lane->ready_at > taken_at && lane->plan.scheduled && lane->plan.due_at != DC_FOREVER;
        dc_time due_at = knows_better ? lane->plan.due_at : dc_supervisor_time_of(job->due);
        lane->plan = job->plan;
        lane->plan.due_at = due_at;
        lane->plan.position = i;
        ((dc_planned_job *)lane->job)->job.native = job->job.native;
        ((dc_planned_job *)lane->job)->index = i;
    }
    for (size_t i = scheduler->lane_count; i-- > 0;) {
        const dc_lane *lane = scheduler->lanes[i];
        if (lane->plan.retired && lane->running + lane->hung == 0) {
            dc_supervisor_remove(self->supervisor, i);
        }
    }
    dc_scheduler_replan(scheduler, dc_monotonic());
    if (self->finish == NULL && scheduler->finish_at > dc_monotonic()) {
        scheduler->finish_at =
            survey->finish_due < 0 ? DC_FOREVER : dc_supervisor_time_of(survey->finish_due);
    }
}

static void read_survey(resident *self)
{
    dc_supervisor *supervisor = self->supervisor;
    dc_survey survey = {0};
    supervisor->overseer->read_survey(supervisor->overseer, self->survey->sheet, &survey);
    supervisor->failed_starts = 0;
    self->survey_is_read = true;
    self->survey_rescues = false;
    self->paused = survey.paused;
    self->survey_at =
        DC_MIN(self->survey_at, dc_monotonic() + (survey.paused ? PAUSED_SURVEY_LIFETIME : SURVEY_LIFETIME));
    self->glance_at = 0;
    if (!survey.paused) {
        adopt_jobs(self, &survey, self->survey->step.time);
        if (self->generation[0] != '\0' && strcmp(self->generation, survey.generation) != 0) {
            dc_supervisor_dismiss_waiting(supervisor);
            dc_pool_renew(&supervisor->pool);
        }
        memcpy(self->generation, survey.generation, DC_KEY_SIZE);
    }
    free(survey.jobs);
}

static void follow_survey(resident *self, dc_time now)
{
    dc_supervisor *supervisor = self->supervisor;
    if (supervisor->saw_death || supervisor->saw_refusal) {
        self->survey_rescues = true;
        self->survey_at = 0;
        supervisor->saw_death = supervisor->saw_refusal = false;
    }
    dc_child *child = self->survey;
    if (child != NULL && child->sheet->answered && !self->survey_is_read) {
        read_survey(self);
    }
    if (child != NULL && self->survey_is_read && !self->paused && now < self->survey_at &&
        !dc_tally_follow(&supervisor->scheduler, child, now)) {
        self->survey_at = now;
    }
    if (child != NULL && child->ended) {
        if (!self->survey_is_read) {
            dc_supervisor_note_failed_start(supervisor, child);
            self->survey_at = 0;
        } else if (child->ending.exit_status != 0 || child->server == NULL) {
            self->survey_at = DC_MIN(self->survey_at, now + PAUSED_SURVEY_LIFETIME);
        }
        dc_pool_remove(&supervisor->pool, child);
        self->survey = NULL;
    } else if (child != NULL && self->survey_is_read && now >= self->survey_at) {
        dc_pool_kill(child);
    }
    if (self->survey == NULL && now >= self->survey_at && now >= supervisor->start_at && !self->cut_off) {
        supervisor->overseer->revision(supervisor->overseer, self->revision);
        self->survey = dc_supervisor_start(supervisor, DC_TASK_SURVEY, NULL);
        self->survey_is_read = false;
        self->survey_at = self->survey != NULL ? DC_FOREVER : 0;
    }
}

static void follow_finish(resident *self, dc_time now)
{
    if (self->finish != NULL && self->finish->ended) {
        /* Stock cron may have the lock. */
        dc_time *finish_at = &self->supervisor->scheduler.finish_at;
        *finish_at = DC_MIN(*finish_at, self->finish->sheet->answered ? DC_FOREVER : now + 5 * DC_SECOND);
        dc_pool_remove(&self->supervisor->pool, self->finish);
        self->finish = NULL;
    }
}

static dc_status check_for_changes(resident *self, dc_time now)
{
    dc_supervisor *supervisor = self->supervisor;
    bool changed = false;
    dc_status status = dc_death_watch_look(&self->deaths, supervisor, self->db, &changed);
    if (status == DC_OK && now >= self->check_at) {
        char revision[DC_KEY_SIZE];
        supervisor->overseer->revision(supervisor->overseer, revision);
        changed |= strcmp(revision, self->revision) != 0;
        self->check_at = now + CHECK_INTERVAL;
    }
    self->survey_at = changed ? 0 : self->survey_at;
    return status;
}

static dc_status poll_queues(resident *self, dc_time now)
{
    dc_supervisor *supervisor = self->supervisor;
    long long unix_now = dc_wall_clock() / DC_SECOND;
    dc_glance glance = {0};
    dc_status status = dc_glance_take(&glance, self->db, unix_now);
    if (status == DC_OK) {
        dc_queue_poll_see(&glance, &supervisor->scheduler);
    }
    if (status == DC_OK && !glance.sparse && now >= self->search_at) {
        status = dc_queue_poll_search(&glance, self->db, &supervisor->scheduler);
        /* In 1% of the time at most. */
        self->search_at =
            now + DC_MIN(DC_MAX(SEARCH_INTERVAL, 100 * (dc_monotonic() - now)), SURVEY_LIFETIME);
    }
    dc_glance_forget(&glance);
    return status;
}

/* Says when the database goes away or comes back. */
static void look(resident *self, dc_time now)
{
    if (now < self->glance_at) {
        return;
    }
    dc_status status = poll_queues(self, now);
    if (status == DC_OK && !self->paused) {
        status = check_for_changes(self, now);
    }
    bool cut_off = status == DC_DB_ERROR;
    /* Delays end when the second turns. */
    dc_time next_second = dc_monotonic() + DC_SECOND - dc_wall_clock() % DC_SECOND + DC_MS;
    self->glance_at = cut_off || self->paused ? now + DC_SECOND : DC_MIN(now + GLANCE_INTERVAL, next_second);
    if (cut_off != self->cut_off) {
        char text[DC_ERROR_SIZE];
        dc_format(text, sizeof text, "The database does not answer, and is tried every second: %s",
                  self->db->error);
        notice(self, cut_off ? text : "The database answers again.");
    }
    self->cut_off = cut_off;
}

static void glance_soon(resident *self, dc_time now)
{
    self->woken_for = now >= self->woken_for ? dc_wake_spend(&self->wake, now) : self->woken_for;
    if (!self->cut_off && !self->paused) {
        self->glance_at = DC_MIN(self->glance_at, self->woken_for);
    }
}

static void hear_wakes(resident *self, dc_time now)
{
    if (now >= self->wake_open_at) {
        self->wake_open_at = now + CHECK_INTERVAL;
        dc_wake_open(&self->wake);
        self->supervisor->pool.wake_descriptor = self->wake.descriptor;
    }
    char job[DC_JOB_SIZE];
    size_t from = 0;
    for (int heard = 0; heard < MOST_WAKES && dc_wake_hear(&self->wake, job); heard++) {
        dc_lane *lane = dc_supervisor_find(self->supervisor, job, &from);
        if (job[0] != '\0' && (lane == NULL || !dc_lane_is_watched(lane))) {
            continue;
        }
        glance_soon(self, now);
        self->woken_in_turn |= lane != NULL && lane->running > 0;
        /* No glance sees its items, so the sender's word stands for them. */
        if (lane != NULL && !((dc_planned_job *)lane->job)->job.native) {
            lane->sight.waiting = DC_MAX(lane->sight.waiting, 1);
            lane->ready_at = DC_MAX(lane->ready_at, self->woken_for);
        }
    }
}

/* A hook's place in the order holds over all supervisors, so each looks at what the others are running. */
static void see_hooks_elsewhere(const resident *self, dc_time now)
{
    const dc_scheduler *scheduler = &self->supervisor->scheduler;
    dc_result rows;
    /* The next look reports an error. */
    (void)dc_db_select(self->db, &rows, NULL,
                       "SELECT job, {now} - job_since FROM {drucron_owner} WHERE job IS NOT NULL");
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        scheduler->lanes[i]->elsewhere_since = 0;
    }
    size_t from = 0;
    for (size_t row = 0; row < dc_result_rows(&rows); row++) {
        dc_lane *lane = dc_supervisor_find(self->supervisor, dc_result_text(&rows, row, 0), &from);
        if (lane != NULL && lane->running + lane->hung == 0) {
            lane->elsewhere_since = now - dc_result_number(&rows, row, 1) * DC_MS;
        }
    }
    dc_result_free(&rows);
}

/* Starts what is due, and returns when more may be. */
static dc_time dispatch(resident *self)
{
    dc_supervisor *supervisor = self->supervisor;
    /* No process outlives its round. */
    if (self->paused || self->cut_off || !dc_round_goes_on(&supervisor->scheduler, dc_monotonic())) {
        dc_supervisor_dismiss_waiting(supervisor);
    }
    while (!self->paused && !self->cut_off && !self->survey_rescues && !supervisor->session.host->ending) {
        dc_time now = dc_monotonic();
        if (dc_scheduler_needs_hooks_elsewhere(&supervisor->scheduler, now)) {
            see_hooks_elsewhere(self, now);
        }
        supervisor->scheduler.has_spare = supervisor->workers > 1 && now >= supervisor->start_at;
        dc_step step = dc_scheduler_next(&supervisor->scheduler, now, dc_supervisor_room(supervisor));
        if (step.kind == DC_STEP_WAIT) {
            return step.time;
        }
        if (step.kind == DC_STEP_TURN) {
            (void)dc_supervisor_start(supervisor, DC_TASK_TURN, &step);
        } else if (self->finish != NULL ||
                   (self->finish = dc_supervisor_start(supervisor, DC_TASK_FINISH, NULL)) == NULL) {
            supervisor->scheduler.finish_at = dc_monotonic() + DC_SECOND;
        }
    }
    return DC_FOREVER;
}

dc_status dc_supervisor_work(dc_supervisor *supervisor)
{
    dc_session *session = &supervisor->session;
    supervisor->scheduler = (dc_scheduler){.settings = &session->settings,
                                           .resident = true,
                                           .longest_slice = DC_FOREVER,
                                           .finish_at = DC_FOREVER};
    resident self = {
        .supervisor = supervisor, .wake.name = session->settings.site, .db = dc_mysql_borrow(session->db)};
    volatile int stopping = 0;
    dc_signals_catch(&stopping, DC_SECOND_SIGNAL_COUNTS);
    while (!dc_stop_signalled() && !session->host->ending && !dc_supervisor_gives_up(supervisor)) {
        follow_survey(&self, dc_monotonic());
        follow_finish(&self, dc_monotonic());
        hear_wakes(&self, dc_monotonic());
        look(&self, dc_monotonic());
        dc_time wake_at = dispatch(&self);
        wake_at = DC_MIN(wake_at, self.glance_at);
        bool awaits_survey = self.survey != NULL && !self.survey_is_read;
        size_t children = supervisor->pool.count;
        dc_supervisor_listen(supervisor,
                             DC_MIN(wake_at - dc_monotonic(), awaits_survey ? 5 * DC_MS : DC_FOREVER));
        if (self.woken_in_turn && supervisor->pool.count < children) {
            self.woken_in_turn = false;
            glance_soon(&self, dc_monotonic());
        }
    }
    dc_wake_close(&self.wake);
    supervisor->pool.wake_descriptor = 0;
    dc_status status = dc_supervisor_gives_up(supervisor) ? DC_BACKEND_ERROR : DC_OK;
    if (dc_stop_signalled()) {
        notice(&self, "Stopping after the hooks and items in hand. A second signal stops them at once.");
    }
    dc_supervisor_wind_up(supervisor, true);
    dc_signals_restore();
    dc_mysql_free(self.db);
    return status;
}
