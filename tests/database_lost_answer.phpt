--TEST--
Whichever answer of the server is lost, the run has the same result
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
use Drucron\{DatabaseException, Host, RunStatus};

require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/proxy.inc';

$proxy = new Proxy();
$actions = [
    2 => fn () => throw new Exception(),
    4 => fn () => throw new Delay(5000),
    6 => fn () => throw new Requeue(),
    9 => fn () => throw new Suspend(),
];
for ($lost = 1, $reached = true; $reached; $lost += UNDER_VALGRIND ? 7 : 1) {
    start_case("answer $lost");
    enqueue(range(1, 10));
    // Each case starts with a death to clean up after.
    sql("INSERT INTO drucron_owner (id, host, pid, started, beat, since, patience, job, slot, run_lock) VALUES ('dead', '', 1, 0, 0, 0, 1, 'gone', 0, 1)");
    $server = new Child(function () use ($proxy, $lost) {
        $count = 0;
        $proxy->serve(function () use (&$count, $lost) {
            return ++$count === $lost && touch(SCRATCH . '/lost');
        }, fn () => false);
    });
    $connection = connect(socket: $proxy->socket);
    try {
        $connection->select('SELECT 1');
    } catch (DatabaseException) {
        // Until it has worked once, a connection does not retry.
    }
    $report = runner($connection, new Host(), requeueTries: 2)->run([hook('hook')], [queue($actions)], finish(...));
    $server->kill();
    $reached = @unlink(SCRATCH . '/lost');

    has($report, status: RunStatus::Completed);
    same(['hook', 1, 2, 3, 4, 5, 6, 6, 7, 8, 9, 'finish'], take_notes());
    same([2, 4, 6, 9, 10], queued());
    same([6, 9, 10], queued('expire = 0'));
    same([4], queued('expire > UNIX_TIMESTAMP() + 4000'));
    $records = [['queue:q', id_of(2), 'failing', 1, 0], ['queue:q', id_of(4), 'delayed', 0, 0]];
    same([['gone', '', 'suspect', 1, 1], ...$records], failures());
    nothing_is_locked();
}
between(25, 100, $lost);

echo "done\n";
?>
--EXPECT--
done
