--TEST--
Items that ask to be requeued get their steps, and starve no other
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
require __DIR__ . '/include/setup.inc';

$writing = new class () extends TestHost {
    public function hasWritten(): bool
    {
        return true;
    }
};
// Longer than the budget, so that a run has time for one delivery.
$slow = function () {
    usleep(60000);
    throw new Requeue();
};
$run = fn (array $actions, array $options) => runner()->drain(queue($actions, ...$options, budget: 0.05));

foreach (stores() as $store => $options) {
    start_case("$store, quick steps that write");
    enqueue(['steps', 'other']);
    $steps = 0;
    $step = function () use (&$steps) {
        if (++$steps <= 200) {
            throw new Requeue();
        }
    };
    has(runner(host: $writing)->drain(queue(['steps' => $step], ...$options)), succeeded: 2, requeued: 200, passedOver: 0);
    same(5, array_search('other', notes(), true));

    start_case("$store, each run goes on behind those that have had their turn");
    enqueue([1, 2, 3, 'behind']);
    for ($runs = 0; $runs < 20 && count(notes()) < 6; $runs++) {
        $run([1 => $slow, 2 => $slow, 3 => $slow, 'behind' => fn () => usleep(60000)], $options);
    }
    same([1, 2, 3, 'behind', 1, 2], notes());
    same([1, 2, 3], queued('expire = 0'));
    has(runner()->drain(queue(...$options)), succeeded: 3);
    same([], sql('SELECT job FROM drucron_rotation'));

    start_case("$store, nor does a backlog starve them");
    enqueue(range(1, 100));
    for ($runs = 0; $runs < 100 && count(array_keys(notes(), 1)) < 2; $runs++) {
        $run([1 => $slow] + array_fill(2, 99, fn () => usleep(60000)), $options);
    }
    same([1, 2], array_slice(notes(), 0, 2));
    between(1, 99, count(queued()) - 1);
}

echo "done\n";
?>
--EXPECT--
done
