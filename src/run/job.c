#include "src/run/job.h"

dc_outcome dc_job_outcome(const dc_job *job)
{
    const dc_counts *counts = &job->counts;
    if (job->stop == DC_STOP_DIED) {
        return DC_OUTCOME_DIED;
    }
    if (job->stop == DC_STOP_ERROR || counts->failed > 0) {
        return DC_OUTCOME_FAILED;
    }
    if ((job->is_queue || job->started) &&
        (job->stop == DC_STOP_SUSPENDED || job->stop == DC_STOP_INTERRUPTED)) {
        return job->stop == DC_STOP_SUSPENDED ? DC_OUTCOME_SUSPENDED : DC_OUTCOME_INTERRUPTED;
    }
    if (counts->passed_over + counts->succeeded + counts->delayed + counts->requeued > 0) {
        return counts->passed_over > 0 ? DC_OUTCOME_UNFINISHED : DC_OUTCOME_SUCCEEDED;
    }
    switch (job->stop) {
    case DC_STOP_EMPTY:
        return job->is_queue ? DC_OUTCOME_EMPTY : DC_OUTCOME_SUCCEEDED;
    case DC_STOP_LOCKED:
        return DC_OUTCOME_LOCKED;
    case DC_STOP_NOT_DUE:
    case DC_STOP_THROTTLED:
        return DC_OUTCOME_NOT_DUE;
    case DC_STOP_PAUSED:
        return DC_OUTCOME_PAUSED;
    default:
        return DC_OUTCOME_NOT_REACHED;
    }
}

void dc_job_add_turn(dc_job *job, dc_turn_kind kind, const dc_turn_result *result)
{
    bool is_plain_end = result->stop == DC_STOP_EMPTY || result->stop == DC_STOP_BUDGET;
    bool tells_more =
        result->started ? kind != DC_TURN_TRIAL || !is_plain_end : result->stop != DC_STOP_LOCKED;
    /* A death is what an operator needs to know, whatever came after. */
    job->stop =
        job->stop == DC_STOP_NONE || (tells_more && job->stop != DC_STOP_DIED) ? result->stop : job->stop;
    dc_counts_add(&job->counts, &result->counts);
    job->streak = result->streak + (result->counts.succeeded > 0 ? 0 : job->streak);
    job->spent += result->took;
}

void dc_job_add_result(dc_job *job, dc_turn_kind kind, const dc_turn_result *result, bool portable,
                       const char *error)
{
    dc_job_add_turn(job, kind, result);
    job->started |= result->started;
    job->drain.used_portable |= portable;
    if (error[0] != '\0') {
        dc_replace_text(&job->error, error);
    }
}

void dc_describe_overrun(char error[DC_ERROR_SIZE], const char *job, dc_time limit, bool ended)
{
    /* Not as a float, which a locale can give a comma. */
    char seconds[32];
    dc_format(seconds, sizeof seconds, "%lld.%06lld", limit / DC_SECOND, limit % DC_SECOND);
    int length = (int)strlen(seconds);
    while (seconds[length - 1] == '0') {
        length--;
    }
    length -= seconds[length - 1] == '.';
    dc_format(error, DC_ERROR_SIZE, "%s ran for longer than its time limit of %.*s s%s", job, length, seconds,
              ended ? ", and its process was ended" : "");
}
