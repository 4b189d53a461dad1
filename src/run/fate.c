#include "src/run/fate.h"

/* The items with a record that a probe passes over in search of an untried one. */
#define PROBE_REACH 100

static bool has_failed(const dc_item *item)
{
    return item->record != DC_RECORD_NONE && item->record != DC_RECORD_DELAYED;
}

/* The mark of an item that must not run in this turn, or 0. */
static long long reason_to_pass_over(dc_drain *drain, const dc_item *item)
{
    if (item->record == DC_RECORD_SUSPECT && drain->orders.kind != DC_TURN_TRIAL) {
        return DC_MARK_SUSPECT;
    }
    bool seeks_untried = dc_drain_is_probe(drain) && !drain->loop.probe_may_retry;
    if (item->record == DC_RECORD_FAILING && seeks_untried) {
        drain->loop.probe_may_retry =
            dc_id_map_count_value(&drain->marks.of_item, DC_MARK_NOT_NOW) >= PROBE_REACH;
        return DC_MARK_NOT_NOW;
    }
    return item->record == DC_RECORD_RESTING ? DC_MARK_NOT_NOW : 0;
}

bool dc_fate_withhold(dc_drain *drain, dc_item *item)
{
    long long mark = reason_to_pass_over(drain, item);
    if (mark != 0) {
        dc_id_map_set(&drain->marks.of_item, item->id, mark);
        item->fate = DC_FATE_PASS_OVER;
    } else if (item->record == DC_RECORD_ASIDE && drain->hand.source != drain->native) {
        /* A native item that was set aside is claimable only because someone released it on purpose. */
        item->fate = DC_FATE_SET_ASIDE;
    }
    return item->fate != DC_FATE_PENDING;
}

bool dc_fate_reconsider(dc_drain *drain)
{
    dc_id_map *marks = &drain->marks.of_item;
    long long behind = dc_id_map_count_value(marks, DC_MARK_BEHIND);
    bool probe_found_none = dc_drain_is_probe(drain) && !drain->loop.probe_may_retry &&
                            dc_id_map_count_value(marks, DC_MARK_NOT_NOW) > 0;
    bool rotation_goes_on = dc_id_map_count_value(marks, DC_MARK_HAD_TURN) > 0;
    dc_id_map_erase_value(marks, DC_MARK_HAD_TURN);
    dc_id_map_erase_value(marks, DC_MARK_BEHIND);
    drain->marks.head_start = 0;
    drain->result.counts.passed_over -= behind;
    if (probe_found_none) {
        drain->loop.probe_may_retry = true;
        dc_id_map_erase_value(marks, DC_MARK_NOT_NOW);
    }
    return behind > 0 || probe_found_none || rotation_goes_on;
}

static dc_status blame(dc_drain *drain, dc_item *item, const dc_verdict *verdict)
{
    dc_record record = {0};
    dc_status status = drain->env->blame(drain->context, item, verdict, &record);
    dc_turn_result *result = &drain->result;
    if (dc_verdict_may_be_innocent(verdict->kind) && (record.conflicts > 0 || status != DC_OK)) {
        result->counts.requeued++;
        item->record = record.state;
        /* One that loses its connection again may be the cause, and so is tried no faster than in core. */
        item->fate =
            verdict->kind == DC_VERDICT_EXCUSED && record.conflicts > 1 ? DC_FATE_KEEP : DC_FATE_RELEASE;
        return status;
    }
    result->counts.failed++;
    /* Items that have failed before may just be bad ones. */
    result->streak += (verdict->kind == DC_VERDICT_FAILURE || dc_verdict_may_be_innocent(verdict->kind)) &&
                      !has_failed(item);
    if (status == DC_OK && record.state == DC_RECORD_ASIDE) {
        result->counts.set_aside++;
        item->fate = DC_FATE_SET_ASIDE;
    } else if (verdict->kind == DC_VERDICT_DEATH) {
        item->fate = DC_FATE_RELEASE;
    } else {
        item->delay = record.wait;
        item->fate = item->delay > 0 ? DC_FATE_DELAY : DC_FATE_KEEP;
    }
    return status;
}

dc_status dc_fate_decide(dc_drain *drain, dc_item *item, dc_verdict *verdict)
{
    dc_turn_result *result = &drain->result;
    switch (verdict->kind) {
    case DC_VERDICT_SUCCESS:
        result->counts.succeeded++;
        result->streak = 0;
        dc_marks_forget(&drain->marks, item->id);
        item->fate = DC_FATE_DONE;
        return DC_OK;
    case DC_VERDICT_REQUEUE:
        result->counts.requeued++;
        item->fate = dc_marks_requeue(&drain->marks, item->id, verdict->took, verdict->wrote,
                                      drain->settings->requeue_tries)
                         ? DC_FATE_PASS_OVER
                         : DC_FATE_RELEASE;
        result->counts.passed_over += item->fate == DC_FATE_PASS_OVER;
        break;
    case DC_VERDICT_DELAY:
        result->counts.delayed++;
        item->fate = DC_FATE_DELAY;
        item->delay = verdict->delay / DC_SECOND;
        item->asked_for_delay = true;
        break;
    case DC_VERDICT_SUSPEND:
        result->stop = DC_STOP_SUSPENDED;
        result->delay = verdict->delay;
        item->fate = DC_FATE_RELEASE;
        break;
    case DC_VERDICT_ABANDONED:
        item->fate = DC_FATE_RELEASE;
        return DC_ENDING;
    case DC_VERDICT_DEATH:
        result->stop = DC_STOP_DIED;
        (void)blame(drain, item, verdict);
        return DC_ENDING;
    case DC_VERDICT_FAILURE:
    case DC_VERDICT_CONFLICT:
    case DC_VERDICT_EXCUSED:
    case DC_VERDICT_PERMANENT:
    case DC_VERDICT_UNREADABLE:
        return blame(drain, item, verdict);
    }
    /* A suspect that came back at all is cleared, and so is an item that someone took back in. */
    if (item->record == DC_RECORD_SUSPECT || item->record == DC_RECORD_ASIDE) {
        item->record = DC_RECORD_NONE;
        return drain->env->forgive(drain->context, &(const char *){item->key}, 1);
    }
    return DC_OK;
}

dc_status dc_fate_record(dc_drain *drain, const dc_batch *batch)
{
    const char *finished[DC_BATCH_MAX];
    const dc_item *delayed[DC_BATCH_MAX];
    size_t finished_count = 0;
    size_t delayed_count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        dc_item *item = &batch->items[i];
        if (item->asked_for_delay) {
            item->asked_for_delay = false;
            delayed[delayed_count++] = item;
        } else if (item->record != DC_RECORD_NONE && item->fate == DC_FATE_DONE) {
            item->record = DC_RECORD_NONE;
            finished[finished_count++] = item->key;
        }
    }
    dc_status status =
        finished_count > 0 ? drain->env->forgive(drain->context, finished, finished_count) : DC_OK;
    return status == DC_OK && delayed_count > 0
               ? drain->env->count_delays(drain->context, delayed, delayed_count)
               : status;
}
