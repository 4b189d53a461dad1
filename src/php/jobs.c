/* Turns Hook, Queue and Backlog objects into the C's jobs. */
#include "src/php/php_run.h"
#include "src/php/values.h"

/* The name column is ASCII, and comparing it with anything else is an error that would end the whole run. */
static bool is_native(const dc_php_run *run, zend_object *queue)
{
    return dc_php_get_flag(queue, "native") && run->database.db->kind == DC_DB_MYSQL &&
           dc_is_ascii(dc_php_get_text(queue, "name"));
}

static void read_waits(HashTable *list, dc_waits *waits)
{
    zval *wait = NULL;
    ZEND_HASH_FOREACH_VAL(list, wait)
    {
        waits->seconds[waits->count++] = Z_LVAL_P(wait);
    }
    ZEND_HASH_FOREACH_END();
}

/* What a queue and a backlog have in common. */
static void read_turns(dc_job *job, const char *prefix, zend_object *definition)
{
    dc_format(job->id, sizeof job->id, "%s%s", prefix, dc_php_get_text(definition, "name"));
    job->is_queue = true;
    job->budget = dc_php_get_time(definition, "budget");
    job->concurrency = dc_php_get_number(definition, "concurrency");
    job->item_limit = dc_php_get_number(definition, "itemLimit");
    job->interval = dc_php_get_time(definition, "interval");
    job->max_attempts = dc_php_get_number(definition, "maxAttempts");
    read_waits(Z_ARRVAL_P(dc_php_get(definition, "backoff")), &job->drain.options.backoff);
}

static void read_queue(dc_php_run *run, dc_job *job, dc_php_job *handle)
{
    zend_object *queue = handle->definition;
    read_turns(job, DC_QUEUE_PREFIX, queue);
    job->native = is_native(run, queue);
    job->follows_all = dc_php_get_flag(queue, "followsAll");
    job->drain.options.lease = dc_php_get_number(queue, "lease");
    job->drain.options.by_hand = dc_php_get_flag(queue, "byHand");
    job->drain.options.commit_each = dc_php_get_flag(queue, "commitEach");
    job->drain.options.unique = dc_php_get_flag(queue, "unique");

    zend_object *transaction = dc_php_get_object(queue, "transaction");
    if (transaction != NULL) {
        dc_php_transaction_init(&handle->transaction, transaction, &run->guard);
        job->drain.transaction = &handle->transaction.transaction;
    }
    zend_object *backend = dc_php_get_object(queue, "backend");
    if (backend != NULL) {
        dc_php_backend_init(&handle->backend, run, job, backend);
        job->drain.portable = &handle->backend.source;
    }
}

static bool has_text(HashTable *list, const char *text)
{
    zval *value = NULL;
    ZEND_HASH_FOREACH_VAL(list, value)
    {
        if (Z_TYPE_P(value) == IS_STRING && strcmp(Z_STRVAL_P(value), text) == 0) {
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

static void read_job(dc_php_run *run, dc_job *job, zend_object *definition)
{
    dc_php_job *handle = dc_alloc(1, sizeof *handle);
    GC_ADDREF(definition);
    handle->definition = definition;
    job->handle = handle;
    job->time_limit = dc_php_get_time(definition, "timeLimit");
    job->concurrency = 1;
    if (definition->ce == dc_ce.queue) {
        read_queue(run, job, handle);
    } else if (definition->ce == dc_ce.backlog) {
        read_turns(job, DC_BACKLOG_PREFIX, definition);
        job->is_backlog = true;
        job->backlog.pace = DC_MIN(dc_php_get_time(definition, "pace"), DC_FOREVER / 4);
        job->backlog.failures_before_rest = dc_php_get_number(definition, "failuresBeforeRest");
        job->backlog.burst =
            DC_MIN(dc_php_get_number(definition, "burst"), DC_FOREVER / DC_MAX(job->interval, 1));
        job->backlog.is_parallel = dc_php_get_flag(definition, "parallel") || job->concurrency > 1;
    } else {
        dc_format(job->id, sizeof job->id, "%s", dc_php_get_text(definition, "id"));
    }
    job->owed = run->first != NULL && has_text(run->first, job->id);
    zend_fcall_info_init(dc_php_get(definition, job->is_queue ? "worker" : "callback"), 0, &handle->call,
                         &handle->callee, NULL, NULL);
}

static bool check_definition(const dc_php_run *run, zval *definition, const zend_class_entry *class)
{
    if (class == dc_ce.queue && Z_TYPE_P(definition) == IS_OBJECT && Z_OBJCE_P(definition) == dc_ce.backlog) {
        return dc_php_check_constructed(Z_OBJ_P(definition));
    }
    if (Z_TYPE_P(definition) != IS_OBJECT || Z_OBJCE_P(definition) != class) {
        zend_type_error("Expected only %s objects, but found %s", ZSTR_VAL(class->name),
                        zend_zval_type_name(definition));
        return false;
    }
    zend_object *object = Z_OBJ_P(definition);
    if (!dc_php_check_constructed(object)) {
        return false;
    }
    if (class == dc_ce.queue && dc_php_get_object(object, "backend") == NULL && !is_native(run, object)) {
        zend_value_error("The queue \"%s\" needs a backend: only a native queue with an ASCII name, on a "
                         "Drucron\\Connection, does without",
                         dc_php_get_text(object, "name"));
        return false;
    }
    if (class == dc_ce.queue && object->ce == class && dc_php_get_object(object, "transaction") != NULL &&
        !is_native(run, object) &&
        !instanceof_function(dc_php_get_object(object, "backend")->ce, dc_ce.renewable_backend)) {
        zend_value_error("The atomic queue \"%s\" needs a Drucron\\RenewableBackend",
                         dc_php_get_text(object, "name"));
        return false;
    }
    return true;
}

dc_job *dc_php_jobs_new(dc_php_run *run, HashTable *definitions, zend_class_entry *class, size_t *count)
{
    zval *definition = NULL;
    *count = 0;
    ZEND_HASH_FOREACH_VAL(definitions, definition)
    {
        ZVAL_DEREF(definition);
        if (!check_definition(run, definition, class)) {
            return NULL;
        }
    }
    ZEND_HASH_FOREACH_END();

    dc_job *jobs = dc_alloc(zend_hash_num_elements(definitions), sizeof *jobs);
    ZEND_HASH_FOREACH_VAL(definitions, definition)
    {
        ZVAL_DEREF(definition);
        read_job(run, &jobs[(*count)++], Z_OBJ_P(definition));
    }
    ZEND_HASH_FOREACH_END();
    return jobs;
}

static void free_jobs(dc_php_run *run, dc_job *jobs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        dc_php_job *handle = jobs[i].handle;
        free(jobs[i].error);
        free(jobs[i].stack);
        dc_drain_free(&jobs[i].drain);
        dc_php_backend_free(&handle->backend);
        dc_php_release(&run->guard, handle->definition);
        free(handle);
    }
    free(jobs);
}

void dc_php_jobs_free(dc_php_run *run)
{
    free_jobs(run, run->run.hooks, run->run.hook_count);
    free_jobs(run, run->queue_jobs, run->queue_count);
    run->run.hooks = run->run.queues = run->queue_jobs = NULL;
    run->run.hook_count = run->run.queue_count = run->queue_count = 0;
}
