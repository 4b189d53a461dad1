--TEST--
Once a step has outlasted the lock, the next run does all the rest, and the stuck one stops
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
use Drucron\{Lock, RunStatus};

require __DIR__ . '/include/setup.inc';

$run = fn ($runner, $hang = null, $hang_item = null, $hang_list = null) => $runner->run(
    [hook('first'), hook('hook', $hang), hook('last')],
    fn () => [$hang_list && $hang_list(), [queue([1 => $hang_item]), queue([], 'other')]][1],
    finish(...),
);
$runner = fn (...$host) => runner(host: new TestHost(...$host), lockTimeout: 1, deadAfter: 60);
$cases = [
    'a hook' => [fn () => $run($runner(), pause(...)), ['first', 'last', 1, 2, 3, 'finish']],
    'an item' => [fn () => $run($runner(), null, pause(...)), ['first', 'hook', 'last', 2, 3, 'finish']],
    'the list of queues' => [fn () => $run($runner(), null, null, pause(...)), ['first', 'hook', 1, 2, 3, 'finish']],
    'the host' => [fn () => $run($runner(finished: fn () => pause())), ['hook', 'last', 1, 2, 3, 'finish']],
];
foreach ($cases as $name => [$stuck, $rest]) {
    start_case($name);
    enqueue([1, 2]);
    enqueue([3], 'other');
    $child = new Child(fn () => has($stuck(), status: RunStatus::LockLost));
    await_pause();
    take_notes();
    await(fn () => usleep(30_000) ?? $run($runner())->status === RunStatus::Completed);
    same($rest, take_notes());
    proceed();
    same('exit 0', $child->wait());
    same([], take_notes());
    same([], queued());
    same([], failures());
    nothing_is_locked();
}

start_case('stock cron takes the lock');
$child = new Child(fn () => has($run($runner(), pause(...)), status: RunStatus::LockLost));
await_pause();
$stock = new Lock(connect());
await(fn () => $stock->acquire('cron'));
proceed();
same('exit 0', $child->wait());
same(['first', 'hook'], take_notes());
same([$stock->id], column('SELECT value FROM semaphore'));

echo "done\n";
?>
--EXPECT--
done
