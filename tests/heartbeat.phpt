--TEST--
A long item keeps its lease and a long run its lock, even while PHP is blocked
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

$blocked = function () {
    file_put_contents(SCRATCH . '/paused-pause', '');
    // One call into C, which returns when the test opens the pipe.
    file_get_contents(SCRATCH . '/pipe');
};
posix_mkfifo(SCRATCH . '/pipe', 0600);
enqueue([1, 2]);
$child = new Child(fn () => has(runner(deadAfter: 2)->run([], [queue([1 => $blocked], lease: 2)]), status: RunStatus::Completed));
await_pause();
$first_expiry = value('SELECT expire FROM queue WHERE item_id = ?', id_of(1));
await(function () use ($first_expiry) {
    // Nothing here for core's garbage collection, or for another run.
    same([], queued('expire BETWEEN 1 AND ' . (time() - 1)));
    same(0, runner(deadAfter: 2)->rescue());
    usleep(50_000);
    return time() > $first_expiry;
});
same([id_of(1)], column('SELECT item FROM drucron_owner'));
runner()->drain(queue(concurrency: 2));
file_put_contents(SCRATCH . '/pipe', '');
same('exit 0', $child->wait());
same([1, 2], take_notes());
same([], queued());

start_case('a run that moves from job to job');
$hooks = array_map(fn ($number) => hook("hook $number", fn () => usleep(50_000)), range(1, 50));
$child = new Child(fn () => has(runner(lockTimeout: 2)->run([...$hooks, hook('last', pause(...))]), status: RunStatus::Completed));
await_note('hook 1');
await(function () {
    same(false, (new Lock(connect()))->acquire('cron'));
    has(runner(lockTimeout: 2)->run(), status: RunStatus::Locked);
    usleep(50_000);
    return in_array('last', notes(), true);
});
proceed();
same('exit 0', $child->wait());
nothing_is_locked();

echo "done\n";
?>
--EXPECT--
done
