--TEST--
A hook or worker runs out of memory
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

check_orderly_death(function () {
    ini_set('memory_limit', (string) (memory_get_usage(true) + (4 << 20)));
    // In small pieces that stay, which leaves the clean-up nothing.
    for ($GLOBALS['hoard'] = []; true;) {
        $GLOBALS['hoard'][] = str_repeat('x', 3000);
    }
}, 255, 'Allowed memory size');
?>
--EXPECT--
done
