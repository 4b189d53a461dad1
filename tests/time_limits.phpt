--TEST--
A time limit interrupts a hook or item as a failure, and a slow one has its stack recorded
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
?>
--ENV--
USE_TRACKED_ALLOC=1
--FILE--
<?php
use Drucron\{Outcome, TimeLimitExceeded};

require __DIR__ . '/include/setup.inc';

function spin()
{
    while (true) {
        usleep(1000);
    }
}

$catches = function () {
    try {
        spin();
    } catch (TimeLimitExceeded) {
    }
};
$cases = [
    'it spins' => function () {
        while (true) {
            getmypid();
        }
    },
    'it catches the error and returns' => $catches,
    'it catches the error and goes on' => fn () => [$catches(), spin()],
    'it catches the error and asks for a requeue' => fn () => [$catches(), throw new Requeue()],
    'it is in a Fiber' => fn () => (new Fiber(spin(...)))->start(),
];
foreach ($cases as $name => $body) {
    start_case($name);
    enqueue([1]);
    has(runner()->drain(queue([1 => $body], timeLimit: 0.2)), failed: 1, succeeded: 0, requeued: 0);
    same([['queue:q', id_of(1), 'failing', 1, 0]], failures());
}

start_case('the limit is one job\'s');
$report = runner()->run([hook('spins', spin(...), timeLimit: 0.2), hook('next', fn () => usleep(300_000))]);
has($report->hooks['spins'], outcome: Outcome::Failed, error: 'Drucron\TimeLimitExceeded: spins ran for longer than its time limit of 0.2 s');
has($report->hooks['next'], outcome: Outcome::Succeeded);

function dawdle($secret)
{
    $owner = value('SELECT id FROM drucron_owner');
    $seen = await(fn () => ($seen = Drucron\Process::sight($owner, 'here'))->stack ? $seen : null);
    note([$seen->stack, $seen->memory, value('SELECT stack FROM drucron_owner')]);
}

foreach ([connect(), new PdoDatabase()] as $database) {
    start_case('the stack, on ' . $database::class);
    enqueue([1]);
    $queue = queue([1 => fn () => dawdle('secret')], backend: new TableBackend());
    $report = runner($database, slowAfter: 0.2, site: 'here')->drain($queue);
    [$stack, $memory, $in_row] = take_notes()[1];
    // A Database written in PHP is the job's own connection.
    same($database instanceof PdoDatabase ? null : $stack, $in_row);
    contains('dawdle()', $stack);
    lacks('secret', $stack);
    between(1, INF, $memory);
    has($report, succeeded: 1);
    contains('dawdle()', $report->stack);
}

echo "done\n";
?>
--EXPECT--
done
