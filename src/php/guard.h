/* The one way in which PHP code is called, so that however it ends, the C gets to clean up first. */
#ifndef DRUCRON_PHP_GUARD_H
#define DRUCRON_PHP_GUARD_H

#include "src/php/classes.h"

typedef enum {
    DC_PHP_RETURNED,
    DC_PHP_THREW,
    DC_PHP_ENDED, /* exit(), a fatal error, or the destruction of the Fiber */
} dc_php_result;

typedef struct {
    long long pid;
    bool closed; /* too late in the request for PHP code */

    int depth;                  /* of the calls under way */
    _Atomic dc_time entered_at; /* the outermost of those; 0 for none. For any thread. */

    /* Of the call under way, once dc_php_interrupt() has been used on it. */
    zend_object *interruption;
    zend_object *interruption_error;

    /* The first ending, held back until dc_php_resume(). */
    bool ended;
    bool fatal;
    bool blameless;
    bool bailed_out;
    zend_object *exit;
    int out_of_memory_state;
    char cause[DC_ERROR_SIZE];

    zend_object *thrown; /* to throw from dc_php_resume() */
} dc_php_guard;

void dc_php_guard_init(dc_php_guard *guard);

/* On DC_PHP_THREW, *exception is the caller's to release. Never returns in a forked child. */
dc_php_result dc_php_guarded(dc_php_guard *guard, void (*body)(void *), void *argument,
                             zend_object **exception);
/* Releases the arguments. result, which may be NULL, is null unless the method returned. */
dc_php_result dc_php_call_method(dc_php_guard *guard, zend_object *object, const char *lowercase_name,
                                 zval *result, uint32_t count, zval *arguments, zend_object **exception);
/* From inside the outermost call: unwinds it through its finally blocks, and past every catch block. Unless
 * it ends the process, the call then counts as having thrown the error, which is taken over. */
void dc_php_interrupt(dc_php_guard *guard, zend_object *error);
/* Releasing can run destructors. */
void dc_php_release(dc_php_guard *guard, zend_object *object);
/* Takes over the exception, and keeps the first. */
void dc_php_throw_later(dc_php_guard *guard, zend_object *exception);
/* Moves an exception that we threw ourselves to the guard, if there is one. */
bool dc_php_hold_exception(dc_php_guard *guard);
/* "Class: message" */
void dc_php_describe(zend_object *exception, char *text, size_t size);

/* Lets a held-back ending or exception take its course; may not return. True if there was one. */
bool dc_php_resume(dc_php_guard *guard);

#endif
