--TEST--
A suspended queue is waited for to the fraction of a second, but not for ever
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('it counts visits in a span of time');
?>
--FILE--
<?php
use Drucron\{RunStatus, StopReason};

require __DIR__ . '/include/setup.inc';

enqueue([1], 'a');
enqueue([2], 'b');
$times = [];
$once = function () use (&$times) {
    $times[] = hrtime(true) / 1e9;
    if (count($times) <= 1) {
        throw new Suspend(0.9);
    }
};
$host = new TestHost(suspended: fn ($job) => note("$job suspended"));
runner(host: $host)->run([], [queue([1 => $once], 'a'), queue([], 'b')], finish(...));
same([1, 'queue:a suspended', 2, 1, 'finish'], take_notes());
between(0.9, INF, $times[1] - $times[0]);

$cases = [
    'no delay' => [null, [], 1, 1],
    'a delay over the longest wait' => [30, [], 1, 1],
    'no progress' => [0.2, ['suspendMaxWait' => 0.5], 1, 3],
    'an old run' => [0.2, ['suspendDeadline' => 0.5], 1, 3],
    'a delay of nothing' => [0, ['suspendMaxWait' => 0.9], 2, 6],
];
foreach ($cases as $name => [$delay, $settings, $least, $most]) {
    start_case($name);
    enqueue([1, 2]);
    $report = runner(...$settings)->run([], [queue([1 => fn () => throw new Suspend($delay)])]);
    has($report, status: RunStatus::Completed);
    has($report->queues['q'], stopReason: StopReason::Suspended, succeeded: 0, failed: 0);
    between($least, $most, count(take_notes()));
    same([1, 2], queued('expire = 0'));
}

start_case('revisits share the budget');
enqueue([1]);
runner()->run([], [queue([1 => function () {
    usleep(110_000);
    throw new Suspend(0.01);
}], budget: 0.2)]);
between(1, 2, count(take_notes()));

start_case('a delay holds for other runs, unless they ignore it');
enqueue([1, 2]);
runner()->run([], [queue([1 => fn () => throw new Suspend(120)])]);
has(runner()->run([], [queue()])->queues['q'], stopReason: StopReason::Suspended, succeeded: 0);
same([1], take_notes());
between(100_000, 120_000, value('SELECT suspended_until - UNIX_TIMESTAMP(NOW(3)) * 1000 FROM drucron_pace'));
has(runner(ignoreSuspensions: true)->run([], [queue()])->queues['q'], succeeded: 2);

start_case('a rate that is raised counts from the last start');
enqueue([1, 2, 3]);
has(runner()->drain(queue(budget: 5.0, interval: 3600.0)), succeeded: 1);
sql('UPDATE drucron_pace SET next_start = next_start - 2400e6');
has(runner()->drain(queue(budget: 5.0, interval: 3000.0)), succeeded: 0);
has(runner()->drain(queue(budget: 5.0, interval: 1800.0)), succeeded: 1);

echo "done\n";
?>
--EXPECT--
done
