--TEST--
rescue() by force, and Process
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
use Drucron\{Process, Queue, RunStatus};

require __DIR__ . '/include/setup.inc';

same(0, runner()->rescue('nobody'));
same([null, null], [Process::isAlive('../../etc/passwd'), Process::isAlive(str_repeat('0', 20))]);

enqueue([1, 2]);
$child = new Child(fn () => has(runner()->run([], [queue([1 => pause(...)], commitEach: true)]), status: RunStatus::LockLost));
await_pause();
$owner = value('SELECT id FROM drucron_owner');
same(true, Process::isAlive($owner));
same(0, runner()->rescue());
same(1, runner()->rescue($owner));
same([1, 2], queued('expire = 0'));
nothing_is_locked();
proceed();
same('exit 0', $child->wait());
same([1], take_notes());
same([2], queued());
same([], failures());

$orphan = function (float $grace, Closure $worker) {
    $parent = new Child(function () use ($grace, $worker) {
        $pid = getmypid();
        (new Child(function () use ($pid, $grace, $worker) {
            Process::followParent($pid, $grace);
            note(runner()->drain(new Queue('q', $worker, INF))->stopReason);
        }))->wait();
    });
    await_note('working');
    $parent->kill();
};

start_case('the parent is killed');
enqueue(range(1, 2000));
$orphan(600, fn () => [note('working'), usleep(20_000)]);
await_note('interrupted');
nothing_is_locked();

start_case('and the item outlasts the grace');
enqueue([1]);
$orphan(0.1, fn () => [note('working'), sleep(60)]);
await(fn () => runner()->rescue() === 1);
same([1], queued('expire = 0'));

echo "done\n";
?>
--EXPECT--
done
