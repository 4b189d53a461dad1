--TEST--
An exception from the application's own code ends the run in good order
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
use Drucron\{QueueReport, RunStatus, StopReason};

require __DIR__ . '/include/setup.inc';

$fail = fn () => throw new LogicException('from the host');
$actions = [20 => fn () => usleep(110_000), 30 => fn () => throw new Exception(), 40 => fn () => throw new Suspend()];

foreach (['now', 'inTransaction', 'starting', 'failed', 'suspended', 'progress', 'finished'] as $method) {
    start_case($method);
    enqueue(range(1, 50));
    $runner = runner(host: new TestHost(...[$method => $fail]));
    throws(LogicException::class, 'from the host', fn () => $runner->run([], [queue($actions)], finish(...)));
    $delivered = array_filter(take_notes(), fn ($note) => $note !== 'queue:q failed: Exception');
    same([], array_diff($delivered, range(1, 50)));
    same(array_values(array_diff(range(1, 50), array_diff($delivered, [30, 40]))), queued());
    same(array_values(array_intersect($delivered, [30])), queued('expire <> 0'));
    nothing_is_locked();
}

start_case('the closures of run()');
throws(LogicException::class, 'from the host', fn () => runner()->run([hook('a')], $fail, finish(...)));
throws(LogicException::class, 'from the host', fn () => runner()->run([hook('b')], [], $fail));
same(['a', 'b'], take_notes());
nothing_is_locked();

start_case('progress() says stop');
enqueue(range(1, 50));
$host = new TestHost(progress: fn (QueueReport $report) => $report->succeeded < 20);
$report = runner(host: $host)->run([], [queue($actions)], finish(...));
has($report, status: RunStatus::Interrupted);
has($report->queues['q'], stopReason: StopReason::Interrupted, succeeded: 20);
same(range(21, 50), queued('expire = 0'));

start_case('failed() fixes the cause');
enqueue([1, 2]);
$fixed = false;
$host = new TestHost(failed: function () use (&$fixed) {
    return $fixed = true;
});
$report = runner(host: $host)->drain(queue([1 => function () use (&$fixed) {
    if (!$fixed) {
        throw new Exception();
    }
}]));
has($report, succeeded: 2, failed: 0, requeued: 1);
same([1, 1, 2], take_notes());

echo "done\n";
?>
--EXPECT--
done
