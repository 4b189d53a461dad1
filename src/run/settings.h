/* The thresholds of a run. Drucron\Settings in the stub file explains each and has the defaults. */
#ifndef DRUCRON_SETTINGS_H
#define DRUCRON_SETTINGS_H

#include "src/base.h"

/* So many of a queue's items may hang before the queue waits for them. */
#define DC_MOST_HUNG 3

#define DC_MOST_WAITS 20

/* A queue's own waits after an item's first, second and later failures. The last is repeated. */
typedef struct {
    size_t count; /* 0 where the settings decide */
    long long seconds[DC_MOST_WAITS];
} dc_waits;

typedef struct {
    dc_time lock_timeout;
    dc_time dead_after;
    dc_time slow_after;
    dc_time grace;
    dc_time backoff_start;
    dc_time backoff_max;
    dc_time suspend_max_wait;
    dc_time suspend_deadline;
    long long max_deaths;
    long long prompt_attempts;
    long long requeue_tries;
    long long history_count;
    bool ignore_suspensions;
    char site[DC_KEY_SIZE];
} dc_settings;

/* How long a job's code may take outside its calls: to build its worker, to claim an item, or to exit. */
static inline dc_time dc_limit_outside_calls(const dc_settings *settings, dc_time time_limit)
{
    return time_limit > 0 ? time_limit : settings->lock_timeout;
}

#endif
