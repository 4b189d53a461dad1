--TEST--
A hook or worker that throws, even an Error, is reported and all else runs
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
use Drucron\{Item, Outcome, RunStatus};

require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/endings.inc';

foreach ([fn () => throw new Exception('thrown'), fn () => strlen([])] as $ending) {
    foreach (places() as $job => $options) {
        $host = new TestHost(failed: function ($failed, $error) use (&$told) {
            $told = [$failed, $error::class . ': ' . $error->getMessage()];
        });
        $report = run_with($job, $ending, $options, runner(host: $host));
        same(WHOLE_RUN, take_notes());
        same($job, $told[0]);
        has($report, status: RunStatus::Completed);
        if ($job === 'bad') {
            has($report->hooks['bad'], outcome: Outcome::Failed, error: $told[1]);
            same([], queued());
        } else {
            has($report->queues['q'], succeeded: 2, failed: 1, error: $told[1]);
            same([2], queued('expire > UNIX_TIMESTAMP()'));
        }
        nothing_is_locked();
    }
}

start_case('a worker that cannot be made');
enqueue([1], 'a');
enqueue([2], 'b');
$unmade = new class extends TableBackend {
    public function claim(int $lease): ?Item
    {
        throw new Error('no worker');
    }
};
runner(host: new TestHost(failed: fn () => false))->run([], [queue([], 'a', native: false, backend: $unmade), queue([], 'b')]);
same([2], take_notes());
same([1], queued('expire = 0'));

echo "done\n";
?>
--EXPECT--
done
