/* A thread that does one thing again and again, until it is stopped. */
#ifndef DRUCRON_TICKER_H
#define DRUCRON_TICKER_H

#include "src/base.h"

typedef struct dc_ticker dc_ticker;

typedef struct {
    dc_time first_pause;
    dc_time (*tick)(void *context); /* returns the pause before the next */
    void (*end)(void *context);     /* on the thread, last of all; may be NULL */
    void *context;
} dc_ticker_setup;

/* NULL when no thread can be started. */
dc_ticker *dc_ticker_start(dc_ticker_setup setup);
/* Waits for a tick that is under way. Takes NULL too. */
void dc_ticker_stop(dc_ticker *ticker);

#endif
