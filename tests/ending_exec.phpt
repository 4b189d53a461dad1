--TEST--
A hook or worker runs a program, or becomes one
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('it would follow into the programs');
?>
--FILE--
<?php
require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/endings.inc';

foreach (places() as $job => $options) {
    $descriptors = fn () => shell_exec('ls -l /proc/self/fd');
    run_with($job, function () use ($descriptors) {
        await_heartbeat_connection();
        lacks('/dev/shm/', $descriptors());
        // Not even the application's own. The heartbeat's is marked only once it has connected.
        await(fn () => !preg_match('/ ([3-9]|\d\d+) -> socket:/', $descriptors()));
    }, $options, runner(deadAfter: 1));
    check_undisturbed();
}

check_sudden_death(fn () => pcntl_exec('/bin/sh', ['-c', 'exit 7']), 'exit 7');

echo "done\n";
?>
--EXPECT--
done
