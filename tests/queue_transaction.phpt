--TEST--
No item is deleted while its worker's writes can still roll back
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
use Drucron\{RunStatus, StopReason, Store};

require __DIR__ . '/include/setup.inc';

$runner = fn () => runner(host: new TestHost(inTransaction: fn () => pdo()->inTransaction()));
$begin = [300 => fn () => pdo()->beginTransaction()];

foreach (['rollBack' => range(300, 320), 'commit' => []] as $end => $left) {
    start_case("left open by a worker, then $end");
    enqueue(range(1, 320));
    has($runner()->drain(queue($begin, backend: new TableBackend())), store: Store::Portable, succeeded: 320);
    same(range(1, 320), take_notes());
    same(21, new_pdo()->query('SELECT COUNT(*) FROM queue')->fetchColumn());
    pdo()->$end();
    same($left, queued());
    nothing_is_locked();
}

start_case('open before the run, with an item of its own');
pdo()->beginTransaction();
enqueue([1]);
has($runner()->drain(queue(backend: new TableBackend())), store: Store::Portable, succeeded: 1);
pdo()->rollBack();

start_case('no backend');
enqueue(range(1, 320));
$report = $runner()->drain(queue($begin));
has($report, stopReason: StopReason::Error);
contains('no backend', $report->error);
pdo()->rollBack();
same(range(300, 320), queued());
same([300], queued('expire <> 0'));

start_case('a fatal error rolls back before the clean-up');
enqueue([1]);
same('exit 255', in_child(function () {
    $host = new TestHost(rollBack: fn () => note(pdo()->rollBack() ? 'rolled back' : 'none'));
    runner(new PdoDatabase(), $host)->drain(queue([1 => function () {
        pdo()->beginTransaction();
        enqueue(['never']);
        ini_set('display_errors', '0');
        eval('function finish() {}');
    }], backend: new TableBackend()));
}));
same([1, 'rolled back', 'queue:q died'], take_notes());
same([1], queued());
same([['queue:q', id_of(1), 'suspect', 1, 1]], item_failures());

start_case('exit() leaves the clean-up in a transaction that never commits');
enqueue([1]);
same('exit 0', in_child(function () {
    $host = new TestHost(inTransaction: fn () => pdo()->inTransaction());
    runner(new PdoDatabase(), $host)->run([], [queue([1 => fn () => [pdo()->beginTransaction(), exit()]], backend: new TableBackend())]);
}));
has(runner(new PdoDatabase())->run(), status: RunStatus::Completed);
same([['queue:q', id_of(1), 'suspect', 1, 1]], item_failures());

echo "done\n";
?>
--EXPECT--
done
