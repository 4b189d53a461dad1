--TEST--
SIGTERM, SIGINT and SIGHUP end a run after its hook or item; a second ends it at once; no item is blamed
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
use Drucron\{Outcome, RunStatus, StopReason};

require __DIR__ . '/include/setup.inc';

$signal_self = fn ($signal) => fn () => [posix_kill(getmypid(), $signal), note('completed')];
pcntl_async_signals(true);

foreach ([SIGTERM, SIGINT, SIGHUP] as $signal) {
    pcntl_signal($signal, fn () => note('own handler'));
    foreach (stores() as $store => $options) {
        start_case("$signal, $store");
        enqueue(range(1, 100));
        $report = runner()->run([], [queue([50 => $signal_self($signal)], ...$options), queue([], 'next')], finish(...));
        has($report, status: RunStatus::Interrupted);
        has($report->queues['q'], stopReason: StopReason::Interrupted, succeeded: 50);
        same([...range(1, 50), 'completed'], take_notes());
        same(range(51, 100), queued('expire = 0'));
        same(range(51, 100), queued());
        nothing_is_locked();
    }

    $report = runner()->run([hook('a', $signal_self($signal)), hook('b')]);
    has($report->hooks['a'], outcome: Outcome::Succeeded);
    has($report->hooks['b'], outcome: Outcome::NotReached);
    posix_kill(getmypid(), $signal);
    has(runner(catchSignals: false)->run([hook('c', $signal_self($signal))]), status: RunStatus::Completed);
    has(runner()->run([hook('d')]), status: RunStatus::Completed);
    same(['a', 'completed', 'own handler', 'c', 'own handler', 'completed', 'd'], take_notes());
}

start_case('a handler that a hook installs stays');
runner()->run([hook('a', fn () => pcntl_signal(SIGTERM, fn () => note("the hook's handler")))]);
posix_kill(getmypid(), SIGTERM);
same(['a', "the hook's handler"], take_notes());

start_case('while waiting out a suspension');
enqueue([1]);
$child = new Child(fn () => has(runner(suspendMaxWait: 200)->run([], [queue([1 => fn () => throw new Suspend(100)])]), status: RunStatus::Interrupted));
await_note(1);
await(fn () => column('SELECT job FROM drucron_owner') === [null]);
$child->signal(SIGTERM);
same('exit 0', $child->wait());

foreach ([false, true] as $lost) {
    start_case($lost ? 'a second signal, seen from another host' : 'a second signal');
    enqueue([1, 2]);
    $child = new Child(fn () => runner()->run([], [queue([1 => pause(...)])]));
    await_pause();
    $child->signal(SIGTERM);
    await(fn () => value('SELECT stopping FROM drucron_owner'));
    same('signal ' . SIGINT, await(fn () => $child->signal(SIGINT) ?? $child->ending()));
    if ($lost) {
        lose_host();
        age_owners();
    }
    same(1, runner(deadAfter: 1)->rescue());
    same([1, 2], queued('expire = 0'));
    // It may hang again, so its queue goes last.
    same([['queue:q', '', 'suspect', 1, 1], ['queue:q', id_of(1), 'suspect', 0, 0]], failures());
}

echo "done\n";
?>
--EXPECT--
done
