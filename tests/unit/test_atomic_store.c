/* The atomic store around both others, with a transaction in memory that counts each item's writes. */
#include "fake_queue.h"

#define ROWS 100

static struct {
    dc_transaction transaction;
    dc_db workers;
    dc_db own;
    fake_queue *queue;
    bool is_open;
    fake_row before[ROWS]; /* for the portable store, whose claims roll back too */
    bool deleted[ROWS];
    int pending[ROWS];
    int written[ROWS];
    bool sees_witness;
    bool has_committed_witness;
    size_t commits;
    size_t failing_commit; /* counted from 1 */
    bool has_lost_lease;
    bool must_commit;
} site;

static dc_status run_statement(dc_db *db, const dc_sql *sql, dc_result *result)
{
    bool adds = strncmp(sql->text, "INSERT", 6) == 0;
    result->matched = db == &site.own ? site.has_committed_witness : site.sees_witness;
    if (strncmp(sql->text, "SELECT", 6) != 0) {
        site.sees_witness = adds;
        site.has_committed_witness &= site.is_open;
    }
    return DC_OK;
}

static dc_status begin(dc_transaction *transaction UNUSED)
{
    assert_false(site.is_open);
    memcpy(site.before, site.queue->rows, sizeof site.before);
    site.is_open = true;
    return DC_OK;
}

static bool is_open(dc_transaction *transaction UNUSED)
{
    return site.is_open;
}

static bool must_commit(dc_transaction *transaction UNUSED)
{
    return site.must_commit;
}

static dc_status prepare(dc_transaction *transaction UNUSED)
{
    return DC_OK;
}

static void keep_writes(void)
{
    for (size_t id = 0; id < ROWS; id++) {
        site.written[id] += site.pending[id];
        site.queue->rows[id].state = site.deleted[id] ? ROW_DELETED : site.queue->rows[id].state;
        site.pending[id] = site.deleted[id] = 0;
    }
    site.has_committed_witness = site.sees_witness;
    site.is_open = false;
}

static dc_status commit(dc_transaction *transaction UNUSED)
{
    if (++site.commits == site.failing_commit) {
        return DC_DB_ERROR;
    }
    keep_writes();
    return DC_OK;
}

static bool roll_back(dc_transaction *transaction UNUSED)
{
    for (size_t id = 0; id < ROWS && site.is_open; id++) {
        fake_row *row = &site.queue->rows[id];
        row->state = site.queue->drain.native == NULL ? site.before[id].state : row->state;
        row->finished &= site.pending[id] == 0;
        site.pending[id] = site.deleted[id] = 0;
    }
    site.sees_witness = site.has_committed_witness;
    site.is_open = false;
    return false;
}

static void ended(dc_transaction *transaction UNUSED, bool committed UNUSED, bool early UNUSED)
{
    assert_false(site.is_open || site.has_committed_witness);
}

static dc_status delete_within(dc_source *source UNUSED, dc_db *db UNUSED, const dc_batch *batch, bool *holds)
{
    for (size_t i = 0; i < batch->count; i++) {
        site.deleted[batch->items[i].id] |= dc_item_is_started(&batch->items[i]);
    }
    *holds = !site.has_lost_lease;
    site.has_lost_lease = false;
    return DC_OK;
}

static void (*trouble)(dc_verdict *verdict);

static void write_a_row(fake_queue *queue, long long id, dc_verdict *verdict)
{
    assert_true(site.is_open);
    site.pending[id]++;
    if (id == 40 && queue->rows[id].deliveries == 1 && trouble != NULL) {
        trouble(verdict);
    }
}

/* As dc_call_job() has it. */
static dc_status deliver(void *context, dc_item *item, bool announce, dc_verdict *verdict)
{
    dc_status status = fake_deliver(context, item, announce, verdict);
    site.queue->rows[item->id].finished &= site.pending[item->id] + site.written[item->id] > 0;
    if (verdict->kind != DC_VERDICT_SUCCESS) {
        dc_store_undo(site.queue->drain.store);
    }
    return status;
}

static fake_queue *new_atomic_queue(bool is_native, dc_time item_time, void (*at_item_40)(dc_verdict *))
{
    static dc_drain_env env;
    fake_queue *queue = new_fake_queue(ROWS, item_time);
    memset(&site, 0, sizeof site);
    site.queue = queue;
    site.workers.run = site.own.run = run_statement;
    site.transaction = (dc_transaction){.db = &site.workers,
                                        .begin = begin,
                                        .is_open = is_open,
                                        .must_commit = must_commit,
                                        .prepare = prepare,
                                        .commit = commit,
                                        .roll_back = roll_back,
                                        .ended = ended};
    trouble = at_item_40;
    env = *queue->drain.env;
    env.deliver = deliver;
    queue->drain.env = &env;
    queue->work = write_a_row;
    queue->native.source.delete_within = queue->portable.source.delete_within = delete_within;
    queue->portable.source.pin = fake_load;
    queue->drain.transaction = &site.transaction;
    queue->drain.run_db = &site.own;
    queue->drain.native = is_native ? queue->drain.native : NULL;
    return queue;
}

/* Each item is either deleted with one write, or there with none. Returns how many are there. */
static size_t drain_and_audit(fake_queue *queue)
{
    drain_all(queue);
    assert_false(site.is_open);
    for (size_t id = 0; id < ROWS; id++) {
        assert_int_equal(site.written[id], queue->rows[id].state == ROW_DELETED);
    }
    assert_int_equal(queue->drain.result.counts.succeeded, count_rows(queue, ROW_DELETED));
    return ROWS - count_rows(queue, ROW_DELETED);
}

#define ON_BOTH_STORES for (int is_native = 0; is_native < 2; is_native++)

TEST(transactions_double_and_last_no_longer_than_50_ms)
{
    ON_BOTH_STORES
    {
        assert_int_equal(drain_and_audit(new_atomic_queue(is_native, 1, NULL)), 0);
        assert_int_equal(site.commits, 7);
        assert_int_equal(drain_and_audit(new_atomic_queue(is_native, 30 * DC_MS, NULL)), 0);
        assert_int_equal(site.commits, ROWS);
    }
}

TEST(what_cannot_be_rolled_back_is_committed_at_once)
{
    fake_queue *queue = new_atomic_queue(true, 1, NULL);
    site.must_commit = true;
    assert_int_equal(drain_and_audit(queue), 0);
    assert_int_equal(site.commits, ROWS);
}

static void throw_an_error(dc_verdict *verdict)
{
    verdict->kind = DC_VERDICT_FAILURE;
}

TEST(a_failure_rolls_back_its_neighbours_which_come_again)
{
    ON_BOTH_STORES
    {
        fake_queue *queue = new_atomic_queue(is_native, 1, throw_an_error);
        assert_int_equal(drain_and_audit(queue), 1);
        assert_int_equal(queue->rows[40].record.attempts, 1);
        assert_int_equal(queue->rows[39].deliveries, 2);
        assert_int_equal(queue->rows[39].record.attempts, 0);
        assert_true(queue->drain.is_spoiled);
    }
}

TEST(a_commit_that_fails_is_no_fault_of_its_items)
{
    ON_BOTH_STORES
    {
        fake_queue *queue = new_atomic_queue(is_native, 1, NULL);
        site.failing_commit = 4;
        assert_int_equal(drain_and_audit(queue), 0);
        assert_int_equal(queue->drain.result.counts.failed, 0);
        assert_int_equal(queue->rows[7].deliveries, 2);
    }
}

static void commit_early(dc_verdict *verdict UNUSED)
{
    keep_writes();
}

static void roll_back_unasked(dc_verdict *verdict UNUSED)
{
    (void)roll_back(&site.transaction);
}

TEST(the_witness_tells_a_commit_of_the_worker_from_its_rollback)
{
    fake_queue *queue = new_atomic_queue(true, 1, commit_early);
    assert_int_equal(drain_and_audit(queue), 0);
    assert_int_equal(queue->rows[39].deliveries, 1);

    queue = new_atomic_queue(true, 1, roll_back_unasked);
    assert_int_equal(drain_and_audit(queue), 0);
    assert_int_equal(queue->rows[39].deliveries, 2);
}

static void lose_the_lease(dc_verdict *verdict UNUSED)
{
    site.has_lost_lease = true;
}

TEST(nothing_is_committed_for_items_that_are_no_longer_ours)
{
    fake_queue *queue = new_atomic_queue(true, 1, lose_the_lease);
    assert_int_equal(drain_and_audit(queue), 0);
    assert_int_equal(queue->rows[40].deliveries, 2);
    assert_int_equal(queue->drain.result.counts.failed, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transactions_double_and_last_no_longer_than_50_ms),
        cmocka_unit_test(what_cannot_be_rolled_back_is_committed_at_once),
        cmocka_unit_test(a_failure_rolls_back_its_neighbours_which_come_again),
        cmocka_unit_test(a_commit_that_fails_is_no_fault_of_its_items),
        cmocka_unit_test(the_witness_tells_a_commit_of_the_worker_from_its_rollback),
        cmocka_unit_test(nothing_is_committed_for_items_that_are_no_longer_ours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
