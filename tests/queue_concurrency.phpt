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

echo "done\n";
?>
--EXPECT--
done
