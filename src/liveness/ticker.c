#include "src/liveness/ticker.h"

#include "src/os/os.h"

#include <stdlib.h>

struct dc_ticker {
    dc_ticker_setup setup;
    dc_thread *thread;
    dc_monitor *monitor; /* guards quit */
    bool quit;
};

/* Returns false when it is time to quit. */
static bool rest(dc_ticker *ticker, dc_time span)
{
    dc_monitor_lock(ticker->monitor);
    if (!ticker->quit) {
        dc_monitor_wait(ticker->monitor, span);
    }
    bool quit = ticker->quit;
    dc_monitor_unlock(ticker->monitor);
    return !quit;
}

static void run(void *argument)
{
    dc_ticker *ticker = argument;
    const dc_ticker_setup *setup = &ticker->setup;
    for (dc_time pause = setup->first_pause; rest(ticker, pause);) {
        pause = setup->tick(setup->context);
    }
    if (setup->end != NULL) {
        setup->end(setup->context);
    }
}

dc_ticker *dc_ticker_start(dc_ticker_setup setup)
{
    dc_ticker *ticker = dc_alloc(1, sizeof *ticker);
    *ticker = (dc_ticker){.setup = setup, .monitor = dc_monitor_new()};
    ticker->thread = dc_thread_start(run, ticker);
    if (ticker->thread == NULL) {
        dc_monitor_free(ticker->monitor);
        free(ticker);
        return NULL;
    }
    return ticker;
}

void dc_ticker_stop(dc_ticker *ticker)
{
    if (ticker == NULL) {
        return;
    }
    dc_monitor_lock(ticker->monitor);
    ticker->quit = true;
    dc_monitor_notify(ticker->monitor);
    dc_monitor_unlock(ticker->monitor);
    dc_thread_join(ticker->thread);
    dc_monitor_free(ticker->monitor);
    free(ticker);
}
