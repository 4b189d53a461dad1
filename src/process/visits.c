#include "src/process/visits.h"

#include "src/process/split.h"

#include <stdlib.h>

#define LOOK_INTERVAL (100 * DC_MS)

static void start(dc_visits *self, dc_child *child, dc_task task)
{
    dc_supervisor *supervisor = self->supervisor;
    dc_sheet *sheet = child->sheet;
    sheet->task = task;
    sheet->end_by = dc_monotonic() + self->patience;
    sheet->memory_limit = supervisor->memory_limit;
    sheet->ledger.makes_way = true;
    long long pid = self->is_booted ? dc_split_off(self->relay) : -1;
    self->is_booted = false;
    if (pid == 0) {
        self->inherited = sheet;
    } else if (pid > 0) {
        sheet->pid = pid;
        child->is_own = true;
        child->born_at = dc_monotonic();
    } else {
        dc_pool_start(supervisor->pool, child);
    }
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

/* Has another process go on with the run of one that has ended, or hangs. */
static void take_over(dc_visits *self, const dc_child *first)
{
    const dc_sheet *sheet = first->sheet;
    const dc_settings settings = {.lock_timeout = sheet->ledger.lock_timeout};
    dc_turn_result result = sheet->progress.result;
    char error[DC_ERROR_SIZE];
    dc_supervisor_read_death(&settings, first, &result, error);
    if (first->hung) {
        result.stop = result.in_item ? DC_STOP_BUDGET : DC_STOP_ERROR;
        dc_format(error, sizeof error, "It hung in process %lld, and the run went on without it",
                  (long long)sheet->pid);
    }
    /* A start that succeeded would wipe out the refusal, which must be told at the end. */
    dc_pool *pool = self->supervisor->pool;
    dc_child *child = pool->error[0] == '\0' ? dc_pool_add(pool) : NULL;
    if (child != NULL) {
        child->number = first->number;
        (void)dc_sheet_set_text(child->sheet, first->orders, first->orders_size);
        dc_ledger_copy(&child->sheet->ledger, &sheet->ledger);
        dc_ledger_close(&child->sheet->ledger, &result, error);
        start(self, child, DC_TASK_TAKE_OVER);
    }
}

static void follow(dc_visits *self, dc_child *child, dc_time stopped_at)
{
    dc_time now = dc_monotonic();
    dc_sheet *sheet = child->sheet;
    sheet->dismissed = stopped_at != 0 || child->hung;
    bool has_work = sheet->task == DC_TASK_FIRST && sheet->ledger.work_is_left && !sheet->dismissed;
    memcpy(sheet->job, sheet->ledger.last.job, DC_JOB_SIZE - 1);
    dc_supervisor_keep_deadline(self->supervisor, child, now);
    if (dc_stop_signalled_twice() && stopped_at != 0 && now - stopped_at > DC_NOTICE_TIME) {
        dc_pool_kill(child);
    }
    if (child->ended && !child->hung) {
        char how[DC_ERROR_SIZE];
        dc_pool_describe_end(child, how, sizeof how);
        bool is_good = sheet->answered && child->ending.exit_status == 0 && child->ending.signal == 0;
        self->ended(self, child->number, sheet, is_good ? NULL : how);
    }
    if (has_work && (child->ended || dc_sheet_call_age(sheet, now) > sheet->ledger.lock_timeout)) {
        child->hung = !child->ended;
        take_over(self, child);
    }
    if (child->ended) {
        free(child->orders);
        dc_pool_remove(self->supervisor->pool, child);
    }
}

dc_status dc_visits_make(dc_visits *self)
{
    dc_supervisor *supervisor = self->supervisor;
    dc_pool *pool = supervisor->pool;
    volatile int stopping = 0;
    dc_signals_catch(&stopping, DC_SECOND_SIGNAL_COUNTS);
    bool has_more = true;
    dc_time stopped_at = 0;
    for (long long number = 0; self->inherited == NULL && (has_more || pool->count > 0);) {
        bool stops = dc_stop_signalled() || supervisor->session.host->ending;
        stopped_at = stops && stopped_at == 0 ? dc_monotonic() : stopped_at;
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
            follow(self, pool->children[i], stopped_at);
        }
    }
    if (self->inherited != NULL) {
        /* The sheet stays mapped. */
        free(pool->children[0]->orders);
        free(pool->children[--pool->count]);
    }
    dc_status status = pool->error[0] != '\0' ? DC_BACKEND_ERROR
                       : dc_stop_signalled()  ? DC_INTERRUPTED
                                              : DC_OK;
    dc_format(supervisor->error, sizeof supervisor->error, "No job process could be started. %s",
              pool->error);
    dc_signals_restore();
    return status;
}
