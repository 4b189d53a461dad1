--TEST--
kill -9 in a hook or worker
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('its runs are in forked children, which go unreported');
?>
--FILE--
<?php
require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/endings.inc';

check_sudden_death(kill_self(...), 'signal ' . SIGKILL);

echo "done\n";
?>
--EXPECT--
done
