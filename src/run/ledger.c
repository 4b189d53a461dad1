#include "src/run/ledger.h"

#include "src/os/os.h"

#include <stddef.h>

void dc_ledger_write(dc_ledger *ledger, const dc_scheduler *scheduler, const dc_lane *lane)
{
    const dc_job *job = lane->job;
    dc_ledger_entry entry = {/* A hook has one try in a run, however that ends. */
                             .spent = !job->is_queue || dc_lane_is_over(scheduler, lane) ? DC_FOREVER
                                                                                         : lane->spent,
                             .result = {.stop = job->stop,
                                        .counts = job->counts,
                                        .took = job->spent,
                                        .suspects = lane->trials.waiting,
                                        .started = job->started},
                             .portable = job->drain.used_portable};
    memcpy(entry.job, job->id, DC_JOB_SIZE);
    dc_format(entry.error, sizeof entry.error, "%s", job->error != NULL ? job->error : "");
    size_t index = 0;
    while (scheduler->lanes[index] != lane) {
        index++;
    }
    if (index < DC_LEDGER_JOBS) {
        ledger->entries[index] = entry;
        ledger->count = DC_MAX(ledger->count, index + 1);
    }
    memcpy(ledger->last.job, job->id, DC_JOB_SIZE);
    ledger->turn_since = lane->running > 0 ? dc_monotonic() : 0;
    ledger->work_is_left = true;
}

void dc_ledger_close(dc_ledger *ledger, const dc_turn_result *result, const char *error)
{
    if (ledger->turn_since != 0) {
        ledger->last.spent = dc_monotonic() - ledger->turn_since;
        ledger->last.result = *result;
        dc_format(ledger->last.error, sizeof ledger->last.error, "%s", error);
    }
}

void dc_ledger_copy(dc_ledger *to, const dc_ledger *from)
{
    memcpy(to, from, offsetof(dc_ledger, entries) + from->count * sizeof *from->entries);
}

static const dc_ledger_entry *find(const dc_ledger *ledger, const char *job)
{
    for (size_t i = 0; i < ledger->count; i++) {
        if (strncmp(ledger->entries[i].job, job, DC_JOB_SIZE) == 0) {
            return &ledger->entries[i];
        }
    }
    return NULL;
}

bool dc_ledger_has(const dc_ledger *ledger, const char *job)
{
    return find(ledger, job) != NULL;
}

static void add(dc_lane *lane, const dc_ledger_entry *entry)
{
    dc_job *job = lane->job;
    lane->closed |= entry->spent == DC_FOREVER;
    lane->spent += lane->closed ? 0 : entry->spent;
    lane->trials.waiting += entry->result.suspects;
    dc_job_add_result(job, DC_TURN_PLAIN, &entry->result, entry->portable, entry->error);
}

void dc_ledger_restore(const dc_ledger *ledger, dc_lane *lane)
{
    const char *job = ((dc_job *)lane->job)->id;
    add(lane, find(ledger, job));
    if (ledger->turn_since != 0 && strncmp(ledger->last.job, job, DC_JOB_SIZE) == 0) {
        add(lane, &ledger->last);
    }
    lane->first_given_at = ledger->started_at;
    /* A queue that has started is no longer due, and still has items. */
    lane->started = true;
    /* With no budget left, it is here for its suspects. */
    lane->trials.waiting =
        DC_MAX(lane->trials.waiting, lane->plan.is_queue && lane->spent >= lane->plan.budget);
}
