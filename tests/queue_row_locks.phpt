--TEST--
A batch locks only its own rows, so an uncommitted insert next to it blocks nothing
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

foreach (['READ COMMITTED', 'REPEATABLE READ'] as $isolation) {
    start_case($isolation);
    // Long stretches of ids, which go by range, each followed by a row that is another's.
    $others = [];
    foreach ([1, 301] as $first) {
        enqueue(range($first, $first + 299));
        $others[] = $other = new_pdo();
        $other->beginTransaction();
        $other->exec("INSERT INTO queue (name, data) VALUES ('other', 'N;')");
    }
    $database = connect(initCommands: ["SET SESSION TRANSACTION ISOLATION LEVEL $isolation"], retryFor: 0);
    $report = (new Runner($database))->drain(queue([280 => fn () => Runner::settle('q')]));
    has($report, stopReason: StopReason::Drained, succeeded: 600);
    same(range(1, 600), take_notes());

    array_map(fn (PDO $other) => $other->commit(), $others);
    same([null, null], queued('expire = 0'));
}
echo "done\n";
?>
--EXPECT--
done
