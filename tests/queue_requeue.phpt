--TEST--
An item that asks again and again is passed over, and a delayed one waits
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('it needs an item that returns within a millisecond');
?>
--FILE--
<?php
use Drucron\StopReason;

require __DIR__ . '/include/setup.inc';

foreach (stores() as $store => $options) {
    start_case($store);
    enqueue(['always', 'once', 'later', 'plain']);
    $before = time();
    $report = runner(requeueTries: 3)->drain(queue([
        'always' => fn () => throw new Requeue(),
        'once' => fn () => count(array_keys(notes(), 'once')) > 1 || throw new Requeue(),
        'later' => fn () => throw new Delay(5000),
    ], ...$options));
    same(['always', 'always', 'always', 'once', 'once', 'later', 'plain'], take_notes());
    has($report, stopReason: StopReason::Drained, succeeded: 2, failed: 0, requeued: 4, passedOver: 1, delayed: 1);
    same(['always'], queued('expire = 0'));
    between($before + 5000, time() + 5000, value('SELECT expire FROM queue WHERE item_id = ?', id_of('later')));
    same([['queue:q', id_of('later'), 'delayed', 0, 0]], failures());
}

echo "done\n";
?>
--EXPECT--
done
