--TEST--
exit() in a hook or worker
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
require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/endings.inc';

check_orderly_death(fn () => exit(3), 3, 'exit() was called, with status 3');
?>
--EXPECT--
done
