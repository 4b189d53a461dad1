--TEST--
After a host is lost, a run takes over once it has been silent, and finds the item to blame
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
use Drucron\{Process, RunStatus};

require __DIR__ . '/include/setup.inc';

enqueue(range(1, 700));
$run = fn () => runner(deadAfter: 1)->run([], [queue([600 => kill_self(...)])], finish(...));
same('signal 9', in_child(fn () => runner(deadAfter: 600)->run([], [queue([600 => kill_self(...)])])));
lose_host();
same(null, Process::isAlive(value('SELECT id FROM drucron_owner')));
has($run(), status: RunStatus::Locked);

for ($runs = 0; $runs < 10 && queued('expire <> ' . ASIDE); $runs++) {
    lose_host();
    age_owners();
    in_child($run);
}
// The first death does not say which item of the batch it was, and the second gives it no fair try.
between(5, 7, $runs);
same([], array_diff(range(1, 700), notes()));
same([600], queued());
same([600], queued('expire = ' . ASIDE));
same([['queue:q', id_of(600), 'aside', 3, 3]], item_failures());
nothing_is_locked();

start_case('a hook, and real silence');
same('signal 9', in_child(fn () => runner(deadAfter: 1)->run([hook('bad', kill_self(...))])));
lose_host();
await(fn () => runner(deadAfter: 1)->run([hook('bad'), hook('good')], [], finish(...))->status === RunStatus::Completed);
same(['bad', 'bad died', 'good', 'finish', 'bad'], take_notes());

start_case('an owner that only looks silent, as after an outage, gets time to beat');
$child = new Child(fn () => has(runner(deadAfter: 1)->run([hook('long', pause(...))]), status: RunStatus::Completed));
await_pause();
$child->signal(SIGSTOP);
sql('UPDATE drucron_owner SET beat = 0');
$waker = new Child(fn () => [usleep(250_000), posix_kill($child->pid, SIGCONT)]);
same(0, runner(deadAfter: 1)->rescue());
proceed();
same(['exit 0', 'exit 0'], [$child->wait(), $waker->wait()]);

start_case('the portable store');
enqueue([1, 2, 3]);
$run = fn () => runner(new PdoDatabase(), deadAfter: 1, maxDeaths: 1)->drain(queue([2 => kill_self(...)], backend: new TableBackend()));
foreach (['signal 9', 'signal 9', 'signal 9', 'exit 0'] as $ending) {
    same($ending, in_child($run));
    lose_host();
    age_owners();
    end_leases();
}
same([2], queued());
same([['queue:q', id_of(2), 'aside', 1, 1]], item_failures());

echo "done\n";
?>
--EXPECT--
done
