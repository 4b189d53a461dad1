--TEST--
Code outside a job's calls outlasts its deadline while tables are locked for a backup, and no longer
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
use Drucron\Supervisor;

require __DIR__ . '/include/setup.inc';

$waitsThenHangs = fn (string $name) => function () use ($name) {
    sql('LOCK TABLES drucron_owner READ');
    sleep(4);
    sql('UNLOCK TABLES');
    note($name);
    sleep(90);
};
enqueue([1]);
$children = [
    new Child(function () use ($waitsThenHangs) {
        fclose(STDERR);
        $keepsTheNumber = fopen('/dev/null', 'w');
        runner(lockTimeout: 1, grace: 0.5)->drain(queue(prepare: $waitsThenHangs('constructor')));
    }),
    new Child(function () use ($waitsThenHangs) {
        fclose(STDERR);
        $keepsTheNumber = fopen('/dev/null', 'w');
        same(true, Supervisor::split(['/nonexistent'], database: connect()));
        runner(lockTimeout: 1, grace: 0.5)->run();
        $waitsThenHangs('exit')();
    }),
];
same(['exit 124', 'exit 124'], array_map(fn ($child) => $child->wait(), $children));
$notes = take_notes();
sort($notes);
same(['constructor', 'exit'], $notes);

echo "done\n";
?>
--EXPECT--
done
