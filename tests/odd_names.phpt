--TEST--
Odd table prefixes, queue names and hook ids are only text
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
use Drucron\{Outcome, Store};

require __DIR__ . '/include/setup.inc';

foreach (["we`ird' ", '?{now}%s\\', 'é-', DATABASE . '.x_'] as $prefix) {
    start_case($prefix);
    enqueue([1, 2, 3]);
    $named = fn ($table) => '`' . strtr($prefix . $table, ['`' => '``', '.' => '`.`']) . '`';
    array_map(fn ($table) => pdo()->exec("RENAME TABLE $table TO {$named($table)}"), TABLES);
    $report = runner(connect(prefix: $prefix))->run([hook('a')], [queue([2 => fn () => throw new Exception()])]);
    has($report->queues['q'], succeeded: 2, failed: 1);
    array_map(fn ($table) => pdo()->exec("RENAME TABLE {$named($table)} TO $table"), TABLES);
    same([2], queued());
    nothing_is_locked();
}

foreach (["it's \"; DROP TABLE queue; --", 'back\\', '%', '_', '?', '{queue}', '%s%n', "new\nline", '0', str_repeat('x', 255)] as $name) {
    start_case($name);
    enqueue([1, 2], $name);
    enqueue(['other']);
    $connection = connect(initCommands: ["SET sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI'"]);
    $report = runner($connection)->run([hook($name)], [queue([2 => fn () => throw new Exception($name)], $name)]);
    has($report->hooks[$name], id: $name, outcome: Outcome::Succeeded);
    has($report->queues[$name], name: $name, succeeded: 1, failed: 1);
    same([["queue:$name", "Exception: $name"]], sql('SELECT job, error FROM drucron_failure'));
    same([2, 'other'], queued());
}

start_case('a name that the queue table cannot hold');
enqueue([1]);
throws(ValueError::class, 'ASCII', fn () => runner()->drain(queue([], 'почта')));
$report = runner()->run([], [queue([], 'почта', backend: new TableBackend('elsewhere')), queue()]);
has($report->queues['почта'], store: Store::Portable);
has($report->queues['q'], succeeded: 1);

echo "done\n";
?>
--EXPECT--
done
