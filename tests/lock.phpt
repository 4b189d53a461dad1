--TEST--
Lock: acquire, extend, release, wait and holder, on either kind of database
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

foreach ([connect(...), fn () => new PdoDatabase()] as $database) {
    start_case($database()::class);
    $mine = new Lock($database());
    $theirs = new Lock($database());
    same(null, $mine->holder('job'));
    same(false, $mine->extend('job'));
    same(true, $mine->wait('job', 0));

    $before = microtime(true);
    same(true, $mine->acquire('job', 100));
    same(true, $mine->acquire('job', 200));
    has($theirs->holder('job'), id: $mine->id);
    between($before + 199.99, microtime(true) + 200, $theirs->holder('job')->expires);
    same(false, $theirs->acquire('job'));
    same(false, $theirs->extend('job'));
    same(false, $theirs->wait('job', 0.03));
    $theirs->release('job');
    same(true, $mine->extend('job', 300));
    between($before + 299.99, microtime(true) + 300, value('SELECT expire FROM semaphore'));

    // A lock that has expired goes to the next who asks, and the old holder cannot touch it.
    $mine->extend('job', 0.05);
    same(true, $theirs->wait('job'));
    same(true, await(fn () => $theirs->acquire('job', INF)));
    same(false, $mine->extend('job'));
    $mine->release('job');
    same([$theirs->id], column('SELECT value FROM semaphore'));

    $odd = "a'b\\ {queue} ?%";
    same(true, $mine->acquire($odd));
    unset($theirs);
    same([$odd], column('SELECT name FROM semaphore'));
    throws(Exception::class, 'unwinding', function () use ($database) {
        $lock = new Lock($database());
        $lock->acquire('local');
        throw new Exception('unwinding');
    });
    same('exit 0', in_child(fn () => null));
    same([$odd], column('SELECT name FROM semaphore'));
    unset($mine);
    nothing_is_locked();
}

start_case('a race');
$contend = function () {
    $lock = new Lock(connect());
    for ($i = 0; $i < 20; $i++) {
        await(fn () => $lock->acquire('race'));
        note('in');
        usleep(200);
        note('out');
        $lock->release('race');
    }
};
array_map(fn ($child) => same('exit 0', $child->wait()), [new Child($contend), new Child($contend), new Child($contend)]);
same(array_merge(...array_fill(0, 60, ['in', 'out'])), take_notes());

echo "done\n";
?>
--EXPECT--
done
