--TEST--
What ends the process again and again runs last: an item until it is set aside, a hook for ever
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('its runs are in forked children, which go unreported');
?>
--FILE--
<?php
use Drucron\{Host, Item, RunStatus};

require __DIR__ . '/include/setup.inc';

$die = fn () => exit(1);
foreach (stores() as $store => $options) {
    start_case($store);
    enqueue(['poison', 1]);
    $run = fn () => runner()->run([hook('hook')], [queue(['poison' => $die], ...$options)], finish(...));
    $expected = [
        ['hook', 'poison', 'queue:q died'],
        // The queue goes last, and its suspect behind its other items: no fair try.
        ['hook', 'finish', 1, 'poison', 'queue:q died'],
        ['hook', 'finish', 'poison', 'queue:q died'],
        ['hook', 'finish', 'poison', 'queue:q died', 'queue:q set aside'],
        ['hook', 'finish'],
    ];
    foreach ($expected as $notes) {
        in_child($run);
        same($notes, take_notes());
        end_leases();
    }
    same(['poison'], queued());
    same([['queue:q', id_of('poison'), 'aside', 3, 3]], failures());
}

start_case('two hooks take turns');
$run = fn () => runner(host: new Host())->run([hook('a', $die), hook('b', $die), hook('good')], [], finish(...));
foreach ([['a'], ['b'], ['good', 'finish', 'a'], ['good', 'finish', 'b'], ['good', 'finish', 'a']] as $notes) {
    in_child($run);
    same($notes, take_notes());
}

foreach (['exit()' => $die, 'kill -9' => kill_self(...)] as $name => $ending) {
    start_case("$name in a backend's claim, or as a job starts");
    enqueue([1]);
    $backend = new class ($ending) extends TableBackend {
        public function __construct(private Closure $ending)
        {
        }

        public function claim(int $lease): ?Item
        {
            note('claim');
            ($this->ending)();
        }
    };
    $host = new TestHost(starting: fn ($job) => $job !== 'bad' || [note('start'), $ending()], died: fn () => null);
    $run = fn () => runner(host: $host)->run([hook('bad')], [queue([], 'bad', native: false, backend: $backend), queue()], finish(...));
    foreach ([['start'], ['claim'], [1, 'finish', 'start'], ['finish', 'claim'], ['finish', 'start']] as $notes) {
        in_child($run);
        same($notes, take_notes());
    }
}

start_case('a backlog does not keep a suspect out');
enqueue(['once', ...range(1, 20)]);
in_child(fn () => runner()->drain(queue(['once' => $die])));
runner()->drain(queue([1 => fn () => usleep(510_000)], budget: 0.5));
same(range(2, 20), queued());

start_case('nor does a backlog under a time limit');
enqueue(['once', ...range(1, 500)]);
in_child(fn () => runner()->run([hook('hook', $die)]));
in_child(fn () => runner()->drain(queue(['once' => $die])));
take_notes();
$slow = queue(array_fill(1, 500, fn () => usleep(10_000)));
has(runner()->run([hook('hook')], [$slow], finish(...), timeLimit: 1.0), status: RunStatus::TimeLimit);
same(['finish', 'hook', 'once'], array_values(array_filter(take_notes(), is_string(...))));
same([], failures());

echo "done\n";
?>
--EXPECT--
done
