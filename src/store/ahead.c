#include "src/store/ahead.h"

#include "src/db/mysql_db.h"

#include <stdlib.h>

static dc_status give_back(dc_ahead *ahead, dc_db *db)
{
    dc_id_map unwanted = {0};
    for (size_t i = 0; i < ahead->batch.count; i++) {
        dc_id_map_set(&unwanted, ahead->batch.items[i].id, 1);
    }
    dc_status status = dc_lease_give_up(db, ahead->lease.owner, &unwanted);
    dc_id_map_free(&unwanted);
    return status;
}

/* False if the time has passed first. */
static bool is_awaited_by(dc_ahead *ahead, dc_time time)
{
    dc_monitor_lock(ahead->monitor);
    while (!ahead->awaited && dc_monotonic() < time) {
        dc_monitor_wait(ahead->monitor, time - dc_monotonic());
    }
    bool awaited = ahead->awaited;
    dc_monitor_unlock(ahead->monitor);
    return awaited;
}

static void claim_and_keep(void *argument)
{
    dc_ahead *ahead = argument;
    (void)dc_pardon_grant(&ahead->pardon, ahead->db);
    /* Someone may have released the items in hand, which must not be claimed a second time. */
    dc_claim claim = {.limit = ahead->limit, .marks = &ahead->held, .terms.adds_to = &ahead->held};
    ahead->status = dc_scan_claim(&ahead->scan, ahead->db, &ahead->lease, &claim, &ahead->batch);

    for (bool holds = true; holds && !is_awaited_by(ahead, dc_monotonic() + DC_STALL);) {
        holds = ahead->batch.count > 0 && give_back(ahead, ahead->db) != DC_OK;
        /* A claim without an answer can still arrive, and a release without one may have. */
        ahead->status = holds ? DC_DB_ERROR : ahead->status;
        ahead->batch.count = ahead->status == DC_OK ? 0 : ahead->batch.count;
        if (ahead->hangs_up) {
            dc_mysql_hang_up(ahead->db);
        }
    }
    dc_mysql_thread_end();
}

void dc_ahead_start(dc_ahead *ahead, const dc_batch *in_hand)
{
    if (ahead->monitor == NULL) {
        ahead->monitor = dc_monitor_new();
        ahead->batch.items = dc_resize(NULL, DC_BATCH_MAX, sizeof(dc_item));
    }
    dc_id_map_free(&ahead->held);
    for (size_t i = 0; i < in_hand->count; i++) {
        dc_id_map_set(&ahead->held, in_hand->items[i].id, -1);
    }
    ahead->status = DC_OK;
    ahead->awaited = false;
    ahead->pid = dc_pid();
    ahead->thread = dc_thread_start(claim_and_keep, ahead);
}

bool dc_ahead_await(dc_ahead *ahead, dc_lease *lease)
{
    if (ahead->thread != NULL) {
        dc_monitor_lock(ahead->monitor);
        ahead->awaited = true;
        dc_monitor_notify(ahead->monitor);
        dc_monitor_unlock(ahead->monitor);
        dc_thread_join(ahead->thread);
        ahead->thread = NULL;
        lease->fence = ahead->lease.fence;
    }
    return ahead->status == DC_OK && ahead->batch.count > 0;
}

dc_status dc_ahead_drop(dc_ahead *ahead, dc_db *db, dc_lease *lease)
{
    bool is_certain = dc_ahead_await(ahead, lease);
    if (ahead->batch.count == 0) {
        return DC_OK;
    }
    dc_status status = is_certain ? DC_OK : dc_lease_shut_fence(db, lease);
    if (status == DC_OK) {
        status = give_back(ahead, db);
    }
    ahead->status = status;
    ahead->batch.count = status == DC_OK ? 0 : ahead->batch.count;
    return status;
}

void dc_ahead_free(dc_ahead *ahead)
{
    /* A forked child has no thread to wait for, and may have caught its data half written. */
    if (ahead->monitor != NULL && ahead->pid == dc_pid()) {
        (void)dc_ahead_await(ahead, &(dc_lease){0});
        dc_monitor_free(ahead->monitor);
        dc_result_free(&ahead->scan.rows);
        dc_pardon_free(&ahead->pardon);
        dc_id_map_free(&ahead->held);
        free(ahead->batch.items);
    }
    *ahead = (dc_ahead){0};
}
