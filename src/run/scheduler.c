#include "src/run/policy.h"

#include <stdlib.h>
#include <string.h>

dc_lane *dc_scheduler_add(dc_scheduler *scheduler, void *job, dc_plan plan)
{
    dc_lane *lane = dc_alloc(1, sizeof *lane);
    *lane = (dc_lane){.job = job, .plan = plan, .trials.waiting = plan.trial_first};
    scheduler->lanes = dc_resize((void *)scheduler->lanes, scheduler->lane_count + 1, sizeof(dc_lane *));
    scheduler->lanes[scheduler->lane_count++] = lane;
    return lane;
}

void dc_scheduler_remove(dc_scheduler *scheduler, size_t index)
{
    dc_id_map_free(&scheduler->lanes[index]->marks);
    free(scheduler->lanes[index]);
    scheduler->lane_count--;
    memmove((void *)&scheduler->lanes[index], (void *)&scheduler->lanes[index + 1],
            (scheduler->lane_count - index) * sizeof(dc_lane *));
}

void dc_scheduler_free(dc_scheduler *scheduler)
{
    while (scheduler->lane_count > 0) {
        dc_scheduler_remove(scheduler, scheduler->lane_count - 1);
    }
    free((void *)scheduler->lanes);
    scheduler->lanes = NULL;
}

dc_step dc_scheduler_next(dc_scheduler *scheduler, dc_time now, long long room)
{
    dc_step step =
        scheduler->resident ? dc_resident_next(scheduler, now, room) : dc_one_run_next(scheduler, now, room);
    if (step.kind == DC_STEP_TURN) {
        dc_lane *lane = step.lane;
        lane->running++;
        lane->first_given_at = lane->first_given_at != 0 ? lane->first_given_at : now;
        lane->given_at = step.time = now;
        step.orders.continues = lane->started;
        step.orders.apart = lane->plan.apart;
        step.shares &= !lane->plan.apart;
        step.orders.slice = DC_MIN(step.orders.slice, scheduler->longest_slice);
    }
    return step;
}

void dc_scheduler_report(dc_scheduler *scheduler, const dc_step *turn, const dc_turn_result *result,
                         dc_time now)
{
    dc_lane *lane = turn->lane;
    lane->started |= result->started;
    lane->item_time = result->stop == DC_STOP_EMPTY ? 0 : lane->item_time;
    lane->succeeded += result->counts.succeeded;
    /* Turns that run side by side spend the same time. One that uses its process up costs all of its life. */
    bool used_up = result->stop == DC_STOP_DIED || result->stop == DC_STOP_EXHAUSTED;
    dc_time took = (used_up ? now - turn->time : result->took) / lane->running--;
    if (turn->orders.kind == DC_TURN_TRIAL) {
        bool died = result->stop == DC_STOP_DIED;
        lane->trials.spent += took;
        lane->trials.waiting = died                  ? lane->trials.waiting
                               : result->met_suspect ? lane->trials.waiting - 1
                                                     : 0;
    } else {
        lane->spent += took;
        bool new_suspect = result->stop == DC_STOP_DIED && result->in_item;
        lane->trials.waiting = new_suspect       ? lane->trials.waiting + 1
                               : result->started ? result->suspects
                                                 : lane->trials.waiting;
    }
    (scheduler->resident ? dc_resident_report : dc_one_run_report)(scheduler, turn, result, now);
}

void dc_lane_note_suspect(dc_lane *lane)
{
    lane->trials.waiting = DC_MAX(lane->trials.waiting, 1);
    /* After a trial that died, plain turns have theirs first. */
    if (lane->trials.setbacks == 0) {
        lane->trials.was_last = false;
        lane->trials.ready_at = 0;
    }
}

void dc_scheduler_take_back(const dc_step *turn)
{
    turn->lane->running--;
    turn->lane->sight.waiting++;
}

void dc_scheduler_hang(dc_scheduler *scheduler, const dc_step *turn, dc_time now)
{
    dc_turn_result result = {.stop = turn->lane->plan.is_queue ? DC_STOP_BUDGET : DC_STOP_ERROR,
                             .took = now - turn->time,
                             .started = true};
    turn->lane->hung++;
    dc_scheduler_report(scheduler, turn, &result, now);
}

void dc_scheduler_unhang(const dc_step *turn)
{
    turn->lane->hung--;
}
