--TEST--
A frozen process that was taken for dead wakes, stops, and changes nothing that is another's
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
use Drucron\{Host, RunStatus};

require __DIR__ . '/include/setup.inc';

$freeze = fn () => posix_kill(getmypid(), SIGSTOP);
$state = fn () => [sql('SELECT item_id, expire FROM queue'), failures(), sql('SELECT id, job, batch FROM drucron_owner'), column('SELECT name FROM semaphore')];
$endings = [
    'returns' => fn () => null,
    'throws' => fn () => throw new Exception(),
    'asks for a delay' => fn () => throw new Delay(5),
    'suspends' => fn () => throw new Suspend(),
];
foreach ($endings as $name => $ending) {
    start_case("the item $name");
    enqueue(range(1, 60));
    $frozen = new Child(function () use ($freeze, $ending) {
        $queue = queue([40 => fn () => [$freeze(), $ending()]], commitEach: true);
        $report = runner(host: new Host(), deadAfter: 1)->run([], [$queue], finish(...));
        has($report, status: RunStatus::LockLost);
    });
    await_note(40);
    usleep(500_000);
    lose_host();
    age_owners();
    same(1, runner()->rescue());
    same(range(40, 60), queued('expire = 0'));

    // The new owner has got as far as the same item.
    sql('DELETE FROM drucron_failure');
    $successor = new Child(fn () => runner(deadAfter: 600)->run([], [queue([40 => pause(...)], lease: 700)]));
    await_pause();
    take_notes();
    $before = $state();
    $frozen->signal(SIGCONT);
    same('exit 0', $frozen->wait());
    same($before, $state());
    same([], take_notes());
    proceed();
    same('exit 0', $successor->wait());
    same(range(41, 60), take_notes());
    nothing_is_locked();
}

start_case('in a hook, with the whole silence');
$frozen = new Child(fn () => has(runner(deadAfter: 1)->run([hook('a', $freeze), hook('b')], [], finish(...)), status: RunStatus::LockLost));
await_note('a');
await(fn () => runner(deadAfter: 1)->rescue() === 1);
$frozen->signal(SIGCONT);
same('exit 0', $frozen->wait());
same(['a', 'a died'], take_notes());
nothing_is_locked();

echo "done\n";
?>
--EXPECT--
done
