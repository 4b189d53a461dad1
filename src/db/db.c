#include "src/db/db.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reserve(dc_sql *sql, size_t extra)
{
    if (sql->length + extra >= sql->capacity) {
        sql->capacity = 2 * (sql->length + extra) + 256;
        sql->text = dc_resize(sql->text, sql->capacity, 1);
    }
}

static void add_formatted(dc_sql *sql, const char *format, va_list arguments) DC_PRINTF(2, 0);

static void add_formatted(dc_sql *sql, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    reserve(sql, 32);
    size_t size = (size_t)vsnprintf(sql->text + sql->length, sql->capacity - sql->length, format, arguments);
    if (sql->length + size >= sql->capacity) {
        reserve(sql, size);
        (void)vsnprintf(sql->text + sql->length, size + 1, format, again);
    }
    va_end(again);
    sql->length += size;
}

void dc_sql_add(dc_sql *sql, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(sql, format, arguments);
    va_end(arguments);
}

void dc_sql_append(dc_sql *sql, const char *bytes, size_t size)
{
    reserve(sql, size);
    memcpy(sql->text + sql->length, bytes, size);
    sql->length += size;
    sql->text[sql->length] = '\0';
}

void dc_sql_bind(dc_sql *sql, const char *value)
{
    sql->values = dc_resize((void *)sql->values, sql->value_count + 1, sizeof *sql->values);
    sql->values[sql->value_count++] = value;
}

void dc_sql_free(dc_sql *sql)
{
    free(sql->text);
    free((void *)sql->values);
    *sql = (dc_sql){0};
}

const char *dc_sql_text(const dc_sql *sql)
{
    return sql->text == NULL ? "" : sql->text;
}

void dc_result_add(dc_result *result, const char *bytes, size_t size)
{
    if (result->cell_count == result->capacity) {
        result->capacity = 2 * result->capacity + 16;
        result->cells = dc_resize(result->cells, result->capacity, sizeof *result->cells);
    }
    result->cells[result->cell_count++] = (dc_cell){bytes == NULL ? NULL : dc_copy(bytes, size), size};
}

size_t dc_result_rows(const dc_result *result)
{
    return result->columns == 0 ? 0 : result->cell_count / result->columns;
}

dc_cell dc_result_cell(const dc_result *result, size_t row, size_t column)
{
    size_t index = row * result->columns + column;
    return column < result->columns && index < result->cell_count ? result->cells[index] : (dc_cell){0};
}

const char *dc_result_text(const dc_result *result, size_t row, size_t column)
{
    return dc_result_cell(result, row, column).bytes;
}

long long dc_result_number(const dc_result *result, size_t row, size_t column)
{
    const char *text = dc_result_text(result, row, column);
    return text == NULL ? 0 : strtoll(text, NULL, 10);
}

bool dc_result_equals(const dc_result *result, size_t row, size_t column, const char *text)
{
    const char *cell = dc_result_text(result, row, column);
    return cell != NULL && strcmp(cell, text) == 0;
}

void dc_result_free(dc_result *result)
{
    for (size_t i = 0; i < result->cell_count; i++) {
        free(result->cells[i].bytes);
    }
    free(result->cells);
    *result = (dc_result){0};
}

dc_status dc_db_run(dc_db *db, dc_sql *sql, dc_result *result)
{
    dc_result answer = {0};
    dc_status status = db->run(db, sql, &answer);
    dc_sql_free(sql);
    if (status != DC_OK || result == NULL) {
        dc_result_free(&answer);
    }
    if (result != NULL) {
        *result = answer;
    }
    return status;
}

static dc_status run_formatted(dc_db *db, dc_result *result, const char *const *values, const char *format,
                               va_list arguments) DC_PRINTF(4, 0);

static dc_status run_formatted(dc_db *db, dc_result *result, const char *const *values, const char *format,
                               va_list arguments)
{
    dc_sql sql = {0};
    add_formatted(&sql, format, arguments);
    for (; values != NULL && *values != NULL; values++) {
        dc_sql_bind(&sql, *values);
    }
    return dc_db_run(db, &sql, result);
}

dc_status dc_db_select(dc_db *db, dc_result *result, const char *const *values, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dc_status status = run_formatted(db, result, values, format, arguments);
    va_end(arguments);
    return status;
}

dc_status dc_db_execute(dc_db *db, bool *found, const char *const *values, const char *format, ...)
{
    dc_result result;
    va_list arguments;
    va_start(arguments, format);
    dc_status status = run_formatted(db, &result, values, format, arguments);
    va_end(arguments);
    if (found != NULL) {
        *found = result.matched > 0 || result.cell_count > 0;
    }
    dc_result_free(&result);
    return status;
}
