--TEST--
The request ends while a hook or worker has cron's Fiber suspended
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
require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/endings.inc';

$suspend = function ($job, $options) {
    $GLOBALS['fiber'] = new Fiber(fn () => run_with($job, fn () => Fiber::suspend(), $options));
    $GLOBALS['fiber']->start();
};
// After a fatal error PHP does not even unwind the Fiber.
$fatal = function () {
    ini_set('display_errors', '0');
    eval('function finish() {}');
};
foreach (['exit 0' => fn () => null, 'exit 255' => $fatal] as $status => $end) {
    foreach (UNDER_VALGRIND ? [] : places() as $job => $options) {
        same($status, in_child(fn () => [$suspend($job, $options), $end()]));
        check_abandoned($job);
        // A backend is PHP code, which can no longer run then.
        same($options && $end === $fatal ? [2] : [], queued('expire <> 0'));
    }
}

start_case('this process, for Valgrind to see');
enqueue([1, 2, 3]);
$suspend('queue:q', []);
echo "done\n";
$fatal();
?>
--EXPECT--
done
