--TEST--
On the same host the next run takes over at once, and blames the very item
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('an item has a fair try only if the hooks take under a second');
?>
--FILE--
<?php
use Drucron\Process;

require __DIR__ . '/include/setup.inc';

enqueue(range(1, 3000));
$poison = [2500 => kill_self(...)];
$run = fn () => runner(deadAfter: 600)->run([hook('hook')], [queue($poison)], finish(...));
same('signal 9', in_child($run));
$owner = value('SELECT id FROM drucron_owner');
same(false, Process::isAlive($owner));
take_notes();

$host = new TestHost(died: fn ($job, $item, $error) => [note([$job, $item]), contains('killed', $error)]);
same(1, runner(host: $host)->rescue());
same([['queue:q', id_of(2500)]], take_notes());
same(null, Process::isAlive($owner));
same([], queued('expire <> 0'));
same(range(2500, 3000), array_slice(queued(), -501));
nothing_is_locked();

$left = queued();
same('signal 9', in_child($run));
same(['hook', 'finish', ...array_diff($left, [2500]), 2500], take_notes());
// Only now is it first in its process. After two such deaths it sits out the run that finds the second.
foreach (['signal 9', 'signal 9', 'exit 0', 'signal 9'] as $ending) {
    same($ending, in_child($run));
}
take_notes();
same('exit 0', in_child($run));
same(['queue:q set aside', 'queue:q died', 'hook', 'finish'], take_notes());
same([2500], queued('expire = ' . ASIDE));
same([['queue:q', id_of(2500), 'aside', 3, 3]], failures());
nothing_is_locked();

start_case('a death between jobs is blamed on none');
same('signal 9', in_child(fn () => runner()->run([hook('hook')], kill_self(...))));
same(1, runner()->rescue());
same([], failures());

start_case('several rescuers');
enqueue([1]);
in_child(fn () => runner()->drain(queue([1 => kill_self(...)])));
$rescue = fn () => runner()->rescue();
array_map(fn ($child) => $child->wait(), [new Child($rescue), new Child($rescue), new Child($rescue)]);
same([1, 'queue:q died'], take_notes());
same([['queue:q', id_of(1), 'suspect', 1, 1]], item_failures());

echo "done\n";
?>
--EXPECT--
done
