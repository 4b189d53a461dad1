--TEST--
An item that keeps throwing waits for longer and longer, and is given up only on request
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

foreach (stores() as $store => $options) {
    start_case($store);
    enqueue(['bad']);
    $id = id_of('bad');
    foreach ([100, 100, 100, 500, 1000, 2000, 3600, 3600] as $run => $delay) {
        $before = time();
        $fail = ['bad' => fn () => throw new RuntimeException("run $run \xff")];
        has(runner(backoffStart: 500)->drain(queue($fail, ...$options, lease: 100)), failed: 1, setAside: 0);
        between($before + $delay, time() + $delay, value('SELECT expire FROM queue'));
        same([['queue:q', $id, 'failing', $run + 1, 0]], failures());
        same("RuntimeException: run $run ?", value('SELECT error FROM drucron_failure'));
        end_leases();
    }
    has(runner()->drain(queue(...$options)), succeeded: 1);
    same([], failures());

    start_case("$store, maxAttempts");
    enqueue(['bad']);
    foreach ([0, 1] as $aside) {
        end_leases();
        has(runner()->drain(queue($fail, ...$options, maxAttempts: 2)), failed: 1, setAside: $aside);
    }
    same([['queue:q', id_of('bad'), 'aside', 2, 0]], failures());
    take_notes();
    end_leases();
    runner()->drain(queue(...$options));
    same([], take_notes());
    same(['bad'], queued('expire = ' . ASIDE));
}

start_case('released by hand, it is no longer listed as set aside');
enqueue([1]);
runner()->drain(queue([1 => fn () => throw new Exception()], maxAttempts: 1));
sql('UPDATE queue SET expire = 0');
has(runner()->drain(queue([1 => fn () => throw new Delay(60)])), delayed: 1);
same([['queue:q', id_of(1), 'delayed', 0, 0]], failures());

echo "done\n";
?>
--EXPECT--
done
