--TEST--
As many processes work a queue as it allows, and each item goes to one
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
?>
--FILE--
<?php
use Drucron\StopReason;

require __DIR__ . '/include/setup.inc';

foreach (['READ COMMITTED', 'REPEATABLE READ'] as $level) {
    start_case($level);
    enqueue(['a', 'b', ...range(1, 1500)]);
    $queue = fn ($concurrency) => queue(['a' => fn () => pause('a'), 'b' => fn () => pause('b')], concurrency: $concurrency);
    $drain = fn () => runner(connect(initCommands: ["SET SESSION TRANSACTION ISOLATION LEVEL $level"]))->drain($queue(2));

    $first = new Child($drain);
    await_pause('a');
    has(runner()->drain($queue(1)), stopReason: StopReason::Locked, succeeded: 0);
    $second = new Child($drain);
    await_pause('b');
    has($drain(), stopReason: StopReason::Locked, succeeded: 0);

    proceed('a');
    proceed('b');
    // A consumer that knows nothing of drucron takes what it can meanwhile, and would die of a deadlock.
    sql("SET SESSION TRANSACTION ISOLATION LEVEL $level");
    while ($row = sql('SELECT item_id, data FROM queue WHERE expire = 0 ORDER BY created, item_id LIMIT 1')) {
        [[$id, $data]] = $row;
        if ((new PdoDatabase())->execute('UPDATE queue SET expire = ? WHERE item_id = ? AND expire = ?', [time() + 600, $id, 0])) {
            note(unserialize($data));
            sql('DELETE FROM queue WHERE item_id = ?', $id);
        }
    }
    same(['exit 0', 'exit 0'], [$first->wait(), $second->wait()]);
    has(runner()->drain($queue(1)), stopReason: StopReason::Drained);
    $numbers = array_slice(take_notes(), 2);
    sort($numbers);
    same(range(1, 1500), $numbers);
    nothing_is_locked();
}

// Those that lose a claim go on in stripes, which must leave no item out, whatever gaps the ids have.
start_case('a crowd');
enqueue(range(1, 3000));
sql('DELETE FROM queue WHERE item_id % 3 = 0');
$numbers = queued();
$crowd = array_map(fn () => new Child(fn () => runner()->drain(new Drucron\Queue('q', function ($number) {
    note($number);
    usleep(2000);
}, INF, concurrency: 12))), range(1, 12));
same(array_fill(0, 12, 'exit 0'), array_map(fn ($child) => $child->wait(), $crowd));
$ran = take_notes();
sort($ran);
same([$numbers, []], [$ran, queued()]);
nothing_is_locked();

echo "done\n";
?>
--EXPECT--
done
