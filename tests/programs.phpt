--TEST--
At a time limit a job's programs get SIGTERM once, and SIGKILL ten seconds later
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('it would follow into the programs');
if (PHP_OS_FAMILY !== 'Linux') {
    die('skip Programs are only found on Linux');
}
?>
--FILE--
<?php
use Drucron\{Hook, Outcome, Process};

require __DIR__ . '/include/setup.inc';

$file = tempnam(sys_get_temp_dir(), 'programs');
$run = fn (Closure $body, float $limit) => array_values(runner(grace: 2)->run([new Hook('h', $body, $limit)])->hooks)[0];

start_case('a job that waits for a script is interrupted once its trap has run');
$report = $run(function () use ($file) {
    exec("trap 'echo term >> $file; sleep 0.3 && echo tidy >> $file; exit' TERM; sleep 90 & wait");
    note('went on');
}, 1);
has($report, outcome: Outcome::Failed);
contains('time limit of 1 s', $report->error);
same("term\ntidy\n", file_get_contents($file));
same(['h failed: Drucron\TimeLimitExceeded'], take_notes());

start_case('one that ignores it is killed, although its parent has gone');
$started = hrtime(true);
$report = $run(function () use ($file) {
    exec("(trap '' TERM; exec sleep 90) & echo \$! > $file; wait");
}, 1);
has($report, outcome: Outcome::Failed);
between(11, 80, (hrtime(true) - $started) / 1e9);
same(0, preg_match('/\) [^Z]/', (string) @file_get_contents('/proc/' . (int) file_get_contents($file) . '/stat')));

start_case('a hook that gives way to a signal is interrupted, and one that gives way to its limit has failed');
$untilStop = function () {
    while (!Process::shouldStop()) {
    }
};
has($run($untilStop, 0.1), outcome: Outcome::Failed);
has($run(fn () => [posix_kill(getmypid(), SIGTERM), $untilStop()], 0), outcome: Outcome::Interrupted);

unlink($file);
echo "done\n";
?>
--EXPECT--
done
