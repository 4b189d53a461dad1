--TEST--
A segmentation fault in a hook or worker
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('Valgrind reports the fault itself');
?>
--FILE--
<?php
require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/endings.inc';

check_sudden_death(function () {
    // Freeing a long chain recurses in C until the stack ends.
    ini_set('memory_limit', '-1');
    gc_disable();
    posix_setrlimit(POSIX_RLIMIT_STACK, 1 << 20, 1 << 20);
    for ($i = 0, $chain = []; $i < 100_000; $i++) {
        $chain = [$chain];
    }
}, 'signal ' . SIGSEGV);

echo "done\n";
?>
--EXPECT--
done
