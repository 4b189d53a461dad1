/* A Drucron\QueueBackend as the portable store's source. */
#include "src/php/php_run.h"
#include "src/php/values.h"

/* Nothing can renew a lease while PHP is blocked, so a running item gets one that outlasts it. The owner
 * row names the item first, and whoever finds that row's process dead gives it back. */
#define LONG_LEASE 86400
/* Items that cannot be told apart may follow each other. Past so many, it is one that the backend repeats. */
#define MOST_IDENTICAL_ITEMS 100
/* How far behind the head of its queue a probe for the newest item goes. */
#define TAIL_REACH 500

/* Calls the backend, and once more if the host has put right what made it throw. */
static dc_status ask(dc_php_backend *self, const char *method, zval *answer, zend_object *item,
                     long long number)
{
    dc_php_run *run = self->run;
    for (int tries = 1;; tries++) {
        zval arguments[2];
        uint32_t count = 0;
        if (item != NULL) {
            ZVAL_OBJ_COPY(&arguments[count], item);
            count++;
        }
        if (number >= 0) {
            ZVAL_LONG(&arguments[count], (zend_long)number);
            count++;
        }
        zend_object *exception = NULL;
        dc_php_result ended =
            dc_php_call_method(&run->guard, self->backend, method, answer, count, arguments, &exception);
        dc_php_notice_ending(run);
        if (ended != DC_PHP_THREW) {
            return ended == DC_PHP_RETURNED ? DC_OK : DC_ENDING;
        }
        char error[DC_ERROR_SIZE];
        dc_php_describe(exception, error, sizeof error);
        dc_replace_text(&self->job->error, error);
        if (!dc_php_report_failure(run, self->job, exception) || tries == 2) {
            return DC_BACKEND_ERROR;
        }
    }
}

static void identify(dc_item *item)
{
    dc_format(item->fingerprint, sizeof item->fingerprint, "%s",
              dc_php_get_text(item->handle, "fingerprint"));
    zval *id = dc_php_get(item->handle, "id");
    if (Z_TYPE_P(id) != IS_STRING) {
        item->id = zval_get_long(id);
        dc_format(item->key, sizeof item->key, "%lld", item->id);
        return;
    }
    /* The same number as the native store has for the row, so that marks hold across a change of store. */
    zend_ulong number = 0;
    bool numeric = ZEND_HANDLE_NUMERIC_STR(Z_STRVAL_P(id), Z_STRLEN_P(id), number);
    item->id = (long long)(numeric ? number : zend_string_hash_val(Z_STR_P(id)));
    dc_format(item->key, sizeof item->key, "%s", Z_STRVAL_P(id));
    if (item->key[0] == '\0' || !zend_string_equals_cstr(Z_STR_P(id), item->key, strlen(item->key))) {
        dc_format(item->key, sizeof item->key, "#%llx", (unsigned long long)item->id);
    }
}

static void hold(dc_php_backend *self, const dc_item *item)
{
    if ((self->held_count & (self->held_count - 1)) == 0) {
        self->held = dc_resize((void *)self->held, 2 * self->held_count, sizeof(zend_object *));
    }
    self->held[self->held_count++] = item->handle;
    dc_id_map_set(&self->held_ids, item->id, 1);
}

/* Leaves the item's handle NULL if the backend has none. */
static dc_status claim_one(dc_php_backend *self, dc_item *item)
{
    dc_session *session = &self->run->run.worker.session;
    zval answer;
    /* The backend reads the payload, and a large or odd one can end the process before its id is known. */
    dc_call_enter_job_code(session);
    dc_status status = ask(self, "claim", &answer, NULL, self->job->drain.options.lease);
    if (dc_call_leave_job_code(session, self->job)) {
        self->job->drain.result.stop = DC_STOP_DIED;
    }
    *item = (dc_item){.handle = status == DC_OK && Z_TYPE(answer) == IS_OBJECT ? Z_OBJ(answer) : NULL};
    if (item->handle != NULL) {
        identify(item);
    }
    return status;
}

/* A backend only gives its oldest item, so those on the way to a newer one are held until the turn ends. */
static dc_status claim(dc_source *source, dc_batch *batch, size_t limit, const dc_id_map *marks)
{
    dc_php_backend *self = (dc_php_backend *)source;
    int reach = source->newest_first ? TAIL_REACH : 1;
    for (int identical = 0; identical < MOST_IDENTICAL_ITEMS && reach > 0;) {
        dc_item item;
        dc_status status = claim_one(self, &item);
        if (item.handle == NULL) {
            if (status != DC_OK && batch->count > 0) {
                hold(self, &batch->items[--batch->count]);
            }
            return status;
        }
        if (dc_id_map_get(marks, item.id) < 0) {
            identical += dc_id_map_get(&self->held_ids, item.id) != 0;
            hold(self, &item);
            continue;
        }
        if (batch->count > 0) {
            hold(self, &batch->items[0]);
        }
        batch->items[0] = item;
        batch->count = 1;
        reach--;
    }
    return DC_OK;
}

static dc_status load(dc_source *source, dc_item *item, bool *gone)
{
    dc_php_backend *self = (dc_php_backend *)source;
    dc_host *host = &self->run->host;
    long long lease = DC_MAX(LONG_LEASE, self->job->drain.options.lease);
    dc_status status = dc_session_announce(&self->run->run.worker.session, item,
                                           self->renewable ? host->now(host) + lease : 0);
    if (status != DC_OK || !self->renewable) {
        *gone = status == DC_BUSY;
        return *gone ? DC_OK : status;
    }
    zval renewed;
    self->has_long_lease = true;
    status = ask(self, "renew", &renewed, item->handle, lease);
    *gone = status == DC_OK && Z_TYPE(renewed) != IS_TRUE;
    /* Without its row, nobody would end that lease if this process died. */
    return status == DC_OK && !*gone ? dc_session_confirm(&self->run->run.worker.session) : status;
}

/* A renewal writes the item's row, and so locks it. */
static dc_status pin(dc_source *source, dc_item *item, bool *gone)
{
    dc_php_backend *self = (dc_php_backend *)source;
    zval renewed;
    dc_status status =
        ask(self, "renew", &renewed, item->handle, DC_MAX(LONG_LEASE, self->job->drain.options.lease));
    *gone = status == DC_OK && Z_TYPE(renewed) != IS_TRUE;
    return status;
}

static dc_status delete_within(dc_source *source, dc_db *workers, const dc_batch *batch, bool *holds)
{
    const dc_item *item = &batch->items[0];
    dc_status status = batch->count > 0 && item->fate == DC_FATE_RUNNING
                           ? ask((dc_php_backend *)source, "delete", NULL, item->handle, -1)
                           : DC_OK;
    *holds = true;
    if (status != DC_OK) {
        dc_format(workers->error, sizeof workers->error,
                  "The item could not be deleted, so its writes were rolled back");
    }
    return status;
}

/* For an item that the native store claimed. */
static zend_object *new_item(const dc_item *claimed)
{
    zval item;
    zval nothing;
    zval readable;
    ZVAL_NULL(&nothing);
    ZVAL_TRUE(&readable);
    object_init_ex(&item, dc_ce.item);
    dc_php_set_number(Z_OBJ(item), "id", claimed->id);
    dc_php_set(Z_OBJ(item), "data", &nothing);
    dc_php_set(Z_OBJ(item), "original", &nothing);
    dc_php_set(Z_OBJ(item), "read", &nothing);
    dc_php_set(Z_OBJ(item), "readable", &readable);
    dc_php_set_text(Z_OBJ(item), "fingerprint", claimed->fingerprint);
    return Z_OBJ(item);
}

static dc_status carry_out(dc_php_backend *self, const dc_item *item)
{
    switch (item->fate) {
    case DC_FATE_DONE:
        return ask(self, "delete", NULL, item->handle, -1);
    case DC_FATE_RELEASE:
        return ask(self, "release", NULL, item->handle, -1);
    case DC_FATE_DELAY:
        return ask(self, "delay", NULL, item->handle, item->delay);
    case DC_FATE_SET_ASIDE:
        return ask(self, "setaside", NULL, item->handle, -1);
    default:
        return self->has_long_lease ? ask(self, "renew", NULL, item->handle, self->job->drain.options.lease)
                                    : DC_OK;
    }
}

/* Takes the item off the owner row. That of a deleted one can stay until the next replaces it. */
static dc_status let_go(dc_php_backend *self, const dc_item *item, dc_status carried_out)
{
    dc_session *session = &self->run->run.worker.session;
    bool left_leased = self->has_long_lease && carried_out != DC_OK;
    self->has_long_lease = false;
    if (left_leased) {
        return dc_session_orphan_item(session, self->job);
    }
    session->announced.held_until = 0;
    return item->fate == DC_FATE_DONE ? DC_OK : dc_session_announce(session, NULL, 0);
}

static dc_status settle(dc_source *source, dc_batch *batch)
{
    dc_php_backend *self = (dc_php_backend *)source;
    dc_item *item = &batch->items[0];
    if (batch->count == 0 || !dc_item_is_due(item) || self->run->guard.closed) {
        return DC_OK;
    }
    /* Never tried again: after a failed delete, the worker's transaction may be gone too. */
    item->settled = true;
    if (item->handle == NULL) {
        item->handle = new_item(item);
    }
    dc_status status = carry_out(self, item);
    if (item->fate == DC_FATE_PASS_OVER) {
        hold(self, item);
    } else {
        dc_php_release(&self->run->guard, item->handle);
    }
    dc_status let = let_go(self, item, status);
    return status == DC_OK || let == DC_DB_ERROR ? let : status;
}

static dc_status reset(dc_source *source)
{
    dc_php_backend *self = (dc_php_backend *)source;
    dc_status status = DC_OK;
    for (size_t i = 0; i < self->held_count && !self->run->guard.closed; i++) {
        status = status == DC_OK ? ask(self, "release", NULL, self->held[i], -1) : status;
        dc_php_release(&self->run->guard, self->held[i]);
    }
    dc_php_backend_free(self);
    return status;
}

void dc_php_backend_init(dc_php_backend *self, dc_php_run *run, dc_job *job, zend_object *backend)
{
    *self = (dc_php_backend){.source = {.claim = claim,
                                        .load = load,
                                        .settle = settle,
                                        .pin = pin,
                                        .delete_within = delete_within,
                                        .reset = reset},
                             .run = run,
                             .job = job,
                             .backend = backend,
                             .renewable = instanceof_function(backend->ce, dc_ce.renewable_backend)};
}

void dc_php_backend_free(dc_php_backend *self)
{
    free((void *)self->held);
    self->held = NULL;
    self->held_count = 0;
    dc_id_map_free(&self->held_ids);
}
