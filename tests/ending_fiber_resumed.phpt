--TEST--
A hook or worker uses Fibers, or suspends the one that cron runs in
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
use Drucron\RunStatus;

require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/endings.inc';

foreach (places() as $job => $options) {
    run_with($job, function () {
        $own = new Fiber(fn () => Fiber::suspend());
        $own->start();
        $own->resume();
    }, $options);
    check_undisturbed();
}

foreach (places() as $job => $options) {
    $fiber = new Fiber(fn () => run_with($job, fn () => Fiber::suspend(), $options));
    $fiber->start();
    same(notes_up_to($job), notes());
    has(runner()->run([hook('inner')]), status: RunStatus::Locked);
    $fiber->resume();
    has($fiber->getReturn(), status: RunStatus::Completed);
    check_undisturbed();
}

start_case('a time limit does not hit the code outside');
$fiber = new Fiber(fn () => runner()->run([hook('a', fn () => Fiber::suspend(), timeLimit: 0.2)]));
$fiber->start();
for ($until = microtime(true) + 0.4; microtime(true) < $until;) {
    usleep(1000);
}
$fiber->resume();
nothing_is_locked();

echo "done\n";
?>
--EXPECT--
done
