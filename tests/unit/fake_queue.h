/* A clock, two sources and a worker in memory, which check the claim loop's rules at every call. */
#ifndef DRUCRON_TESTS_FAKE_QUEUE_H
#define DRUCRON_TESTS_FAKE_QUEUE_H

#include "unit.h"

#include "src/run/failures.h"
#include "src/store/stores.h"

#ifndef MOST_ROWS
#define MOST_ROWS 4000
#endif

typedef enum { ROW_FREE, ROW_LEASED, ROW_LEFT_LEASED, ROW_DELAYED, ROW_ASIDE, ROW_DELETED } row_state;

typedef struct {
    row_state state;
    bool finished;
    bool in_transaction; /* its worker returned with one open */
    dc_time took;
    int deliveries;
    long long delay;
    dc_record record;
} fake_row;

typedef struct fake_queue fake_queue;

typedef struct {
    dc_source source;
    fake_queue *queue;
} fake_source;

struct fake_queue {
    dc_drain drain;
    dc_settings settings;
    fake_source native;
    fake_source portable;
    fake_row rows[MOST_ROWS];
    size_t row_count;
    dc_time clock;

    /* For the test to set. The worker gets a verdict of success after item_time. */
    void (*work)(fake_queue *queue, long long id, dc_verdict *verdict);
    dc_time item_time;
    dc_status stop_with;
    bool transaction_is_open;
    dc_status claim_status;
    unsigned fault_odds; /* one in so many writes fails; 0 for none */
    uint64_t seed;

    size_t limits[64]; /* of the first claims */
    size_t claims;
    size_t last_limit;
    size_t in_process; /* deliveries since the test last set it to 0 */
    size_t commits;
    size_t announcements;
    long long last_delivered;
};

static bool fails(fake_queue *queue)
{
    return queue->fault_odds > 0 && draw(&queue->seed, queue->fault_odds) == 0;
}

static void add_to_batch(fake_queue *queue, dc_batch *batch, size_t id)
{
    queue->rows[id].state = ROW_LEASED;
    batch->items[batch->count] = (dc_item){.id = (long long)id};
    dc_format(batch->items[batch->count++].key, DC_KEY_SIZE, "%zu", id);
}

static dc_status fake_claim(dc_source *source, dc_batch *batch, size_t limit, const dc_id_map *marks)
{
    fake_queue *queue = ((fake_source *)source)->queue;
    assert_int_equal(batch->count, 0);
    assert_in_range(limit, 1, DC_MIN(DC_MAX(2 * queue->last_limit, 1), DC_BATCH_MAX));
    queue->limits[DC_MIN(queue->claims, 63)] = queue->last_limit = limit;
    queue->claims++;

    limit = source == &queue->native.source ? limit : 1;
    for (size_t id = 0; id < queue->row_count && queue->claim_status == DC_OK; id++) {
        assert_int_not_equal(queue->rows[id].state, ROW_LEASED);
        if (batch->count < limit && queue->rows[id].state == ROW_FREE &&
            dc_id_map_get(marks, (long long)id) >= 0) {
            add_to_batch(queue, batch, id);
        }
    }
    return queue->claim_status;
}

static dc_status fake_load(dc_source *source, dc_item *item, bool *gone)
{
    *gone = ((fake_source *)source)->queue->rows[item->id].state == ROW_DELETED;
    return DC_OK;
}

static dc_status fake_settle(dc_source *source, dc_batch *batch)
{
    static const row_state states[] = {
        [DC_FATE_DONE] = ROW_DELETED,     [DC_FATE_RELEASE] = ROW_FREE,  [DC_FATE_PASS_OVER] = ROW_FREE,
        [DC_FATE_KEEP] = ROW_LEFT_LEASED, [DC_FATE_DELAY] = ROW_DELAYED, [DC_FATE_SET_ASIDE] = ROW_ASIDE,
    };
    fake_queue *queue = ((fake_source *)source)->queue;
    bool native = source == &queue->native.source;
    if (native && fails(queue)) {
        return DC_DB_ERROR;
    }
    bool wrote = false;
    for (size_t i = 0; i < batch->count; i++) {
        dc_item *item = &batch->items[i];
        fake_row *row = &queue->rows[item->id];
        if (!dc_item_is_due(item) || row->state == ROW_DELETED) {
            continue;
        }
        assert_true(item->fate != DC_FATE_DONE || (row->finished && !(native && row->in_transaction)));
        row->state = states[item->fate];
        row->delay = item->delay;
        item->settled = wrote = true;
    }
    queue->commits += wrote;
    return DC_OK;
}

static dc_status fake_reset(dc_source *source UNUSED)
{
    return DC_OK;
}

static dc_time fake_now(void *context)
{
    return ((fake_queue *)context)->clock;
}

static dc_status fake_proceed(void *context)
{
    return ((fake_queue *)context)->stop_with;
}

static bool fake_in_transaction(void *context)
{
    return ((fake_queue *)context)->transaction_is_open;
}

static dc_status fake_deliver(void *context, dc_item *item, bool announce, dc_verdict *verdict)
{
    fake_queue *queue = context;
    fake_row *row = &queue->rows[item->id];
    assert_int_equal(row->state, ROW_LEASED);
    assert_false(row->finished);
    assert_true(announce || row->record.state != DC_RECORD_SUSPECT);

    /* What a kill would now repeat. */
    dc_time at_risk = 0;
    for (size_t id = 0; id < queue->row_count; id++) {
        at_risk +=
            queue->rows[id].finished && queue->rows[id].state != ROW_DELETED ? queue->rows[id].took : 0;
    }
    assert_in_range(at_risk, 0, queue->drain.options.commit_each ? 0 : DC_MS - 1);

    row->deliveries++;
    queue->in_process++;
    queue->announcements += announce;
    queue->last_delivered = item->id;
    *verdict = (dc_verdict){.kind = DC_VERDICT_SUCCESS, .took = queue->item_time};
    if (queue->work != NULL) {
        queue->work(queue, item->id, verdict);
    }
    queue->clock += verdict->took;
    row->took = verdict->took;
    row->finished = verdict->kind == DC_VERDICT_SUCCESS;
    row->in_transaction = queue->transaction_is_open;
    return DC_OK;
}

static dc_status fake_recall(void *context, dc_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        batch->items[i].record = ((fake_queue *)context)->rows[batch->items[i].id].record.state;
    }
    return DC_OK;
}

static dc_status fake_blame(void *context, const dc_item *item, const dc_verdict *verdict, dc_record *record)
{
    fake_queue *queue = context;
    if (fails(queue)) {
        return DC_DB_ERROR;
    }
    dc_record *kept = &queue->rows[item->id].record;
    if (verdict->kind == DC_VERDICT_DEATH) {
        dc_failures_judge_death(&queue->settings, &(dc_charge){.fair = queue->in_process == 1}, kept);
    } else if (dc_verdict_may_be_innocent(verdict->kind)) {
        kept->conflicts++;
        kept->state = DC_RECORD_DELAYED;
    } else {
        kept->attempts++;
        kept->state = verdict->kind == DC_VERDICT_UNREADABLE ? DC_RECORD_ASIDE : DC_RECORD_FAILING;
        dc_charge charge = {.lease = queue->drain.options.lease, .backoff = &queue->drain.options.backoff};
        kept->wait = dc_failures_wait(&queue->settings, &charge, kept->attempts);
    }
    *record = *kept;
    return DC_OK;
}

static dc_status fake_forgive(void *context, const char *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ((fake_queue *)context)->rows[strtol(items[i], NULL, 10)].record = (dc_record){0};
    }
    return DC_OK;
}

static dc_status fake_count_delays(void *context, const dc_item *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ((fake_queue *)context)->rows[items[i]->id].record.delays++;
    }
    return DC_OK;
}

static void init_fake_queue(fake_queue *queue, size_t row_count, dc_time item_time)
{
    static const dc_drain_env env = {.now = fake_now,
                                     .proceed = fake_proceed,
                                     .in_transaction = fake_in_transaction,
                                     .deliver = fake_deliver,
                                     .recall = fake_recall,
                                     .blame = fake_blame,
                                     .forgive = fake_forgive,
                                     .count_delays = fake_count_delays};
    *queue = (fake_queue){
        .drain = {.env = &env,
                  .context = queue,
                  .settings = &queue->settings,
                  .native = &queue->native.source,
                  .portable = &queue->portable.source,
                  .options.lease = 15},
        .settings = {.backoff_start = 60 * DC_SECOND,
                     .backoff_max = 3600 * DC_SECOND,
                     .suspend_max_wait = 30 * DC_SECOND,
                     .suspend_deadline = 240 * DC_SECOND,
                     .max_deaths = 3,
                     .prompt_attempts = 3,
                     .requeue_tries = 5},
        .portable = {{.claim = fake_claim, .load = fake_load, .settle = fake_settle, .reset = fake_reset},
                     queue},
        .row_count = row_count,
        .item_time = item_time,
    };
    queue->native = queue->portable;
    queue->native.source.settle_soon = fake_settle;
}

/* Replaces the one before, since a failed assertion leaves no chance to free it. */
static inline fake_queue *new_fake_queue(size_t row_count, dc_time item_time)
{
    static fake_queue queue;
    dc_drain_free(&queue.drain);
    init_fake_queue(&queue, row_count, item_time);
    return &queue;
}

static inline dc_status turn(fake_queue *queue, dc_turn_kind kind, dc_time slice)
{
    return dc_drain_turn(&queue->drain, &(dc_turn_orders){.kind = kind, .slice = slice});
}

static inline void drain_all(fake_queue *queue)
{
    assert_int_equal(turn(queue, DC_TURN_PLAIN, DC_FOREVER), DC_OK);
    assert_int_equal(queue->drain.result.stop, DC_STOP_EMPTY);
}

static size_t count_rows(const fake_queue *queue, row_state state)
{
    size_t count = 0;
    for (size_t id = 0; id < queue->row_count; id++) {
        count += queue->rows[id].state == state;
    }
    return count;
}

#endif
