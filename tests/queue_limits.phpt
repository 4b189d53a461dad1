--TEST--
A drain stops at its item limit, budget or suspension, and gives the rest back in order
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
use Drucron\{StopReason, Store};

require __DIR__ . '/include/setup.inc';

foreach (stores() as $store => $options) {
    start_case($store);
    enqueue(range(1, 200));
    has(runner()->drain(queue(...$options, budget: 0)), stopReason: StopReason::Budget, succeeded: 0);
    has(runner()->drain(queue(...$options, itemLimit: 37)), stopReason: StopReason::ItemLimit, succeeded: 37, store: Store::from($store));
    same(range(38, 200), queued('expire = 0'));

    $report = runner()->drain(queue([100 => fn () => throw new Suspend(0)], ...$options));
    has($report, stopReason: StopReason::Suspended, succeeded: 62, failed: 0);
    same(range(100, 200), queued('expire = 0'));

    $report = runner()->drain(queue([120 => fn () => usleep(300_000)], ...$options, budget: 0.3));
    has($report, stopReason: StopReason::Budget);
    between(0, 21, $report->succeeded);
    same(range(100 + $report->succeeded, 200), queued('expire = 0'));

    has(runner()->drain(queue(...$options)), stopReason: StopReason::Drained);
    same([...range(1, 100), ...range(100, 200)], take_notes());
    same([], queued());
    nothing_is_locked();
}

start_case('a queue of delayed items is not started for the sake of a busy one');
enqueue([1, 2]);
sql('UPDATE queue SET expire = ?', time() + 600);
enqueue(range(1, 300), 'busy');
$runner = runner(host: new TestHost(starting: fn (string $job) => note($job) ?? true));
$runner->drain(queue());
same([], take_notes());
sql("UPDATE queue SET expire = 1 WHERE name = 'q' AND data = ?", serialize(2));
$runner->drain(queue());
same(['queue:q', 2], take_notes());

echo "done\n";
?>
--EXPECT--
done
