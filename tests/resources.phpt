--TEST--
Unused, the extension has no thread or connection, and runs leave none behind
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
use Drucron\Lock;

require __DIR__ . '/include/setup.inc';

$count = fn () => [count(scandir('/proc/self/task')) - 2, count(scandir('/proc/self/fd'))];
await(fn () => other_connections() === []);
$idle = $count();
same(1, $idle[0]);

$runner = runner(deadAfter: 1);
$lock = new Lock($runner->database);
same($idle, $count());
same([], other_connections());

$runner->run([hook('a', function () use ($count, &$owner) {
    // The watchdog and the heartbeat.
    same(3, $count()[0]);
    await_heartbeat_connection();
    $owner = value('SELECT id FROM drucron_owner');
    same(true, file_exists("/dev/shm/drucron-$owner"));
})]);
clearstatcache();
same(false, file_exists("/dev/shm/drucron-$owner"));

$run = function () use ($runner) {
    enqueue([1, 2]);
    $runner->run([hook('a')], fn () => [queue([2 => fn () => throw new Delay(60)])], finish(...));
    return memory_get_usage();
};
$run();
$memory = $run();
for ($i = 0; $i < 30; $i++) {
    $used = $run();
}
// A leak would take at least the smallest block, 8 bytes, in every run.
same(true, $used - $memory < 30 * 8);

unset($runner, $lock, $run);
await(fn () => $count() === $idle && other_connections() === []);

echo "done\n";
?>
--EXPECT--
done
