--TEST--
A run does hooks, queues and the last step in order, and reports on each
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
use Drucron\{LockMode, Outcome, Queue, Runner, RunStatus, StopReason, Store};

require __DIR__ . '/include/setup.inc';

enqueue([1, 2], 'a');
enqueue([3], 'b');
$host = new TestHost(
    starting: fn ($job) => $job !== 'later',
    finished: fn ($report) => note("$report->id finished"),
);
$report = runner(host: $host)->run(
    [hook('one', fn () => usleep(20_000)), hook('later'), hook('two', fn () => enqueue([4], 'b'))],
    function () {
        note('list');
        return [queue([], 'a'), queue([], 'empty'), queue([], 'b')];
    },
    function () {
        finish();
        same(['cron'], column('SELECT name FROM semaphore'));
    },
);
same(
    ['one', 'one finished', 'two', 'two finished', 'list', 1, 2, 'queue:a finished', 3, 4, 'queue:b finished', 'finish'],
    take_notes(),
);
has($report, status: RunStatus::Completed);
same(['one', 'later', 'two'], array_keys($report->hooks));
same(['a', 'empty', 'b'], array_keys($report->queues));
has($report->hooks['one'], id: 'one', outcome: Outcome::Succeeded, error: null, stack: null);
has($report->hooks['later'], outcome: Outcome::NotDue, seconds: 0.0);
between(0.02, $report->seconds, $report->hooks['one']->seconds);
has($report->queues['a'], id: 'queue:a', name: 'a', store: Store::Native, stopReason: StopReason::Drained, succeeded: 2, failed: 0);
has($report->queues['empty'], stopReason: StopReason::Drained, succeeded: 0);
same([], queued());
same([], failures());
nothing_is_locked();

start_case('a queue that is not due');
enqueue([1]);
has(runner(host: new TestHost(starting: fn () => false))->drain(queue()), stopReason: StopReason::NotDue);
same([1], queued('expire = 0'));

start_case('the defaults, and a worker that takes its payload by reference');
enqueue([1]);
has((new Runner(connect()))->run(), status: RunStatus::Completed, hooks: [], queues: []);
has((new Runner(connect()))->drain(new Queue('q', fn (&$payload) => $payload++)), succeeded: 1);

start_case('cron inside cron');
enqueue([1]);
$inner = function () {
    has(runner()->run([hook('inner')], finish: finish(...)), status: RunStatus::Locked);
    has(runner()->run([hook('inner')], lock: LockMode::None), status: RunStatus::Locked);
    has(runner()->drain(queue()), stopReason: StopReason::Locked);
    same(1, value('SELECT COUNT(*) FROM semaphore'));
};
has(runner()->run([hook('outer', $inner)], [queue([1 => $inner])]), status: RunStatus::Completed);
same(['outer', 1], take_notes());
nothing_is_locked();

echo "done\n";
?>
--EXPECT--
done
