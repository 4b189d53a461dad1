--TEST--
A fatal error in a hook or worker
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

check_orderly_death(fn () => eval('function finish() {}'), 255, 'Cannot redeclare');
?>
--EXPECT--
done
