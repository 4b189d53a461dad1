--TEST--
A flight recorder counts only if this site's run made it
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
use Drucron\{Process, RunStatus};

require __DIR__ . '/include/setup.inc';

$file = fn () => '/dev/shm/drucron-' . value('SELECT id FROM drucron_owner');
$killed_run = fn () => in_child(fn () => runner(new PdoDatabase())->run([hook('hook', kill_self(...))]));

start_case('a reader that locks the file of a dead run');
$killed_run();
flock($reader = fopen($file(), 'r'), LOCK_EX);
has(runner(new PdoDatabase())->run(), status: RunStatus::Completed);

start_case('a file that another user has made under its name');
$killed_run();
if (posix_geteuid() === 0) {
    chown($file(), 12345);
    same(null, Process::isAlive(value('SELECT id FROM drucron_owner')));
    has(runner(new PdoDatabase())->run(), status: RunStatus::Locked);
}

start_case('a copy of the database, with the row of a live run');
$child = new Child(fn () => runner(site: 'live')->run([hook('hook', pause(...))]));
await_pause();
[$owner, $path] = [value('SELECT id FROM drucron_owner'), $file()];
same([true, null], [Process::sight($owner, 'live')->exists, Process::sight($owner, 'copy')]);
$child->kill();
age_owners();
same(1, runner(site: 'copy')->rescue());
same(true, unlink($path));

echo "done\n";
?>
--EXPECT--
done
