#include "src/php/overseer.h"

#include "src/php/connection.h"
#include "src/php/values.h"

static void ask(dc_overseer *overseer, const char *method, zval *answer, uint32_t count, zval *arguments)
{
    dc_php_overseer *self = (dc_php_overseer *)overseer;
    dc_php_ask(self->run, self->object, method, answer, count, arguments);
}

static void write_orders(dc_overseer *overseer, dc_sheet *sheet)
{
    zval orders;
    ask(overseer, "orders", &orders, 0, NULL);
    if (Z_TYPE(orders) == IS_STRING && !dc_sheet_set_text(sheet, Z_STRVAL(orders), Z_STRLEN(orders))) {
        dc_php_run *run = ((dc_php_overseer *)overseer)->run;
        zend_value_error("The orders must be shorter than 4 MB");
        dc_php_hold_exception(&run->guard);
        dc_php_notice_ending(run);
    }
    zval_ptr_dtor(&orders);
}

static void revision(dc_overseer *overseer, char text[DC_KEY_SIZE])
{
    zval answer;
    ask(overseer, "revision", &answer, 0, NULL);
    dc_format(text, DC_KEY_SIZE, "%s", Z_TYPE(answer) == IS_STRING ? Z_STRVAL(answer) : "");
    zval_ptr_dtor(&answer);
}

static dc_planned_job read_plan(const dc_php_run *run, zend_object *plan)
{
    dc_planned_job planned = {.due = dc_php_get_number(plan, "due"),
                              .waiting = dc_php_get_number(plan, "waiting")};
    dc_job *job = &planned.job;
    dc_format(job->id, sizeof job->id, "%s", dc_php_get_text(plan, "job"));
    job->is_queue = dc_is_queue_id(job->id);
    job->native = job->is_queue && dc_php_get_flag(plan, "native") && dc_is_ascii(job->id);
    job->drain.used_portable = run->database.db->kind == DC_DB_HOST;
    planned.plan = (dc_plan){.is_queue = job->is_queue,
                             .concurrency = job->is_queue ? dc_php_get_number(plan, "concurrency") : 1,
                             .budget = dc_php_get_time(plan, "budget"),
                             .item_limit = dc_php_get_number(plan, "itemLimit"),
                             .owed = dc_php_get_flag(plan, "first"),
                             .follows_all = dc_php_get_flag(plan, "followsAll"),
                             .trial_first = job->is_queue && dc_php_get_flag(plan, "first"),
                             .scheduled = !job->is_queue || Z_TYPE_P(dc_php_get(plan, "due")) != IS_NULL,
                             .apart = dc_php_get_flag(plan, "apart"),
                             .in_round = dc_php_get_flag(plan, "inRound")};
    return planned;
}

void dc_php_read_plans(dc_php_run *run, HashTable *plans, dc_survey *survey)
{
    survey->jobs = dc_alloc(zend_hash_num_elements(plans), sizeof *survey->jobs);
    zval *plan = NULL;
    ZEND_HASH_FOREACH_VAL(plans, plan)
    {
        ZVAL_DEREF(plan);
        if (Z_TYPE_P(plan) != IS_OBJECT || Z_OBJCE_P(plan) != dc_ce.plan) {
            zend_type_error("Expected only Drucron\\Plan objects, but found %s", zend_zval_type_name(plan));
        } else if (dc_php_check_constructed(Z_OBJ_P(plan))) {
            survey->jobs[survey->count++] = read_plan(run, Z_OBJ_P(plan));
        }
        dc_php_hold_exception(&run->guard);
    }
    ZEND_HASH_FOREACH_END();
    dc_php_notice_ending(run);
}

/* A site that is one of many has its database and its thresholds from each survey. */
static void adopt_site(dc_php_overseer *self, zend_object *survey)
{
    dc_supervisor *supervisor = &self->supervisor;
    zend_object *settings = dc_php_get_object(survey, "settings");
    zend_object *connection = dc_php_get_object(survey, "database");
    dc_db *db = connection != NULL ? dc_php_connection_db(connection) : self->run->database.db;
    if (settings == NULL || db == NULL || !dc_php_check_constructed(settings)) {
        dc_php_hold_exception(&self->run->guard);
        return;
    }
    if (connection != NULL && db != supervisor->session.db) {
        GC_ADDREF(connection);
        add_next_index_object(&self->connections, connection);
        /* The shortest, as all sites wait for it. */
        dc_mysql_set_timeout(db, 0);
    }
    supervisor->session.db = db;
    supervisor->session.settings = dc_php_read_settings(settings, db);
}

static void read_survey(dc_overseer *overseer, const dc_sheet *sheet, dc_survey *survey)
{
    dc_php_run *run = ((dc_php_overseer *)overseer)->run;
    zval text;
    zval answer;
    ZVAL_STRINGL(&text, sheet->text, DC_MIN(sheet->text_size, DC_SHEET_TEXT_SIZE));
    ask(overseer, "survey", &answer, 1, &text);
    survey->paused = true;
    if (Z_TYPE(answer) != IS_OBJECT) {
        return;
    }
    zend_object *object = Z_OBJ(answer);
    survey->paused = dc_php_get_flag(object, "paused");
    survey->finish_due =
        Z_TYPE_P(dc_php_get(object, "finishDue")) == IS_NULL ? -1 : dc_php_get_number(object, "finishDue");
    dc_format(survey->generation, DC_KEY_SIZE, "%s", dc_php_get_text(object, "release"));
    survey->renew_at = dc_php_get_number(object, "renewAt");
    if (((dc_php_overseer *)overseer)->supervisor.is_one_of_many) {
        adopt_site((dc_php_overseer *)overseer, object);
    }
    dc_php_read_plans(run, Z_ARRVAL_P(dc_php_get(object, "plans")), survey);
    dc_php_release(&run->guard, object);
}

static void report(dc_overseer *overseer, long long pid, const dc_job *turn, bool ended)
{
    zval arguments[3];
    ZVAL_LONG(&arguments[0], (zend_long)pid);
    dc_php_job_report(&arguments[1], turn);
    ZVAL_BOOL(&arguments[2], ended);
    ask(overseer, "report", NULL, 3, arguments);
}

static void notice(dc_overseer *overseer, const char *text)
{
    if (((dc_php_overseer *)overseer)->object == NULL) {
        (void)fprintf(stderr, "%s\n", text);
        return;
    }
    zval argument;
    ZVAL_STRING(&argument, text);
    ask(overseer, "notice", NULL, 1, &argument);
}

void dc_php_overseer_init(dc_php_overseer *self, dc_php_run *run, zend_object *object,
                          dc_supervisor supervisor)
{
    *self = (dc_php_overseer){.overseer = {write_orders, revision, read_survey, report, notice},
                              .supervisor = supervisor,
                              .run = run,
                              .object = object};
    self->supervisor.overseer = &self->overseer;
    array_init(&self->connections);
}

void dc_php_overseer_free(dc_php_overseer *self)
{
    dc_supervisor_free(&self->supervisor);
    zval_ptr_dtor(&self->connections);
}
