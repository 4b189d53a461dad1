/* What PHP's limits leave to this request. */
#include "src/php/php_run.h"

#ifndef PHP_WIN32
#include <sys/time.h>
#endif

/* PHP keeps max_execution_time in a timer of the system, and only that knows how much is left. */
static dc_time time_left(void)
{
    if (EG(timeout_seconds) <= 0) {
        return DC_FOREVER;
    }
    dc_time left = 0;
#if defined(ZEND_MAX_EXECUTION_TIMERS)
    struct itimerspec timer = {0};
    (void)timer_gettime(EG(max_execution_timer_timer), &timer);
    left = timer.it_value.tv_sec * DC_SECOND + timer.it_value.tv_nsec / 1000;
#elif !defined(PHP_WIN32)
    struct itimerval timer = {0};
    (void)getitimer(ITIMER_PROF, &timer);
    left = timer.it_value.tv_sec * DC_SECOND + timer.it_value.tv_usec;
#endif
    return left > 0 ? left : DC_FOREVER;
}

dc_resources dc_php_resources(dc_host *host)
{
    return (dc_resources){.memory = (long long)zend_memory_usage(true),
                          .peak_memory = (long long)zend_memory_peak_usage(false),
                          .memory_limit = DC_MAX(PG(memory_limit), 0),
                          .time_left = time_left()};
}
