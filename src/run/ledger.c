#include "src/run/ledger.h"

#include "src/os/os.h"
#include "src/run/job.h"

void dc_ledger_write(dc_ledger *ledger, const dc_scheduler *scheduler, const dc_lane *lane)
{
    size_t index = 0;
    while (scheduler->lanes[index] != lane) {
        index++;
    }
    ledger->work_is_left = true;
    if (index >= DC_LEDGER_JOBS) {
        return;
    }
    dc_ledger_entry *entry = &ledger->entries[index];
    /* A hook has one try in a run, however that ends. */
    bool done = !lane->plan.is_queue || dc_lane_is_over(scheduler, lane);
    entry->spent = done ? DC_FOREVER : DC_MAX(lane->spent, 1);
    entry->turn_since = lane->running > 0 && !done ? dc_monotonic() : 0;
    memcpy(entry->job, ((const dc_job *)lane->job)->id, DC_JOB_SIZE);
    ledger->count = DC_MAX(ledger->count, index + 1);
}

void dc_ledger_close(dc_ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++) {
        dc_ledger_entry *entry = &ledger->entries[i];
        entry->spent += entry->turn_since != 0 ? dc_monotonic() - entry->turn_since : 0;
        entry->turn_since = 0;
    }
}

dc_time dc_ledger_spent(const dc_ledger *ledger, const char *job)
{
    for (size_t i = 0; i < ledger->count; i++) {
        if (strncmp(ledger->entries[i].job, job, DC_JOB_SIZE) == 0) {
            return ledger->entries[i].spent;
        }
    }
    return 0;
}
