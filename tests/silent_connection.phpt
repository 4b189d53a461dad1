--TEST--
The heartbeat goes on while the run's connection is silent
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('it has a deadline of a second');
?>
--FILE--
<?php
require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/proxy.inc';

enqueue([1, 2, 3]);
$proxy = new Proxy();
$server = new Child(fn () => $proxy->serve(fn () => false, fn () => false, function (string $statement) {
    // Once: the delete of the item before the slow one. As a rule, the run goes on without its answer.
    $swallows = preg_match('/DELETE.*`queue`/', $statement) && in_array(2, notes(), true) && !in_array('silent', notes(), true);
    if ($swallows) {
        note('silent');
    }
    return $swallows;
}));
$worker = new Child(function () use ($proxy) {
    runner(connect(socket: $proxy->socket), deadAfter: 1)->drain(queue([2 => fn () => usleep(2000), 3 => pause(...)], lease: 2));
});
await_note('silent');
lose_host();
$silent_from = value('SELECT beat FROM drucron_owner');
await(function () use ($silent_from) {
    same(0, runner(deadAfter: 1)->rescue());
    usleep(50_000);
    return (value('SELECT beat FROM drucron_owner') ?? INF) > $silent_from + 3100;
});
same([[], []], [queued('expire BETWEEN 1 AND ' . (time() - 2)), failures()]);

echo "done\n";
?>
--EXPECT--
done
