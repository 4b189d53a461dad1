--TEST--
The Fiber that cron runs in is destroyed while a hook or worker has it suspended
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
    $fiber = new Fiber(fn () => run_with($job, fn () => Fiber::suspend(), $options));
    $fiber->start();
    unset($fiber);
    check_abandoned($job);
    same([], queued('expire <> 0'));
    has(runner()->run(), status: RunStatus::Completed);
}

echo "done\n";
?>
--EXPECT--
done
