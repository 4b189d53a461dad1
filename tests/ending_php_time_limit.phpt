--TEST--
A hook or worker passes max_execution_time
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('PHP counts processor time');
?>
--FILE--
<?php
require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/endings.inc';

check_orderly_death(function () {
    // The limit counts processor time, so its signal is sent by hand where waiting would prove no more.
    // A thread-safe PHP takes the signal only from its own timer.
    $waits = PHP_ZTS || getmypid() === TEST_PID;
    set_time_limit($waits ? 1 : 1000);
    if (!$waits) {
        posix_kill(getmypid(), SIGPROF);
    }
    while (true) {
    }
}, 255, 'Maximum execution time');
?>
--EXPECT--
done
