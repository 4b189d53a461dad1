--TEST--
Wrong credentials and missing tables are errors that name the cause and hide the password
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
use Drucron\{Connection, DatabaseException, Lock, RunStatus, StopReason};

require __DIR__ . '/include/setup.inc';

ini_set('zend.exception_ignore_args', '0');
ini_set('zend.exception_string_param_max_len', '1000');
$password = 'hunter' . random_int(1000, 9999);
$wrong = connect(password: $password);
foreach ([fn () => runner($wrong)->run(), fn () => runner($wrong)->drain(queue()), fn () => (new Lock($wrong))->acquire('a')] as $call) {
    lacks($password, (string) throws(DatabaseException::class, 'Access denied', $call));
}
$error = throws(ValueError::class, '$port', fn () => new Connection('a', 'b', $password, port: 0));
lacks($password, print_r($error->getTrace()[0], true));
ob_start();
var_dump($wrong, (array) $wrong, runner($wrong));
debug_zval_dump($wrong);
var_export($wrong);
lacks($password, ob_get_clean());

throws(DatabaseException::class, 'Unknown database', fn () => runner(connect(database: 'no such'))->run());
throws(DatabaseException::class, SCRATCH . '/none', fn () => runner(connect(socket: SCRATCH . '/none'))->run());
throws(DatabaseException::class, 'syntax', fn () => runner(connect(initCommands: ['NONSENSE']))->run());
throws(DatabaseException::class, 'cannot be null', fn () => connect()->execute('INSERT INTO {queue} (name) VALUES (NULL)'));
same([['1', null, "'?"]], connect(socket: null)->select('SELECT 1, NULL, ?', ["'?"]));

start_case('no drucron_history, which stops no run');
sql('RENAME TABLE drucron_history TO away');
same('completed', runner(historyCount: 10)->run([hook('h')])->status->value);
sql('RENAME TABLE away TO drucron_history');

start_case('nor does the lack of drucron_rotation');
enqueue([1]);
sql('RENAME TABLE drucron_rotation TO away');
has(runner()->drain(queue()), succeeded: 1);
sql('RENAME TABLE away TO drucron_rotation');

start_case('nor that of drucron_distinct');
enqueue([1]);
sql('RENAME TABLE drucron_distinct TO away');
has(runner()->drain(queue(unique: true)), succeeded: 1);
sql('RENAME TABLE away TO drucron_distinct');

foreach (array_diff(TABLES, ['drucron_history', 'drucron_rotation', 'drucron_distinct', 'drucron_witness']) as $table) {
    start_case("no $table");
    enqueue([1]);
    sql("RENAME TABLE $table TO away");
    $run = fn () => runner()->run([], [queue(interval: $table === 'drucron_pace' ? 1.0 : 0.0)], finish(...));
    if ($table === 'queue') {
        // Core makes the table with the first item.
        has($run()->queues['q'], stopReason: StopReason::Drained);
    } else {
        same(DatabaseException::MISSING_TABLE, throws(DatabaseException::class, $table, $run)?->getCode());
    }
    sql("RENAME TABLE away TO $table");
    same([1], queued('expire = 0'));
    nothing_is_locked();
}

start_case('the queue table goes during a run');
enqueue([1, 2]);
$host = new TestHost(finished: fn ($report) => note($report->error));
throws(DatabaseException::class, 'queue', fn () => runner(host: $host)->drain(queue([1 => fn () => sql('DROP TABLE queue')])));
contains("doesn't exist", take_notes()[1]);
has(runner()->run([], [queue()]), status: RunStatus::Completed);
nothing_is_locked();

echo "done\n";
?>
--EXPECT--
done
