#include "src/process/visits.h"

#include <stdlib.h>

#define LOOK_INTERVAL (100 * DC_MS)

static void start(const dc_visits *self, dc_child *child, dc_task task)
{
    dc_sheet *sheet = child->sheet;
    sheet->task = task;
    sheet->end_by = dc_monotonic() + self->patience;
    sheet->memory_limit = self->supervisor->memory_limit;
    dc_pool_start(self->supervisor->pool, child);
}

static bool has_room(dc_supervisor *supervisor)
{
    const dc_pool *pool = supervisor->pool;
    bool all_are_slow = true;
    for (size_t i = 0; i < pool->count; i++) {
        all_are_slow &= dc_monotonic() - pool->children[i]->born_at > DC_SITE_PATIENCE;
    }
    long long workers = dc_supervisor_workers(supervisor);
    return (long long)pool->count < (all_are_slow ? dc_supervisor_most_sites(supervisor) : workers);
}

static void take_over(const dc_visits *self, dc_child *child)
{
    dc_sheet *sheet = child->sheet;
    dc_ledger_close(&sheet->ledger);
    (void)dc_sheet_set_text(sheet, child->orders, child->orders_size);
    sheet->answered = false;
    sheet->left_at = 0;
    sheet->progress = (dc_turn_progress){0};
    child->overdue = false;
    start(self, child, DC_TASK_TAKE_OVER);
}

static void follow(dc_visits *self, dc_child *child, bool stops)
{
    dc_pool *pool = self->supervisor->pool;
    dc_sheet *sheet = child->sheet;
    sheet->dismissed = stops;
    if (!child->ended) {
        child->overdue |= dc_deadline_has_passed(&child->deadline, sheet, self->supervisor->session.db);
        if (child->overdue || dc_stop_signalled_twice()) {
            dc_pool_kill(child);
        }
        return;
    }
    char how[DC_ERROR_SIZE];
    dc_pool_describe_end(child, how, sizeof how);
    self->ended(self, child->number, sheet, how);
    if (sheet->task == DC_TASK_FIRST && sheet->ledger.work_is_left && !stops) {
        take_over(self, child);
    } else {
        free(child->orders);
        dc_pool_remove(pool, child);
    }
}

dc_status dc_visits_make(dc_visits *self)
{
    dc_supervisor *supervisor = self->supervisor;
    dc_pool *pool = supervisor->pool;
    volatile int stopping = 0;
    dc_signals_catch(&stopping, DC_SECOND_SIGNAL_COUNTS);
    bool has_more = true;
    for (long long number = 0; has_more || pool->count > 0;) {
        bool stops = dc_stop_signalled() || supervisor->session.host->ending;
        has_more &= !stops && pool->error[0] == '\0';
        if (has_more && has_room(supervisor)) {
            dc_child *child = dc_pool_add(pool);
            has_more = child != NULL && self->next(self, child->sheet);
            if (has_more) {
                child->number = number++;
                child->orders_size = child->sheet->text_size;
                child->orders = dc_copy(child->sheet->text, child->orders_size);
                start(self, child, DC_TASK_FIRST);
            } else if (child != NULL) {
                dc_pool_remove(pool, child);
            }
            continue;
        }
        dc_pool_listen(pool, pool->count > 0 ? LOOK_INTERVAL : 0);
        for (size_t i = pool->count; i-- > 0;) {
            follow(self, pool->children[i], stops);
        }
    }
    dc_status status = pool->error[0] != '\0' ? DC_BACKEND_ERROR
                       : dc_stop_signalled()  ? DC_INTERRUPTED
                                              : DC_OK;
    dc_format(supervisor->error, sizeof supervisor->error, "No job process could be started. %s",
              pool->error);
    dc_signals_restore();
    return status;
}
