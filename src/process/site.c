#include "src/process/site.h"

#include "src/process/queue_poll.h"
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

/* For one of many sites: the longest between two looks, the shortest between two surveys that datagrams ask
 * for, and how long such a survey leaves to the sender, which may do more when its request ends. */
#define IDLE_INTERVAL (25 * DC_SECOND)
#define RECOUNT_INTERVAL DC_SECOND
#define RECOUNT_DELAY (300 * DC_MS)
/* How long a deployment is waited out, at most, and how long the code that it has replaced stays compiled. */
#define DEPLOYMENT_INTERVAL (60 * DC_SECOND)
/* Between two runs of an application's own cron, which leaves no word of its failure. */
#define OWN_CRON_INTERVAL (900 * DC_SECOND)
/* The datagram that asks for a survey. */
#define RECOUNT "*"

static void notice(const dc_site *self, const char *text)
{
    self->supervisor->overseer->notice(self->supervisor->overseer, text);
}

static void adopt_jobs(dc_site *self, const dc_survey *survey, dc_time taken_at)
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
        if (self->supervisor->is_one_of_many && job->job.is_queue && !job->job.native) {
            dc_lane_see(lane, job->waiting, 0, false, dc_monotonic());
        }
    }
    for (size_t i = scheduler->lane_count; i-- > 0;) {
        const dc_lane *lane = scheduler->lanes[i];
        if (lane->plan.retired && lane->running + lane->hung == 0) {
            dc_supervisor_remove(self->supervisor, i);
        }
    }
    dc_scheduler_replan(scheduler, dc_monotonic());
    if (self->finish == NULL && scheduler->finish_at > dc_monotonic()) {
        scheduler->finish_at = survey->finish_due < 0 ? DC_FOREVER
                                                      : DC_MAX(dc_supervisor_time_of(survey->finish_due),
                                                               self->finish_not_before);
    }
}

static dc_time next_survey(dc_site *self, const dc_survey *survey)
{
    if (!survey->paused) {
        self->pauses = 0;
        dc_time usual = dc_monotonic() + SURVEY_LIFETIME;
        dc_time wanted = survey->renew_at > 0 ? dc_supervisor_time_of(survey->renew_at) : usual;
        return self->supervisor->is_one_of_many ? wanted : DC_MIN(wanted, usual);
    }
    int doublings = self->supervisor->is_one_of_many ? DC_MIN(self->pauses, 10) : 0;
    self->pauses++;
    return dc_monotonic() + DC_MIN(PAUSED_SURVEY_LIFETIME << doublings, DEPLOYMENT_INTERVAL);
}

static void read_survey(dc_site *self)
{
    dc_supervisor *supervisor = self->supervisor;
    dc_survey survey = {0};
    dc_settings before = supervisor->session.settings;
    supervisor->overseer->read_survey(supervisor->overseer, self->survey->sheet, &survey);
    supervisor->failed_starts = 0;
    self->survey_is_read = true;
    self->survey_rescues = false;
    self->paused = survey.paused;
    dc_time next = next_survey(self, &survey);
    self->survey_at = DC_MIN(self->survey_at, next);
    dc_mysql_free(self->db);
    self->db = dc_mysql_borrow(supervisor->session.db);
    self->cut_off &= survey.paused || !supervisor->is_one_of_many;
    if (strcmp(before.site, self->wake.name) != 0) {
        dc_wake_close(&self->wake);
        self->wake_open_at = 0;
    }
    self->glance_at = 0;
    if (!survey.paused) {
        adopt_jobs(self, &survey, self->survey->step.time);
        if (self->generation[0] != '\0' && strcmp(self->generation, survey.generation) != 0) {
            dc_supervisor_dismiss_waiting(supervisor);
            /* Each site tells of the same deployment. */
            if (!supervisor->is_one_of_many ||
                dc_monotonic() - supervisor->pool->server_since > DEPLOYMENT_INTERVAL) {
                dc_pool_renew(supervisor->pool);
            }
        }
        memcpy(self->generation, survey.generation, DC_KEY_SIZE);
    }
    free(survey.jobs);
}

static void follow_survey(dc_site *self, dc_time now)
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
        !supervisor->is_one_of_many && !dc_tally_follow(&supervisor->scheduler, child, now)) {
        self->survey_at = now;
    }
    if (child != NULL && child->ended) {
        if (!self->survey_is_read) {
            dc_supervisor_note_failed_start(supervisor, child);
            self->survey_at = 0;
        } else if (child->ending.exit_status != 0 || child->server == NULL) {
            self->survey_at = DC_MIN(self->survey_at, now + PAUSED_SURVEY_LIFETIME);
        }
        dc_pool_remove(supervisor->pool, child);
        self->survey = NULL;
    } else if (child != NULL && self->survey_is_read && now >= self->survey_at) {
        dc_pool_kill(child);
    }
}

static dc_time survey_time(const dc_site *self)
{
    bool may_start = self->survey == NULL && (!self->cut_off || self->supervisor->is_one_of_many);
    return may_start ? DC_MAX(self->survey_at, self->supervisor->start_at) : DC_FOREVER;
}

static void start_survey(dc_site *self, dc_time now)
{
    dc_supervisor *supervisor = self->supervisor;
    if (now >= survey_time(self)) {
        if (!supervisor->is_one_of_many) {
            supervisor->overseer->revision(supervisor->overseer, self->revision);
        }
        self->surveyed_at = now;
        self->survey = dc_supervisor_start(supervisor, DC_TASK_SURVEY, NULL);
        self->survey_is_read = false;
        self->survey_at = self->survey != NULL ? DC_FOREVER : 0;
    }
}

static void follow_finish(dc_site *self, dc_time now)
{
    if (self->finish != NULL && self->finish->ended) {
        /* Stock cron may have the lock. */
        dc_time *finish_at = &self->supervisor->scheduler.finish_at;
        *finish_at = DC_MIN(*finish_at, self->finish->sheet->answered ? DC_FOREVER : now + 5 * DC_SECOND);
        if (self->finish->sheet->began && !self->finish->sheet->answered) {
            notice(self, "Its cron has failed.");
        }
        self->finish_not_before = self->finish->sheet->began ? self->finish->born_at + OWN_CRON_INTERVAL : 0;
        *finish_at = DC_MAX(*finish_at, self->finish_not_before);
        /* No process has counted what the hooks have left. */
        self->survey_at = self->supervisor->is_one_of_many ? DC_MIN(self->survey_at, now) : self->survey_at;
        dc_pool_remove(self->supervisor->pool, self->finish);
        self->finish = NULL;
    }
}

static dc_status check_for_changes(dc_site *self, dc_time now)
{
    dc_supervisor *supervisor = self->supervisor;
    bool changed = false;
    dc_status status = dc_death_watch_look(&self->deaths, supervisor, self->db, &changed);
    if (status == DC_OK && now >= self->check_at && !(supervisor->is_one_of_many && self->survey != NULL)) {
        char revision[DC_KEY_SIZE];
        supervisor->overseer->revision(supervisor->overseer, revision);
        changed |= strcmp(revision, self->revision) != 0;
        self->check_at = now + CHECK_INTERVAL;
    }
    self->survey_at = changed ? 0 : self->survey_at;
    return status;
}

static dc_status poll_queues(dc_site *self, dc_time now)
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

void dc_site_cut_off(dc_site *self)
{
    self->cut_off = true;
    self->survey_at = DC_MIN(self->survey_at, self->surveyed_at + PAUSED_SURVEY_LIFETIME);
    self->serve_at = 0;
}

/* One of many is looked at the less often, the longer it has been idle. */
static void look_as_one_of_many(dc_site *self, dc_time now)
{
    bool can_look = !self->cut_off && !self->paused && self->db->kind == DC_DB_MYSQL;
    if (can_look && (poll_queues(self, now) == DC_DB_ERROR || check_for_changes(self, now) == DC_DB_ERROR)) {
        dc_site_cut_off(self);
    }
    self->glance_at =
        now + (self->children > 0 ? GLANCE_INTERVAL
                                  : DC_MIN(DC_MAX(now - self->worked_at, DC_SECOND), IDLE_INTERVAL));
}

/* Says when the database goes away or comes back. */
static void look(dc_site *self, dc_time now)
{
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

static void glance_soon(dc_site *self, dc_time now)
{
    self->woken_for = now >= self->woken_for ? dc_wake_spend(&self->wake, now) : self->woken_for;
    if (!self->cut_off && !self->paused) {
        self->glance_at = DC_MIN(self->glance_at, self->woken_for);
    }
}

static void hear_wakes(dc_site *self, dc_time now)
{
    if (now >= self->wake_open_at) {
        self->wake_open_at = now + CHECK_INTERVAL;
        dc_wake_open(&self->wake);
    }
    char job[DC_JOB_SIZE];
    size_t from = 0;
    for (int heard = 0; heard < MOST_WAKES && dc_wake_hear(&self->wake, job); heard++) {
        self->is_woken = true;
        if (self->supervisor->is_one_of_many && strcmp(job, RECOUNT) == 0) {
            self->survey_at =
                DC_MIN(self->survey_at, DC_MAX(now + RECOUNT_DELAY, self->surveyed_at + RECOUNT_INTERVAL));
        }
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
static void see_hooks_elsewhere(const dc_site *self, dc_time now)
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

static dc_time dispatch(dc_site *self)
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
        supervisor->scheduler.has_spare =
            supervisor->workers > 1 && !supervisor->is_one_of_many && now >= supervisor->start_at;
        dc_step step = dc_scheduler_next(&supervisor->scheduler, now, dc_supervisor_room(supervisor));
        if (step.kind == DC_STEP_WAIT) {
            return step.time;
        }
        if (step.kind == DC_STEP_TURN) {
            self->worked_at = step.lane->plan.is_queue ? now : self->worked_at;
            (void)dc_supervisor_start(supervisor, DC_TASK_TURN, &step);
        } else if (self->finish != NULL ||
                   (self->finish = dc_supervisor_start(supervisor, DC_TASK_FINISH, NULL)) == NULL) {
            supervisor->scheduler.finish_at = dc_monotonic() + DC_SECOND;
        }
    }
    return DC_FOREVER;
}

static void hang_up_if_idle(const dc_site *self)
{
    if (self->supervisor->is_one_of_many && self->db->kind == DC_DB_MYSQL &&
        dc_supervisor_children(self->supervisor) == 0) {
        dc_mysql_hang_up(self->db);
    }
}

void dc_site_open(dc_site *self, dc_supervisor *supervisor, int ear)
{
    dc_session *session = &supervisor->session;
    supervisor->scheduler = (dc_scheduler){.settings = &session->settings,
                                           .resident = true,
                                           .longest_slice = DC_FOREVER,
                                           .finish_at = DC_FOREVER};
    *self = (dc_site){.supervisor = supervisor,
                      .wake = {.name = session->settings.site, .ear = ear},
                      .db = dc_mysql_borrow(session->db),
                      .worked_at = -IDLE_INTERVAL};
}

void dc_site_tend(dc_site *self)
{
    follow_survey(self, dc_monotonic());
    follow_finish(self, dc_monotonic());
    size_t children = dc_supervisor_children(self->supervisor);
    if (self->woken_in_turn && children < self->children) {
        self->woken_in_turn = false;
        glance_soon(self, dc_monotonic());
    }
    self->children = children;
    hear_wakes(self, dc_monotonic());
    if (dc_monotonic() >= self->glance_at) {
        (self->supervisor->is_one_of_many ? look_as_one_of_many : look)(self, dc_monotonic());
    }
    hang_up_if_idle(self);
    self->serve_at = 0;
}

void dc_site_serve(dc_site *self)
{
    start_survey(self, dc_monotonic());
    dc_time dispatch_at = dispatch(self);
    dc_time start_at = self->supervisor->start_at;
    self->serve_at =
        DC_MIN(DC_MIN(dispatch_at, survey_time(self)), start_at > dc_monotonic() ? start_at : DC_FOREVER);
    self->children = dc_supervisor_children(self->supervisor);
    self->is_woken &= self->survey_at - dc_monotonic() < RECOUNT_INTERVAL;
    hang_up_if_idle(self);
}

void dc_site_close(dc_site *self)
{
    dc_wake_close(&self->wake);
    dc_mysql_free(self->db);
}
