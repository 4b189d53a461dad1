--TEST--
A fatal error in a Fiber that a hook or worker started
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

check_orderly_death(fn () => (new Fiber(fn () => eval('function finish() {}')))->start(), 255, 'Cannot redeclare');
?>
--EXPECT--
done
