--TEST--
Under a time limit queues take turns, and the run still ends with its last step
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
use Drucron\{Outcome, RunStatus, StopReason};

require __DIR__ . '/include/setup.inc';

foreach (['a', 'b'] as $name) {
    enqueue(array_fill(0, 500, $name), $name);
}
$slow = ['a' => fn () => usleep(10_000), 'b' => fn () => usleep(10_000)];
$report = runner()->run([], [queue($slow, 'a'), queue($slow, 'b')], finish(...), timeLimit: 2.0);
has($report, status: RunStatus::TimeLimit);
foreach ($report->queues as $name => $queue) {
    has($queue, stopReason: StopReason::Budget);
    between(1, 200, $queue->succeeded);
    same(500 - $queue->succeeded, count(queued("name = '$name' AND expire = 0")));
}
same(['finish'], array_slice(take_notes(), -1));
nothing_is_locked();

start_case('the hooks use it up');
$report = runner()->run([hook('a', fn () => usleep(510_000)), hook('b')], [], finish(...), timeLimit: 0.5);
has($report, status: RunStatus::TimeLimit);
has($report->hooks['b'], outcome: Outcome::NotReached);
same(['a'], take_notes());

echo "done\n";
?>
--EXPECT--
done
