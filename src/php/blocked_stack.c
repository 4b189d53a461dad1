/* Reads the stack of a PHP that is blocked in a call, from the watchdog's thread.
 *
 * PHP may go on at any moment and free what is being read, so every read is a copy that can fail. */
#include "src/php/php_run.h"

#define MOST_FRAMES 40
#define NAME_SIZE 256

typedef struct {
    char function[2 * NAME_SIZE]; /* "" at the top level of a file */
    char place[NAME_SIZE + 16];   /* "" in an internal function */
    const zend_execute_data *caller;
} frame;

static void peek_string(const zend_string *string, char text[NAME_SIZE])
{
    size_t length = 0;
    bool readable = string != NULL && dc_peek(&length, &string->len, sizeof length);
    length = DC_MIN(length, NAME_SIZE - 1);
    text[readable && dc_peek(text, string->val, length) ? length : 0] = '\0';
}

static bool peek_frame(const zend_execute_data *address, frame *found)
{
    zend_execute_data data;
    zend_function function;
    *found = (frame){0};
    if (address == NULL || !dc_peek(&data, address, sizeof data)) {
        return false;
    }
    found->caller = data.prev_execute_data;
    if (data.func == NULL || !dc_peek(&function, data.func, sizeof function.common)) {
        return true;
    }
    char name[NAME_SIZE];
    char class[NAME_SIZE] = "";
    const zend_string *class_name = NULL;
    peek_string(function.common.function_name, name);
    if (function.common.scope != NULL &&
        dc_peek((void *)&class_name, (const void *)&function.common.scope->name, sizeof(void *))) {
        peek_string(class_name, class);
    }
    const char *joint = class[0] == '\0' ? "" : Z_TYPE(data.This) == IS_OBJECT ? "->" : "::";
    dc_format(found->function, sizeof found->function, "%s%s%s", class, joint, name);

    zend_op line;
    if (ZEND_USER_CODE(function.type) && dc_peek(&function, data.func, sizeof function.op_array) &&
        dc_peek(&line, data.opline, sizeof line)) {
        peek_string(function.op_array.filename, name);
        dc_format(found->place, sizeof found->place, "%s(%u)", name, (unsigned)line.lineno);
    }
    return true;
}

bool dc_php_peek_stack(dc_host *host, char stack[DC_STACK_SIZE])
{
    const zend_execute_data *address = NULL;
    frame inner;
    frame outer;
    stack[0] = '\0';
    if (!dc_peek((void *)&address, (const void *)((dc_php_run *)host)->current_frame, sizeof(void *)) ||
        !peek_frame(address, &inner)) {
        return false;
    }
    /* In the form of PHP's own traces: where it is, and then each function with the place of its call. */
    for (int depth = 0; depth < MOST_FRAMES && peek_frame(inner.caller, &outer); depth++, inner = outer) {
        if (depth == 0) {
            dc_format(stack, DC_STACK_SIZE, "%s\n", inner.place[0] != '\0' ? inner.place : outer.place);
        }
        size_t used = strlen(stack);
        dc_format(stack + used, DC_STACK_SIZE - used, "#%d %s: %s()\n", depth,
                  outer.place[0] != '\0' ? outer.place : "[internal function]", inner.function);
    }
    return stack[0] != '\0';
}
