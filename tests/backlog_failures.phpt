--TEST--
A Backlog tells a bad item from an outage with few calls, and tries neither again before the next run
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
--FILE--
<?php
use Drucron\{Backlog, BatchResult, Outcome, QueueReport, StopReason};

require __DIR__ . '/include/setup.inc';

/** Items that go to a service in calls of some size. The service throws, or returns the errors of single items. */
final class Outbox
{
    public array $items;
    public array $calls = [];

    public function __construct(int $count, public Closure $service, private int $size = 50)
    {
        $this->items = array_map(fn ($number) => "i$number", range(1, $count));
    }

    public function run(...$options): QueueReport
    {
        $this->calls = [];
        // A failure just before a run may count as one of that run.
        sql('UPDATE drucron_failure SET failed = failed - 60000');
        $worker = function (int $limit, string $owner, Backlog $backlog) {
            $ids = $backlog->take(array_slice($this->items, 0, $this->size + count($backlog->waiting())), $this->size);
            $errors = $ids ? ($this->service)($this->calls[] = $ids) ?? [] : [];
            array_map($backlog->fail(...), array_keys($errors), $errors);
            $done = array_diff($ids, array_keys($errors));
            $this->items = array_values(array_diff($this->items, $done));
            return new BatchResult(count($done), left: count($this->items));
        };
        $backlog = new Backlog('b', $worker, ...$options + ['failuresBeforeRest' => 2, 'pace' => 100]);
        return runner()->run([], [$backlog])->queues['backlog:b'];
    }
}

function refusing(string ...$bad): Closure
{
    return fn (array $ids) => array_intersect($ids, $bad) ? throw new Exception('refused') : null;
}

function records(): array
{
    return array_column(sql("SELECT item, CONCAT(state, ' ', attempts) FROM drucron_failure WHERE item > '' ORDER BY item"), 1, 0);
}

/** In whole paces of 100 s. */
function wait_of(string $item): int
{
    return (int) round((value('SELECT due FROM drucron_failure WHERE item = ?', $item) - time()) / 100);
}

foreach ([[2, 1], [2, 2], [3, 2], [120, 1], [120, 25], [120, 49], [120, 50], [120, 51], [120, 120]] as [$count, $bad]) {
    start_case("item $bad of $count is bad");
    $outbox = new Outbox($count, refusing("i$bad"));
    has($outbox->run(), stopReason: StopReason::Drained, succeeded: $count - 1, failed: 1, passedOver: 0);
    between(2, 15, count($outbox->calls));
    same(1, count(array_keys($outbox->calls, ["i$bad"])));
    same(["i$bad" => 'failing 1'], records());
    same('Exception: refused', value('SELECT error FROM drucron_failure'));
}

start_case('each run tries a bad item once, and its waits grow beside successes');
$outbox = new Outbox(1, refusing('i1'));
foreach ([0, 0, 0] as $wait) {
    $outbox->run();
    same([[['i1']], $wait], [$outbox->calls, wait_of('i1')]);
}
$outbox->items[] = 'good';
$outbox->run();
$outbox->run();
same([[['i1']], 15], [$outbox->calls, wait_of('i1')]);
has($outbox->run(), outcome: Outcome::Empty);
same([], $outbox->calls);
sql('UPDATE drucron_failure SET due = 1');
$outbox->service = refusing();
has($outbox->run(), succeeded: 1);
same([], records());

start_case('several bad items');
$outbox = new Outbox(120, refusing('i1', 'i2', 'i30', 'i77'));
has($outbox->run(), succeeded: 116, failed: 4);
$outbox = new Outbox(50, fn (array $ids) => array_fill_keys(array_intersect($ids, ['i5', 'i6']), 'too long'));
start_case('a service that names the bad items');
has($outbox->run(), succeeded: 48, failed: 2, error: 'too long');
same([1, ['i5' => 'failing 1', 'i6' => 'failing 1']], [count($outbox->calls), records()]);

start_case('an outage');
$outbox = new Outbox(120, fn () => throw new Exception('down'));
has($outbox->run(), outcome: Outcome::Failed, stopReason: StopReason::Suspended);
same([50, 1, 1], array_map(count(...), $outbox->calls));
foreach ([1, 2, 3] as $run) {
    $outbox->run();
    same([1], array_map(count(...), $outbox->calls));
}
$outbox->service = refusing();
has($outbox->run(), succeeded: 120, failed: 0);
same([], records());

start_case('a quota that runs out within a call');
$outbox = new Outbox(50, fn (array $ids) => array_fill_keys(array_diff($ids, ['i1', 'i2', 'i3']), 'quota'));
has($outbox->run(), stopReason: StopReason::Suspended, succeeded: 3);
same([50, 1, 1], array_map(count(...), $outbox->calls));

start_case('items that go one by one');
$outbox = new Outbox(30, fn () => throw new Exception('down'), 1);
has($outbox->run(failuresBeforeRest: 10), stopReason: StopReason::Suspended, failed: 10);
has($outbox->run(failuresBeforeRest: 0), stopReason: StopReason::Drained, failed: 30);

start_case('backoff and maxAttempts');
$outbox = new Outbox(1, refusing('i1'));
foreach ([['failing 1', 3], ['failing 2', 7], ['aside 3', 7]] as $expected) {
    sql('UPDATE drucron_failure SET due = 1');
    $outbox->run(backoff: [300, 700], maxAttempts: 3);
    same($expected, [records()['i1'], wait_of('i1')]);
}
sql('UPDATE drucron_failure SET due = 1');
has($outbox->run(), failed: 0);
$outbox = new Outbox(9, fn () => throw new Exception('down'));
$outbox->run(backoff: [300]);
between(290, 300, value('SELECT suspended_until / 1000 - UNIX_TIMESTAMP() - 1 FROM drucron_pace'));
has($outbox->run(), outcome: Outcome::Suspended, failed: 0);

start_case('an item that is not ready');
$outbox = new Outbox(3, fn (array $ids) => in_array('i2', $ids) ? ['i2' => null] : []);
has($outbox->run(), outcome: Outcome::Succeeded, succeeded: 2, failed: 0, delayed: 1);
has($outbox->run(), delayed: 1);
same([[['i2']], ['i2' => 'delayed 0']], [$outbox->calls, records()]);

foreach (['kill_self', fn () => exit(3)] as $number => $death) {
    start_case("a deadly item, way $number");
    sql('CREATE TABLE IF NOT EXISTS sent (id VARCHAR(9) PRIMARY KEY)');
    sql('DELETE FROM sent');
    $send = fn (array $ids) => in_array('i3', $ids) ? $death() : !array_map(fn ($id) => sql('INSERT INTO sent VALUES (?)', $id), $ids);
    for ($runs = 0; $runs < 8 && value('SELECT COUNT(*) FROM sent') < 7; $runs++) {
        in_child(function () use ($send) {
            $outbox = new Outbox(8, fn (array $ids) => $send($ids) ?: null);
            $outbox->items = array_values(array_diff($outbox->items, column('SELECT id FROM sent')));
            $outbox->run();
        });
    }
    same(['i1', 'i2', 'i4', 'i5', 'i6', 'i7', 'i8'], column('SELECT id FROM sent ORDER BY id'));
    same(['i3'], array_keys(records()));
}

start_case('rates');
$outbox = new Outbox(120, refusing());
has($outbox->run(interval: 60, burst: 20), stopReason: StopReason::Throttled, succeeded: 20);
same(1, count($outbox->calls));
has($outbox->run(interval: 60, burst: 20), succeeded: 0);
sql('UPDATE drucron_pace SET next_start = next_start - 7 * 60e6');
$outbox->service = fn () => throw new Exception('down');
$outbox->run(interval: 60, burst: 20);
same([7], array_map(count(...), $outbox->calls));
sql('DELETE FROM drucron_pace');
$outbox = new Outbox(3, refusing());
$outbox->run(interval: 60, burst: 20);
$outbox = new Outbox(120, refusing());
has($outbox->run(interval: 60, burst: 20), succeeded: 17);
sql('DELETE FROM drucron_pace');
has($outbox->run(interval: 60, burst: 0), stopReason: StopReason::Throttled, succeeded: 50);

start_case('misuse');
$run = fn (Closure $worker) => runner()->run([], [new Backlog('b', $worker)])->queues['backlog:b']->error;
contains('1 to 64 bytes', $run(fn ($limit, $owner, $backlog) => $backlog->take([''])));
contains('taken last', $run(fn ($limit, $owner, $backlog) => $backlog->fail('other', 'error')));
throws(Error::class, 'own worker', fn () => (new Backlog('b', fn () => null))->waiting());

echo "done\n";
?>
--EXPECT--
done
