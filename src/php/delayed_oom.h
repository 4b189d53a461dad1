/* PHP's patch releases from October 2026 hold an out-of-memory error back until the next opcode. One built
 * file must suit the releases on both sides, whichever headers it was built with, so this asks the running
 * PHP. */
#ifndef DRUCRON_DELAYED_OOM_H
#define DRUCRON_DELAYED_OOM_H

#include <php.h>

enum { DC_OOM_NONE, DC_OOM_PENDING };

#ifdef ZEND_HAS_OOM
_Static_assert(offsetof(zend_executor_globals, delayed_oom.state) ==
                       offsetof(zend_executor_globals, reserved) +
                           sizeof(void *[ZEND_MAX_RESERVED_RESOURCES]) &&
                   sizeof(zend_oom_state) == sizeof(int) && (int)ZEND_OOM_STATE_NONE == DC_OOM_NONE &&
                   (int)ZEND_OOM_STATE_PENDING == DC_OOM_PENDING,
               "The state of a delayed error is no longer where the first releases with it had it");
#endif

#ifdef __ELF__
ZEND_API void ZEND_FASTCALL zend_handle_delayed_oom(void) __attribute__((weak));
#define DC_HANDLE_DELAYED_OOM zend_handle_delayed_oom
#elif defined(ZEND_HAS_OOM)
#define DC_HANDLE_DELAYED_OOM zend_handle_delayed_oom
#else
#define DC_HANDLE_DELAYED_OOM NULL
#endif

/* The state, which was added after the last of the executor's globals. NULL in an earlier release. */
static inline int *dc_delayed_oom_state(void)
{
    void(ZEND_FASTCALL *volatile handle)(void) = DC_HANDLE_DELAYED_OOM;
    /* The compiler must not reason from the size that older headers give the globals. */
    char *volatile reserved = (char *)&EG(reserved);
    return handle != NULL ? (int *)(reserved + sizeof EG(reserved)) : NULL;
}

/* The next opcode may never come. */
static inline void dc_raise_delayed_oom(void)
{
    void(ZEND_FASTCALL * handle)(void) = DC_HANDLE_DELAYED_OOM;
    int *state = dc_delayed_oom_state();
    if (state != NULL && *state == DC_OOM_PENDING) {
        handle();
    }
}

/* Sets the state, and gives the one before. */
static inline int dc_exchange_delayed_oom(int next)
{
    int *state = dc_delayed_oom_state();
    int before = state != NULL ? *state : DC_OOM_NONE;
    if (state != NULL) {
        *state = next;
    }
    return before;
}

#endif
