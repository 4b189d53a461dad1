--TEST--
A run outlasts a restart or crash of the server, and stops clearly if it stays away
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('it would follow into the server');
?>
--FILE--
<?php
use Drucron\{DatabaseException, RunStatus};

require __DIR__ . '/include/setup.inc';

// On a server of its own, which the other tests do not feel.
$directory = SCRATCH . '-db';
$server = function (string $action) use ($directory) {
    forget_connection();
    exec(sprintf('%s %s %s --fast 2>&1', escapeshellarg(__DIR__ . '/../tools/db'), $action, escapeshellarg($directory)), $output, $status);
    same([], $status === 0 ? [] : $output);
};
register_shutdown_function(function () use ($server, $directory) {
    if (getmypid() === TEST_PID) {
        array_map($server, ['kill', 'down']);
        exec('rm -rf ' . escapeshellarg($directory));
    }
});
// What is committed must outlast a kill of the server.
putenv('DRUCRON_DB_OPTIONS=--innodb-flush-log-at-trx-commit=2');
$server('up');
foreach (parse_ini_file("$directory/env") as $name => $setting) {
    putenv('DRUCRON_TEST_' . substr($name, 3) . "=$setting");
}
create_database();

enqueue(range(1, 600));
$child = new Child(function () {
    $report = runner(deadAfter: 1)->run([], [queue([200 => pause(...), 400 => pause(...)], lease: 1)], finish(...));
    has($report, status: RunStatus::Completed);
});
foreach (['down', 'kill'] as $action) {
    await_pause();
    $server($action);
    proceed();
    $server('up');
}
same('exit 0', $child->wait());
same([...range(1, 600), 'finish'], take_notes());
same([], queued());
nothing_is_locked();

start_case('it stays away');
enqueue(range(1, 100));
$runner = runner(connect(retryFor: 0.3));
throws(DatabaseException::class, 'MySQL error 200', fn () => $runner->run([], [queue([50 => fn () => $server('kill')])], finish(...)));
same(range(1, 50), take_notes());
$server('up');
has($runner->run([], [queue()]), status: RunStatus::Completed);
same(range(50, 100), array_slice(take_notes(), -51));
same([], queued());
same([], failures());
nothing_is_locked();

echo "done\n";
?>
--EXPECT--
done
