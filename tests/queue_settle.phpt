--TEST--
After Runner::settle() a worker sees its own queue as it would without batches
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
use Drucron\{Runner, StopReason};

require __DIR__ . '/include/setup.inc';

same([], Runner::settle('q'));
enqueue(range(1, 600));
$ids = array_combine(range(1, 600), column('SELECT item_id FROM queue ORDER BY item_id'));
$report = runner()->drain(queue([
    300 => function () use ($ids) {
        same([], Runner::settle('another'));
        same([], array_diff(Runner::settle('Q'), array_slice($ids, 0, 299)));
        same([300], queued('expire <> 0'));
        same(range(301, 600), queued('expire = 0'));
        // It takes the next item for itself.
        $backend = new TableBackend();
        $backend->delete($backend->claim(60));
    },
    400 => function () {
        Runner::settle('q');
        throw new Requeue();
    },
    500 => function () {
        Runner::settle('q');
        sql('DELETE FROM queue');
        enqueue(['fresh']);
    },
]));
same([...range(1, 300), ...range(302, 400), 400, 400, 400, 400, ...range(401, 500), 'fresh'], take_notes());
has($report, stopReason: StopReason::Drained, succeeded: 499, passedOver: 1);
same([], queued());

echo "done\n";
?>
--EXPECT--
done
