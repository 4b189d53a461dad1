--TEST--
Tables that are locked for a backup make no live process look dead, and end no run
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
use Drucron\{Process, RunStatus};

require __DIR__ . '/include/setup.inc';

$worker = fn (string $name) => new Child(function () use ($name) {
    $queue = queue([$name => fn () => pause($name)], $name, lease: 1);
    has(runner(connect(retryFor: 1), deadAfter: 1, site: 'site')->drain($queue), succeeded: 1);
});
$names = ['here', 'elsewhere', 'ending'];
$workers = [];
foreach ($names as $name) {
    enqueue([$name], $name);
    $workers[] = $worker($name);
    await_pause($name);
}
$owners = array_column(sql('SELECT job, id FROM drucron_owner'), 1, 0);
unlink("/dev/shm/drucron-{$owners['queue:elsewhere']}");

// Forked first, as a child would end the connection that has the lock.
$rescuer = new Child(function () {
    pause('rescuer');
    same(0, runner(deadAfter: 1, site: 'site')->rescue());
});
await_pause('rescuer');
sql('LOCK TABLES ' . implode(' READ, ', TABLES) . ' READ');
$locked_at = microtime(true);
proceed('ending');
await(fn () => microtime(true) > $locked_at + 1.2);
proceed('rescuer');
// Longer than a rescuer's second look, and than a statement is retried after other errors.
await(fn () => microtime(true) > $locked_at + 4.5);
has(Process::sight($owners['queue:here'], 'site', 4.5, 1), exists: true, frozen: false);
sql('UNLOCK TABLES');

same('exit 0', $rescuer->wait());
proceed('here');
proceed('elsewhere');
same(['exit 0', 'exit 0', 'exit 0'], array_map(fn ($child) => $child->wait(), $workers));
same($names, take_notes());
same([[], []], [queued(), failures()]);

echo "done\n";
?>
--EXPECT--
done
