#include "src/process/tally.h"

#define COUNT_INTERVAL (500 * DC_MS)
/* A count that takes longer is taken less often, to keep within this part of the time. */
#define COUNT_SHARE 20
/* The longest that one count may hold up the others. */
#define COUNT_LIMIT DC_SECOND
/* For how long a bad count is left out at first, and at most. */
#define FIRST_BAN (2 * DC_SECOND)
#define LONGEST_BAN (60 * DC_SECOND)
/* A count is allowed to be a guess, so its job has a turn this often anyway; and more often without one. */
#define COUNTED_INTERVAL (60 * DC_SECOND)
#define UNCOUNTED_INTERVAL (5 * DC_SECOND)

/* An entry's id says whether its count is wanted. Its value is one of these, or the count plus COUNTED. */
enum { FAILED = -1, NOT_YET, COUNTED };

bool dc_tally_follow(dc_scheduler *scheduler, dc_child *counter, dc_time now)
{
    bool has_given_up = counter->sheet->count_failed;
    dc_time since = counter->sheet->counting_since;
    bool stuck = since != 0 && (counter->ended || now - since > COUNT_LIMIT);
    for (size_t i = 0; i < scheduler->lane_count; i++) {
        dc_lane *lane = scheduler->lanes[i];
        dc_planned_job *job = lane->job;
        if (!job->job.is_queue || job->job.native || lane->plan.retired || job->index >= DC_SHEET_ENTRIES) {
            continue;
        }
        volatile struct dc_id_map_entry *entry = &counter->sheet->entries[job->index];
        long long value = stuck && counter->sheet->counting == job->index ? FAILED : entry->value;
        if (value == FAILED && now >= job->uncounted_until) {
            job->uncounted_until = now + DC_MIN(FIRST_BAN << DC_MIN(job->bad_counts, 10), LONGEST_BAN);
            job->bad_counts++;
        }
        job->bad_counts = value >= COUNTED ? 0 : job->bad_counts;
        entry->id = dc_lane_is_watched(lane) && now >= job->uncounted_until;
        if (!dc_lane_is_watched(lane)) {
            continue;
        }
        if (value >= COUNTED) {
            dc_lane_see(lane, value - COUNTED, 0, false, now);
        }
        dc_time interval = job->bad_counts > 0 ? UNCOUNTED_INTERVAL : COUNTED_INTERVAL;
        lane->sight.waiting +=
            lane->sight.waiting == 0 && (lane->given_at == 0 || now - lane->given_at > interval);
    }
    return !has_given_up && !stuck;
}

bool dc_tally_take(dc_sheet *sheet, dc_tally *tallies, size_t count, long long (*take)(void *handle))
{
    bool failed = false;
    for (dc_tally *tally = tallies; tally < tallies + count; tally++) {
        volatile struct dc_id_map_entry *entry = &sheet->entries[tally->index];
        dc_time started = dc_monotonic();
        if (entry->id == 0 || started < tally->due_at) {
            continue;
        }
        sheet->counting = tally->index;
        sheet->counting_since = started;
        long long items = take(tally->handle);
        sheet->counting_since = 0;
        entry->value = items < 0 ? FAILED : DC_MIN(items, DC_FOREVER) + COUNTED;
        failed |= items < 0;
        /* One slow count may be the machine's doing, or its first. */
        dc_time took = dc_monotonic() - started;
        tally->due_at = started + DC_MAX(COUNT_INTERVAL, COUNT_SHARE * DC_MIN(took, tally->took));
        tally->took = took;
    }
    sheet->count_failed = failed;
    return !failed;
}
