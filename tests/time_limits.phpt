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
    } catch (Throwable) {
        note('caught');
    } finally {
        note('finally');
    }
};
$discards = function () use ($catches) {
    try {
        $catches();
    } finally {
        return;
    }
};
$cases = [
    'it spins' => function () {
        try {
            while (true) {
                getmypid();
            }
        } finally {
            note('finally');
        }
    },
    'it catches everything' => $catches,
    'a finally block returns' => $discards,
    'a finally block returns, and it goes on' => fn () => [$discards(), spin()],
    'a finally block returns, and it asks for a requeue' => fn () => [$discards(), throw new Requeue()],
    'it is in a Fiber' => fn () => (new Fiber($catches))->start(),
    'it is called back by C' => fn () => array_map($catches, [1]),
];
foreach ($cases as $name => $body) {
    start_case($name);
    enqueue([1, 2]);
    $host = new TestHost(failed: fn ($job, $error) => (bool) note($error::class));
    has(runner(host: $host)->drain(queue([1 => $body], timeLimit: 0.1)), failed: 1, succeeded: 1, requeued: 0);
    same([1, 'finally', TimeLimitExceeded::class, 2], take_notes());
    same([['queue:q', id_of(1), 'failing', 1, 0]], failures());
}

start_case('the host goes first, and can put it off until a step has ended');
enqueue([1, 2]);
$asked = 0;
$inStep = false;
$host = new TestHost(interrupting: function () use (&$asked, &$inStep) {
    $asked++;
    return !$inStep && !note('host');
});
$step = function () use (&$asked, &$inStep) {
    for ($inStep = true, $asked = 0; $asked === 0;) {
        usleep(1000);
    }
    note('step');
};
$goesOn = function () use ($step, $catches, &$inStep) {
    $step();
    $inStep = false;
    $catches();
};
has(runner(host: $host)->drain(queue([1 => $goesOn, 2 => $step], timeLimit: 0.1)), failed: 1, succeeded: 1);
same([1, 'step', 'host'], array_slice(take_notes(), 0, 3));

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
