--TEST--
Killed and idle connections and deadlocks do not disturb a run
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('it has a deadline of a second');
?>
--FILE--
<?php
use Drucron\{DatabaseException, RunReport, RunStatus};

require __DIR__ . '/include/setup.inc';

$kill_connections = function () {
    foreach (other_connections() as $id) {
        try {
            pdo()->exec("KILL $id");
        } catch (PDOException) {
            // It has ended by itself.
        }
    }
};
$completes = function (RunReport $report, array $items) {
    has($report, status: RunStatus::Completed);
    same($items, take_notes());
    same([], queued());
    nothing_is_locked();
};

enqueue(range(1, 1000));
$actions = array_fill_keys(range(1, 1000, 37), $kill_connections);
$actions[500] = function () use ($kill_connections) {
    await(fn () => count(other_connections()) > 0);
    $kill_connections();
    $beat = value('SELECT beat FROM drucron_owner');
    await(fn () => value('SELECT beat FROM drucron_owner') > $beat);
};
$completes(runner(deadAfter: 1)->run([hook('hook', $kill_connections)], [queue($actions)]), ['hook', ...range(1, 1000)]);

start_case('wait_timeout');
enqueue([1, 2]);
$connection = connect(initCommands: ['SET wait_timeout = 2'], retryFor: 0);
$idle = function () use ($connection) {
    $id = (int) $connection->select('SELECT CONNECTION_ID()')[0][0];
    await(fn () => !in_array($id, other_connections(), true));
};
$completes(runner($connection)->run([], [queue([1 => $idle])]), [1, 2]);

// A claim locks the owner row and then its items. This transaction does the opposite, and is too heavy to be the victim.
start_case('a deadlock');
enqueue([1, 2]);
$child = new Child(function () {
    $report = runner(deadAfter: 600)->run([], [queue([1 => pause(...)])]);
    has($report->queues['q'], succeeded: 2);
});
await_pause();
pdo()->beginTransaction();
enqueue(range(1, 500), 'ballast');
sql('SELECT expire FROM queue WHERE item_id = ? FOR UPDATE', id_of(2));
proceed();
// The server refreshes this table only after it has gone unread for 0.1 s.
await(fn () => usleep(110_000) ?? sql(
    'SELECT 1 FROM information_schema.innodb_trx JOIN information_schema.processlist ON id = trx_mysql_thread_id'
    . " WHERE db = ? AND trx_state = 'LOCK WAIT'",
    DATABASE,
));
sql('SELECT id FROM drucron_owner FOR UPDATE');
pdo()->rollBack();
same('exit 0', $child->wait());
same([1, 2], take_notes());
same([], queued());
nothing_is_locked();

start_case('a row that stays locked');
enqueue([1]);
$lock_row = fn () => [pdo()->beginTransaction(), sql('SELECT 1 FROM queue FOR UPDATE')];
throws(DatabaseException::class, 'Lock wait', fn () => runner(connect(retryFor: 0))->drain(queue([1 => $lock_row])));
pdo()->rollBack();
$completes(runner()->run([], [queue()]), [1, 1]);

echo "done\n";
?>
--EXPECT--
done
