--TEST--
Native batches grow, stay small for slow workers and large payloads, and commit early
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('batch sizes follow the speed of the worker');
?>
--FILE--
<?php
use Drucron\Queue;

require __DIR__ . '/include/setup.inc';

$leased = fn () => value('SELECT COUNT(*) FROM queue WHERE expire <> 0');
$batches = [];
enqueue(range(1, 6000));
runner()->drain(new Queue('q', function ($number) use ($leased, &$batches) {
    if ($number === 1 || $number % 500 === 0) {
        $batches[] = $leased();
    }
}, INF));
same(1, $batches[0]);
between(16, 990, max($batches));

start_case('a slow worker');
enqueue(range(1, 4));
runner()->drain(new Queue('q', function () use ($leased) {
    note($leased());
    usleep(155_000);
}));
same([1, 1, 1, 1], take_notes());

start_case('work worth a millisecond is deleted while the next item runs');
enqueue(range(1, 1100));
runner()->drain(new Queue('q', function ($number) {
    if ($number > 1001) {
        await(fn () => queued()[0] === $number);
    }
    if ($number > 1000) {
        usleep(1100);
    }
}, INF));

start_case('a kill repeats no such item');
for ($victim = 20; $victim < 40; $victim++) {
    enqueue(range(1, 50));
    in_child(fn () => runner()->drain(new Queue('q', fn ($number) => $number === $victim ? kill_self() : usleep(1100))));
    await(fn () => other_connections() === []);
    same(range($victim, 50), queued());
    start_case("a kill in item $victim");
}

start_case('a delete that meets a lock is sent again');
enqueue(range(1, 100));
$other = new_pdo();
runner()->drain(new Queue('q', function ($number) use ($other) {
    if ($number === 50 && $other->query('START TRANSACTION')) {
        $other->query('SELECT 1 FROM queue WHERE item_id = ' . id_of(50) . ' FOR UPDATE');
    }
    if ($number === 51) {
        usleep(20_000);
        $other->query('COMMIT');
        await(fn () => queued()[0] === 51);
    }
    note($number);
    usleep(1100);
}, INF));
same([range(1, 100), []], [take_notes(), queued()]);
unset($other);

start_case('a delete that meets a lost connection is sent on another');
enqueue(range(1, 100));
runner()->drain(new Queue('q', function ($number) {
    if ($number === 50) {
        await(fn () => queued()[0] === 50);
        sql('KILL CONNECTION ' . min(other_connections()));
    }
    if ($number === 51) {
        await(fn () => queued()[0] === 51);
    }
    note($number);
    usleep(1100);
}, INF));
same([range(1, 100), []], [take_notes(), queued()]);

start_case('commitEach');
enqueue(range(1, 200));
runner()->drain(new Queue('q', fn ($number) => same($number, queued()[0]), INF, commitEach: true));
same([], queued());

start_case('large payloads after many small ones');
enqueue(range(1, 2000));
foreach ([1, 1, 1, 1, 1, 1, 6, 1, 1] as $megabytes) {
    enqueue([str_repeat('x', $megabytes << 20)]);
}
runner()->drain(new Queue('q', function ($payload) {
    if (is_string($payload)) {
        note(strlen($payload) >> 20);
        between(0, max(4 << 20, strlen($payload) + 20), value('SELECT SUM(LENGTH(data)) FROM queue WHERE expire <> 0'));
    }
}, INF));
same([1, 1, 1, 1, 1, 1, 6, 1, 1], take_notes());

echo "done\n";
?>
--EXPECT--
done
