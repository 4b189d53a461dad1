--TEST--
A jump of the database's clock makes no live run look dead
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
use Drucron\RunStatus;

require __DIR__ . '/include/setup.inc';

// With a beat every 2 s, a second look after the usual eighth of the patience would come before the next.
$child = new Child(fn () => has(runner(deadAfter: 10)->run([hook('long', pause(...))]), status: RunStatus::Completed));
await_pause();
lose_host();
$beat = value('SELECT beat FROM drucron_owner');
await(fn () => value('SELECT beat FROM drucron_owner') > $beat);
sql('UPDATE drucron_owner SET beat = beat - 60000');
same(0, runner(deadAfter: 10)->rescue());
proceed();
same('exit 0', $child->wait());

start_case('a run that died while the clock was ahead');
in_child(fn () => runner(deadAfter: 1)->run([hook('hook', kill_self(...))]));
lose_host();
sql('UPDATE drucron_owner SET beat = beat + 30 * 86400000');
same(1, runner()->rescue());

echo "done\n";
?>
--EXPECT--
done
