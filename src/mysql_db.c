#include "mysql_db.h"

#include "mysql_connect.h"
#include "os.h"

#include <stdlib.h>
#include <string.h>

/* Losing to another transaction is routine, and is retried even where an outage is not. */
#define CONFLICT_PATIENCE DC_SECOND

typedef struct {
    dc_db db;
    const dc_mysql_options *options;
    dc_time retry_for;
    unsigned timeout_seconds;
    MYSQL *handle;
    long long pid;
    /* False before the first answer and after giving up, so that wrong settings fail at once and the
     * clean-up after an outage does not wait all over again. */
    bool patient;
} mysql_db;

typedef enum { PERMANENT, CONFLICT, DISCONNECTED } failure_kind;

static failure_kind kind_of(unsigned error)
{
    switch (error) {
    case 1020: /* record changed since the snapshot */
    case 1205: /* lock wait timeout */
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
    case 1290:
    case 1792:
    case 1836: /* read-only: this is no longer the primary */
    case 1927: /* connection killed */
    case 4031: /* idle for too long */
        return DISCONNECTED;
    default:
        /* The client library's own errors. */
        return error >= 2000 && error < 3000 ? DISCONNECTED : PERMANENT;
    }
}

static dc_status status_of(unsigned permanent_error)
{
    switch (permanent_error) {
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

static void disconnect(mysql_db *self)
{
    /* In a forked child, closing would say goodbye on the parent's socket. */
    if (self->handle != NULL && self->pid == dc_pid()) {
        mysql_close(self->handle);
    }
    self->handle = NULL;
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

static dc_sql expand(const mysql_db *self, const dc_sql *sql)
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

static bool send_script(mysql_db *self, const dc_sql *sql, dc_result *result)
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
    return state < 0;
}

/* Returns whether the script ran; if not, *error is the server's or the library's number. */
static bool attempt(mysql_db *self, const dc_sql *sql, dc_result *result, unsigned *error)
{
    bool connected = true;
    if (self->handle == NULL || self->pid != dc_pid()) {
        self->handle = dc_mysql_connect(self->options, self->timeout_seconds, &connected);
        self->pid = dc_pid();
    }
    if (connected && send_script(self, sql, result)) {
        return true;
    }

    *error = mysql_errno(self->handle);
    if (*error == 0) {
        dc_format(self->db.error, sizeof self->db.error, "%s", dc_mysql_tls_problem(self->options));
    } else {
        dc_format(self->db.error, sizeof self->db.error, "%s (MySQL error %u)", mysql_error(self->handle),
                  *error);
    }
    dc_result_free(result);
    /* An error ends a script in the middle of its transaction. */
    if (!connected || kind_of(*error) == DISCONNECTED || mysql_query(self->handle, "ROLLBACK") != 0) {
        disconnect(self);
    }
    return false;
}

static dc_status run(dc_db *db, const dc_sql *sql, dc_result *result)
{
    mysql_db *self = (mysql_db *)db;
    dc_time started = dc_monotonic();
    dc_time patience = self->patient ? self->retry_for : 0;
    /* An idle connection may have timed out, so a used one is always worth a second try. */
    bool try_again = self->handle != NULL;
    unsigned error = 0;

    for (dc_time pause = 0; !attempt(self, sql, result, &error);
         pause = DC_MIN(2 * pause + DC_MS, 250 * DC_MS)) {
        if (kind_of(error) == PERMANENT) {
            return status_of(error);
        }
        dc_time allowed = kind_of(error) == CONFLICT ? DC_MAX(patience, CONFLICT_PATIENCE) : patience;
        if (!try_again && dc_monotonic() - started >= allowed) {
            self->patient = false;
            return DC_DB_ERROR;
        }
        try_again = false;
        dc_sleep(pause);
    }
    self->patient = true;
    return DC_OK;
}

dc_db *dc_mysql_new(const dc_mysql_options *options, dc_time retry_for, dc_time timeout)
{
    mysql_db *self = dc_alloc(1, sizeof *self);
    self->db.run = run;
    self->options = options;
    self->retry_for = retry_for;
    /* Longer than a lock wait, which must come back as an error and not as silence. */
    self->timeout_seconds = (unsigned)DC_MIN(DC_MAX(timeout / DC_SECOND, 3), 3600);
    return &self->db;
}

void dc_mysql_free(dc_db *db)
{
    disconnect((mysql_db *)db);
    free(db);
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
