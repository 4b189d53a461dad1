--TEST--
A Backlog is worked in batches within its limits, and ends its turn as its last batch says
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
use Drucron\{Backlog, BatchResult, Hook, Outcome, QueueReport, StopReason};

require __DIR__ . '/include/setup.inc';

/** Runs a backlog whose batches return, or call, these in turn. Each notes its limit. */
function work(array $batches, ?TestHost $host = null, ...$options): QueueReport
{
    $worker = function (int $limit, string $owner) use (&$batches) {
        note(min($limit, 1000));
        same([['backlog:b']], sql('SELECT job FROM drucron_owner WHERE id = ?', $owner));
        $batch = array_shift($batches) ?? new BatchResult();
        return $batch instanceof Closure ? $batch() : $batch;
    };
    $report = runner(host: $host)->run([], [new Backlog('b', $worker, ...$options)])->queues['backlog:b'];
    nothing_is_locked();
    return $report;
}

$five = new BatchResult(5);

start_case('until it is empty');
has(work([$five, new BatchResult(2, 1)]), id: 'backlog:b', stopReason: StopReason::Drained, succeeded: 7, failed: 1);
same([1000, 1000, 1000], take_notes());
has(work([]), outcome: Outcome::Empty);
has(work([new BatchResult(left: 3), $five]), outcome: Outcome::Unfinished, succeeded: 0, passedOver: 3);

start_case('limits');
has(work([$five, new BatchResult(2), $five], itemLimit: 7), stopReason: StopReason::ItemLimit, succeeded: 7);
same([7, 2], take_notes());
has(work([fn () => usleep(300_000) ?? $five, $five], budget: 0.3), stopReason: StopReason::Budget, succeeded: 5);
has(work([new BatchResult(5, needsNewProcess: true), $five]), succeeded: 5);
take_notes();
has(work([new BatchResult(1), $five], interval: 60), stopReason: StopReason::Throttled, succeeded: 1);
same([1], take_notes());
$stop = new TestHost(progress: fn () => false);
has(work([fn () => usleep(110_000) ?? $five, $five], $stop), outcome: Outcome::Interrupted, succeeded: 5);

start_case('trouble');
has(work([$five, fn () => throw new Exception('down'), $five]), outcome: Outcome::Failed, succeeded: 5, error: 'Exception: down');
has(work([fn () => throw new Suspend(), $five]), outcome: Outcome::Suspended, succeeded: 0);
has(work([fn () => throw new Suspend(0), $five]), succeeded: 5);
contains('must return a Drucron\BatchResult', work([5])->error);
contains('time limit', work([function () {
    for (;;) {
    }
}], timeLimit: 0.05)->error);
throws(ValueError::class, 'at least 0', fn () => new BatchResult(-1));
throws(ValueError::class, 'backlog:', fn () => new Hook('backlog:b', fn () => null));

echo "done\n";
?>
--EXPECT--
done
