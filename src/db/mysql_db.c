#include "src/db/mysql_db.h"

#include "src/db/mysql_connect.h"
#include "src/os/os.h"

#include <stdlib.h>
#include <string.h>

/* Losing to another transaction is routine, and is retried even where an outage is not. */
#define CONFLICT_PATIENCE DC_SECOND
#define LOCK_WAIT_TIMEOUT 1205
/* The session waits one second for a row and two for a table, and the error does not say which it was. */
#define TABLE_WAIT (1900 * DC_MS)
/* A backup locks tables for as long as it takes, and core would wait it out too. */
#define TABLE_PATIENCE (900 * DC_SECOND)
/* A statement that was sent ahead and has no answer after this long may never have arrived. */
#define OVERDUE DC_SECOND

typedef struct {
    const dc_mysql_options *options;
    unsigned timeout_seconds;
    long long pid;       /* of the process that the rest belongs to */
    dc_monitor *monitor; /* guards the handle, for one attempt at a time */
    MYSQL *handle;       /* NULL while it is not connected */
    dc_sql sent;         /* the statement of dc_mysql_send(), expanded, until it has succeeded */
    dc_time sent_at;
    bool unanswered;  /* its answer is yet to be read */
    long long answer; /* the rows that it matched; -1 while that is not known */
} mysql_link;

typedef struct {
    dc_db db;
    mysql_link *link;
    bool borrowed;
    dc_time retry_for;
    /* False before the first answer and after giving up, so that wrong settings fail at once and the
     * clean-up after an outage does not wait all over again. */
    bool patient;
    bool refused; /* the last attempt got no connection, and not for want of an answer */
} mysql_db;

typedef enum { PERMANENT, CONFLICT, DISCONNECTED } failure_kind;

static failure_kind kind_of(unsigned error)
{
    switch (error) {
    case 1020: /* record changed since the snapshot */
    case LOCK_WAIT_TIMEOUT:
    case 1213: /* deadlock, or a lost certification in a cluster */
    case 1317: /* query killed */
    case 3101: /* rolled back by group replication */
        return CONFLICT;
    case 1040: /* too many connections */
    case 1047: /* cluster node not ready */
    case 1053: /* shutting down */
    case 1152: /* connection aborted */
    case 1158:
    case 1159:
    case 1160:
    case 1161: /* network errors as the server reports them */
    case 1180: /* commit failed */
    case 1203:
    case 1226: /* too many connections of this user */
    case 1290:
    case 1792:
    case 1836: /* read-only: this is no longer the primary */
    case 1927: /* connection killed */
    case 4031: /* idle for too long */
    case 9001: /* ProxySQL has reached no server */
        return DISCONNECTED;
    default:
        /* The client library's own errors. */
        return error >= 2000 && error < 3000 ? DISCONNECTED : PERMANENT;
    }
}

static dc_status status_of(unsigned permanent_error)
{
    switch (permanent_error) {
    case 1048:
        return DC_NOT_NULL;
    case 1062:
        return DC_DUPLICATE;
    case 1146:
        return DC_NO_TABLE;
    case 1176:
        return DC_NO_INDEX;
    default:
        return DC_DB_ERROR;
    }
}

static void disconnect(mysql_link *link)
{
    if (link->handle != NULL) {
        mysql_close(link->handle);
    }
    link->handle = NULL;
}

static void read_answer(mysql_link *link)
{
    if (!link->unanswered) {
        return;
    }
    link->unanswered = false;
    if (!mysql_read_query_result(link->handle)) {
        link->answer = (long long)mysql_affected_rows(link->handle);
        dc_sql_free(&link->sent);
    } else if (kind_of(mysql_errno(link->handle)) == DISCONNECTED) {
        disconnect(link);
    }
}

/* Leaves the connection ready for a statement. */
static void lock_link(mysql_link *link)
{
    /* A forked child must not speak on its parent's socket, and may have inherited the mutex locked. */
    if (link->pid != dc_pid()) {
        link->pid = dc_pid();
        link->monitor = dc_monitor_new();
        link->handle = NULL;
        link->unanswered = false;
    }
    dc_monitor_lock(link->monitor);
    read_answer(link);
}

static void add_table(dc_sql *text, const char *prefix, const char *name, size_t length)
{
    dc_sql_add(text, "`");
    for (const char *at = prefix; *at != '\0'; at++) {
        if (*at == '.' || *at == '`') {
            dc_sql_add(text, "%s", *at == '.' ? "`.`" : "``");
        } else {
            dc_sql_append(text, at, 1);
        }
    }
    dc_sql_add(text, "%.*s`", (int)length, name);
}

static void add_literal(dc_sql *text, MYSQL *handle, const char *value)
{
    size_t length = strlen(value);
    char *escaped = dc_alloc(2 * length + 1, 1);
    mysql_real_escape_string(handle, escaped, value, (unsigned long)length);
    dc_sql_add(text, "'%s'", escaped);
    free(escaped);
}

static dc_sql expand(const mysql_link *self, const dc_sql *sql)
{
    dc_sql text = {0};
    size_t bound = 0;
    for (const char *at = dc_sql_text(sql); *at != '\0';) {
        const char *end = *at == '{' ? strchr(at, '}') : NULL;
        if (end != NULL) {
            if (strncmp(at, "{now}", 5) == 0) {
                dc_sql_add(&text, DC_MYSQL_NOW);
            } else {
                add_table(&text, self->options->prefix, at + 1, (size_t)(end - at - 1));
            }
            at = end + 1;
        } else if (*at == '?' && bound < sql->value_count) {
            add_literal(&text, self->handle, sql->values[bound++]);
            at++;
        } else {
            size_t plain = 1 + strcspn(at + 1, "{?");
            dc_sql_append(&text, at, plain);
            at += plain;
        }
    }
    return text;
}

static void read_rows(MYSQL_RES *rows, dc_result *result)
{
    long long matched = result->matched;
    dc_result_free(result);
    result->matched = matched;
    result->columns = mysql_num_fields(rows);
    for (MYSQL_ROW row = mysql_fetch_row(rows); row != NULL; row = mysql_fetch_row(rows)) {
        const unsigned long *sizes = mysql_fetch_lengths(rows);
        for (size_t i = 0; i < result->columns; i++) {
            dc_result_add(result, row[i], sizes[i]);
        }
    }
}

static bool send_script(mysql_link *self, const dc_sql *sql, dc_result *result)
{
    dc_sql text = expand(self, sql);
    int state = mysql_real_query(self->handle, dc_sql_text(&text), (unsigned long)text.length) == 0 ? 0 : 1;
    dc_sql_free(&text);
    while (state == 0) {
        MYSQL_RES *rows = mysql_use_result(self->handle);
        if (rows != NULL) {
            read_rows(rows, result);
            mysql_free_result(rows);
        } else {
            result->matched += (long long)mysql_affected_rows(self->handle);
        }
        state = mysql_errno(self->handle) != 0 ? 1 : mysql_next_result(self->handle);
    }
    /* Connector/C also says "no more results" when one is cut off in its header. */
    return state < 0 && mysql_errno(self->handle) == 0;
}

/* Returns whether the script ran; if not, *error is the server's or the library's number. */
static bool attempt_locked(mysql_db *self, const dc_sql *sql, dc_result *result, unsigned *error)
{
    mysql_link *link = self->link;
    bool connected = true;
    self->refused = false;
    if (link->handle == NULL) {
        dc_time asked_at = dc_monotonic();
        link->handle = dc_mysql_connect(link->options, link->timeout_seconds, &connected);
        self->refused = !connected && dc_monotonic() - asked_at < OVERDUE;
    } else if (self->borrowed && (link->handle->server_status & SERVER_STATUS_IN_TRANS) != 0) {
        dc_format(self->db.error, sizeof self->db.error, "The connection is inside a transaction");
        *error = 0;
        return false;
    }
    if (connected && send_script(link, sql, result)) {
        return true;
    }

    *error = mysql_errno(link->handle);
    if (*error == 0) {
        dc_format(self->db.error, sizeof self->db.error, "%s", dc_mysql_tls_problem(link->options));
    } else {
        dc_format(self->db.error, sizeof self->db.error, "%s (MySQL error %u)", mysql_error(link->handle),
                  *error);
    }
    dc_result_free(result);
    /* An error ends a script in the middle of its transaction. */
    if (!connected || kind_of(*error) == DISCONNECTED || mysql_query(link->handle, "ROLLBACK") != 0) {
        disconnect(link);
    }
    return false;
}

/* *was_open tells whether the attempt was made on a connection that had been used before. */
static bool attempt(mysql_db *self, const dc_sql *sql, dc_result *result, unsigned *error, bool *was_open)
{
    lock_link(self->link);
    *was_open = self->link->handle != NULL;
    bool ran = attempt_locked(self, sql, result, error);
    dc_monitor_unlock(self->link->monitor);
    return ran;
}

static dc_status run(dc_db *db, const dc_sql *sql, dc_result *result)
{
    mysql_db *self = (mysql_db *)db;
    dc_time started = dc_monotonic();
    dc_time patience = self->patient ? self->retry_for : 0;
    bool was_open = false;
    unsigned error = 0;
    dc_time tried_at = started;
    dc_time table_waits = 0;
    bool may_give_up = sql->is_impatient;

    for (dc_time pause = 0; !attempt(self, sql, result, &error, &was_open);
         pause = DC_MIN(2 * pause + DC_MS, 250 * DC_MS), tried_at = dc_monotonic()) {
        if (kind_of(error) == PERMANENT) {
            return status_of(error);
        }
        dc_time took = dc_monotonic() - tried_at;
        if (error == LOCK_WAIT_TIMEOUT && took > TABLE_WAIT && patience > 0 && table_waits < TABLE_PATIENCE) {
            table_waits += took + pause;
        }
        /* After any other error, an attempt may have gone through. */
        may_give_up &= kind_of(error) == CONFLICT;
        if (may_give_up && error == LOCK_WAIT_TIMEOUT && took <= TABLE_WAIT &&
            dc_monotonic() - started >= CONFLICT_PATIENCE) {
            return DC_BUSY;
        }
        dc_time allowed =
            table_waits + (kind_of(error) == CONFLICT ? DC_MAX(patience, CONFLICT_PATIENCE) : patience);
        /* An idle connection may have timed out, so a used one is always worth a second try. */
        bool try_again = was_open && pause == 0 && kind_of(error) == DISCONNECTED;
        if (!try_again && dc_monotonic() - started >= allowed) {
            self->patient = false;
            return DC_DB_ERROR;
        }
        dc_sleep(pause);
    }
    self->patient = true;
    return DC_OK;
}

dc_db *dc_mysql_new(const dc_mysql_options *options, dc_time retry_for, dc_time timeout)
{
    mysql_link *link = dc_alloc(1, sizeof *link);
    *link = (mysql_link){.options = options, .pid = dc_pid(), .monitor = dc_monitor_new()};

    mysql_db *self = dc_alloc(1, sizeof *self);
    *self = (mysql_db){.db = {.kind = DC_DB_MYSQL, .run = run}, .link = link, .retry_for = retry_for};
    dc_mysql_set_timeout(&self->db, timeout);
    return &self->db;
}

dc_db *dc_mysql_borrow(dc_db *lender)
{
    if (lender->kind == DC_DB_HOST) {
        return lender;
    }
    mysql_db *self = dc_alloc(1, sizeof *self);
    *self = (mysql_db){
        .db = {.kind = DC_DB_MYSQL, .run = run}, .link = ((mysql_db *)lender)->link, .borrowed = true};
    return &self->db;
}

const dc_mysql_options *dc_mysql_options_of(const dc_db *db)
{
    return ((const mysql_db *)db)->link->options;
}

static const char *address_of(const dc_mysql_options *options)
{
    return options->socket != NULL ? options->socket : options->host;
}

bool dc_mysql_is_same_server(const dc_db *one, const dc_db *other)
{
    const dc_mysql_options *first = dc_mysql_options_of(one);
    const dc_mysql_options *second = dc_mysql_options_of(other);
    return first->port == second->port && strcmp(address_of(first), address_of(second)) == 0;
}

void dc_mysql_set_timeout(dc_db *db, dc_time timeout)
{
    /* Longer than a lock wait, which must come back as an error and not as silence. */
    ((mysql_db *)db)->link->timeout_seconds = (unsigned)DC_MIN(DC_MAX(timeout / DC_SECOND, 3), 3600);
}

bool dc_mysql_was_refused(const dc_db *db)
{
    return ((const mysql_db *)db)->refused;
}

static void send_unanswered(mysql_link *link)
{
    link->sent_at = dc_monotonic();
    link->unanswered = link->handle != NULL &&
                       mysql_send_query(link->handle, link->sent.text, (unsigned long)link->sent.length) == 0;
    if (!link->unanswered) {
        disconnect(link);
    }
}

bool dc_mysql_send(dc_db *db, dc_sql *sql)
{
    mysql_link *link = ((mysql_db *)db)->link;
    lock_link(link);
    dc_sql_free(&link->sent);
    link->answer = -1;
    if (link->handle != NULL) {
        link->sent = expand(link, sql);
        send_unanswered(link);
    }
    bool sent = link->unanswered;
    dc_monitor_unlock(link->monitor);
    dc_sql_free(sql);
    return sent;
}

long long dc_mysql_answer(dc_db *db)
{
    mysql_link *link = ((mysql_db *)db)->link;
    lock_link(link);
    dc_sql_free(&link->sent);
    long long answer = link->answer;
    dc_monitor_unlock(link->monitor);
    return answer;
}

void dc_mysql_follow_up(dc_db *db, dc_db *spare)
{
    mysql_link *link = ((mysql_db *)db)->link;
    dc_sql orphan = {0};
    if (!dc_monitor_try_lock(link->monitor)) {
        return;
    }
    if (link->unanswered && dc_is_readable(dc_mysql_socket(link->handle))) {
        read_answer(link);
    }
    bool is_lost = link->handle == NULL || (link->unanswered && dc_monotonic() - link->sent_at > OVERDUE);
    if (link->sent.length > 0 && is_lost) {
        dc_sql_append(&orphan, link->sent.text, link->sent.length);
    } else if (link->sent.length > 0 && !link->unanswered) {
        send_unanswered(link);
    }
    dc_monitor_unlock(link->monitor);
    dc_result result = {0};
    if (orphan.length > 0 && spare->run(spare, &orphan, &result) == DC_OK &&
        dc_monitor_try_lock(link->monitor)) {
        if (strcmp(dc_sql_text(&link->sent), orphan.text) == 0) {
            dc_sql_free(&link->sent);
        }
        dc_monitor_unlock(link->monitor);
    }
    dc_result_free(&result);
    dc_sql_free(&orphan);
}

void dc_mysql_hang_up(dc_db *db)
{
    mysql_link *link = ((mysql_db *)db)->link;
    lock_link(link);
    disconnect(link);
    dc_monitor_unlock(link->monitor);
}

void dc_mysql_free(dc_db *db)
{
    mysql_db *self = (mysql_db *)db;
    if (db == NULL || db->kind == DC_DB_HOST) {
        return;
    }
    if (!self->borrowed) {
        dc_mysql_hang_up(db);
        dc_sql_free(&self->link->sent);
        dc_monitor_free(self->link->monitor);
        free(self->link);
    }
    free(self);
}

void dc_mysql_thread_end(void)
{
    mysql_thread_end();
}

void dc_mysql_options_free(dc_mysql_options *options)
{
    char *texts[] = {options->host,     options->socket,     options->database,       options->username,
                     options->password, options->prefix,     options->tls_ca,         options->tls_ca_path,
                     options->tls_key,  options->tls_cipher, options->tls_certificate};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        free(texts[i]);
    }
    for (size_t i = 0; i < options->init_command_count; i++) {
        free(options->init_commands[i]);
    }
    free((void *)options->init_commands);
    *options = (dc_mysql_options){0};
}
