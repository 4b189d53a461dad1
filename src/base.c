#include "src/base.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_abort(void *block)
{
    if (block == NULL) {
        (void)fputs("drucron: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *dc_alloc(size_t count, size_t size)
{
    return or_abort(calloc(DC_MAX(count, 1), size));
}

void *dc_resize(void *block, size_t count, size_t size)
{
    return or_abort(count > SIZE_MAX / size ? NULL : realloc(block, DC_MAX(count, 1) * size));
}

char *dc_copy(const char *bytes, size_t size)
{
    char *copy = or_abort(malloc(size + 1));
    memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *dc_copy_text(const char *text)
{
    return text == NULL ? NULL : dc_copy(text, strlen(text));
}

void dc_replace_text(char **kept, const char *text)
{
    free(*kept);
    *kept = dc_copy_text(text);
}

char **dc_add_text(char **texts, const char *text)
{
    size_t count = 0;
    while (texts != NULL && texts[count] != NULL) {
        count++;
    }
    texts = dc_resize((void *)texts, count + 2, sizeof *texts);
    texts[count] = dc_copy_text(text);
    texts[count + 1] = NULL;
    return texts;
}

void dc_free_texts(char **texts)
{
    for (size_t i = 0; texts != NULL && texts[i] != NULL; i++) {
        free(texts[i]);
    }
    free((void *)texts);
}

/* The length of the well-formed UTF-8 sequence at text, or 0. */
static size_t sequence_length(const unsigned char *text)
{
    unsigned char lead = text[0];
    if (lead < 0x80) {
        return 1;
    }
    if (lead < 0xC2 || lead > 0xF4) {
        return 0;
    }
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    bool overlong = (lead == 0xE0 && text[1] < 0xA0) || (lead == 0xF0 && text[1] < 0x90);
    bool out_of_range = (lead == 0xED && text[1] > 0x9F) || (lead == 0xF4 && text[1] > 0x8F);
    return overlong || out_of_range ? 0 : length;
}

void dc_format(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(buffer, size, format, arguments);
    va_end(arguments);

    for (unsigned char *at = (unsigned char *)buffer; *at != '\0';) {
        size_t length = sequence_length(at);
        if (length == 0) {
            *at = '?';
        }
        at += DC_MAX(length, 1);
    }
}

bool dc_is_ascii(const char *text)
{
    while (*text != '\0' && (unsigned char)*text < 0x80) {
        text++;
    }
    return *text == '\0';
}
