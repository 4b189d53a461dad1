/* How a call to a hook or a worker ended. */
#ifndef DRUCRON_VERDICT_H
#define DRUCRON_VERDICT_H

#include "src/base.h"

typedef enum {
    DC_VERDICT_SUCCESS,
    DC_VERDICT_REQUEUE,
    DC_VERDICT_DELAY,
    DC_VERDICT_SUSPEND,
    DC_VERDICT_FAILURE,
    DC_VERDICT_CONFLICT,   /* a failure that another process has caused, such as a deadlock */
    DC_VERDICT_PERMANENT,  /* a failure that the worker knows to be final */
    DC_VERDICT_EXCUSED,    /* a failure whose cause the host has put right, such as a lost connection */
    DC_VERDICT_UNREADABLE, /* the payload does not unserialize */
    DC_VERDICT_DEATH,      /* it is ending the process */
    DC_VERDICT_ABANDONED,  /* it will never return, through no fault of its own */
} dc_verdict_kind;

/* Such a failure counts against an item only when there have been many. */
static inline bool dc_verdict_may_be_innocent(dc_verdict_kind kind)
{
    return kind == DC_VERDICT_CONFLICT || kind == DC_VERDICT_EXCUSED;
}

typedef struct {
    dc_verdict_kind kind;
    dc_time delay; /* negative for a suspension without one */
    dc_time took;
    bool wrote; /* of a requeue: the worker was seen to change something */
    char error[DC_ERROR_SIZE];
} dc_verdict;

#endif
