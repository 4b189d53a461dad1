/* A database as the rest of the C sees it: drucron's own MySQL connection, or the host's.
 *
 * Statement text holds only literals of ours and numbers. "{name}" stands for a table, "{now}" for
 * the server's clock in Unix milliseconds, and "?" for the next bound string. */
#ifndef DRUCRON_DB_H
#define DRUCRON_DB_H

#include "src/base.h"

typedef struct {
    char *text;
    size_t length;
    size_t capacity;
    const char **values; /* borrowed */
    size_t value_count;
    bool is_impatient; /* on our own connection, a row that stays locked gives DC_BUSY, with nothing done */
} dc_sql;

void dc_sql_add(dc_sql *sql, const char *format, ...) DC_PRINTF(2, 3);
void dc_sql_append(dc_sql *sql, const char *bytes, size_t size);
void dc_sql_bind(dc_sql *sql, const char *value);
void dc_sql_free(dc_sql *sql);
/* The text so far; "" when nothing was added. */
const char *dc_sql_text(const dc_sql *sql);

typedef struct {
    char *bytes; /* terminated; NULL for SQL's NULL */
    size_t size;
} dc_cell;

typedef struct {
    dc_cell *cells;
    size_t cell_count;
    size_t capacity;
    size_t columns;
    long long matched; /* rows that a write found, changed or not */
} dc_result;

void dc_result_add(dc_result *result, const char *bytes, size_t size);
size_t dc_result_rows(const dc_result *result);
/* A cell that the result lacks reads as NULL, and NULL as the number 0. */
dc_cell dc_result_cell(const dc_result *result, size_t row, size_t column);
const char *dc_result_text(const dc_result *result, size_t row, size_t column);
long long dc_result_number(const dc_result *result, size_t row, size_t column);
bool dc_result_equals(const dc_result *result, size_t row, size_t column, const char *text);
void dc_result_free(dc_result *result);

typedef enum {
    DC_DB_HOST,  /* the application's: of any make, for its thread alone, and inside its transactions */
    DC_DB_MYSQL, /* drucron's own connection, which the heartbeat and the native store need */
} dc_db_kind;

typedef struct dc_db dc_db;
struct dc_db {
    dc_db_kind kind;
    /* May send a statement twice when an answer is lost, so every statement must be safe to repeat. */
    dc_status (*run)(dc_db *db, const dc_sql *sql, dc_result *result);
    char error[DC_ERROR_SIZE];
};

/* Runs and frees sql. result may be NULL; otherwise the caller frees it, whatever the status. */
dc_status dc_db_run(dc_db *db, dc_sql *sql, dc_result *result);

/* The bound strings of a one-call statement. */
#define DC_BIND(...) ((const char *const[]){__VA_ARGS__, NULL})

dc_status dc_db_select(dc_db *db, dc_result *result, const char *const *values, const char *format, ...)
    DC_PRINTF(4, 5);
/* found, which may be NULL, tells whether the statement matched or returned any row. */
dc_status dc_db_execute(dc_db *db, bool *found, const char *const *values, const char *format, ...)
    DC_PRINTF(4, 5);

#endif
