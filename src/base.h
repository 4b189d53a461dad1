/* What every part shares: status codes, time units, memory and bounded text. */
#ifndef DRUCRON_BASE_H
#define DRUCRON_BASE_H

#include <stdbool.h>
#include <stddef.h>

#if defined(__MINGW32__)
#define DC_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define DC_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define DC_PRINTF(text, first)
#endif

typedef enum {
    DC_OK,
    DC_DUPLICATE,     /* a unique key refused the write */
    DC_NOT_NULL,      /* so did a column that takes no NULL */
    DC_NO_TABLE,      /* the statement names a table that does not exist */
    DC_NO_INDEX,      /* or an index */
    DC_DB_ERROR,      /* any other database failure, after retries */
    DC_BACKEND_ERROR, /* a portable queue threw; the host has been told */
    DC_BUSY,          /* another process holds the lock */
    DC_LOST,          /* this process was taken for dead, or its lock was taken over */
    DC_INTERRUPTED,   /* a signal or the host asked for a stop */
    DC_TIME_UP,       /* the run reached its time limit */
    DC_EXHAUSTED,     /* this process has too little memory or time left for another item */
    DC_ENDING,        /* the host is going down: exit(), a fatal error or a callback that threw */
} dc_status;

static inline bool dc_is_database_error(dc_status status)
{
    return status == DC_DB_ERROR || status == DC_NO_TABLE || status == DC_NO_INDEX ||
           status == DC_DUPLICATE || status == DC_NOT_NULL;
}

/* Microseconds, as a span or as a reading of a clock. */
typedef long long dc_time;

#define DC_MS 1000LL
#define DC_SECOND 1000000LL
/* Far enough to mean "no limit", near enough that adding a clock reading cannot overflow. */
#define DC_FOREVER (1LL << 60)

/* Sizes include the terminator. */
#define DC_ID_SIZE 21
#define DC_OWNER_SIZE (DC_ID_SIZE + 8)
#define DC_KEY_SIZE 65
#define DC_JOB_SIZE 301
#define DC_ERROR_SIZE 1024
#define DC_STACK_SIZE 8000

#define DC_MIN(a, b) ((a) < (b) ? (a) : (b))
#define DC_MAX(a, b) ((a) > (b) ? (a) : (b))

/* These abort when malloc fails: to every other process that is a kill, which loses nothing. */
void *dc_alloc(size_t count, size_t size);
void *dc_resize(void *block, size_t count, size_t size);
char *dc_copy(const char *bytes, size_t size);
/* NULL stays NULL. */
char *dc_copy_text(const char *text);
void dc_replace_text(char **kept, const char *text);

/* A copy of a list of texts that ends in NULL, with one more. texts, which is used up, may be NULL. */
char **dc_add_text(char **texts, const char *text);
void dc_free_texts(char **texts);

/* Formats into a fixed buffer. The result is valid UTF-8 even when it was cut or the input was
 * binary, because strict servers refuse anything else. */
void dc_format(char *buffer, size_t size, const char *format, ...) DC_PRINTF(3, 4);

bool dc_is_ascii(const char *text);

#endif
