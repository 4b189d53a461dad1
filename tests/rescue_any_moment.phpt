--TEST--
Whatever statement a run or its rescuer dies after, nothing is lost or stays held
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('it starts hundreds of processes');
?>
--FILE--
<?php
use Drucron\RunStatus;

require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/proxy.inc';

$run = fn ($connection) => runner($connection, deadAfter: 1, maxDeaths: 100)->run([hook('hook')], [queue([
    3 => fn () => throw new Exception(),
    5 => fn () => throw new Delay(5000),
], maxAttempts: 1)]);
$proxy = new Proxy();

foreach (['a run', 'a run on a lost host', 'a rescuer'] as $victim) {
    for ($fatal = 1, $killed = true; $killed; $fatal++) {
        start_case("$victim, statement $fatal");
        enqueue(range(1, 8));
        if ($victim === 'a rescuer') {
            in_child(fn () => runner()->run([], [queue([2 => kill_self(...)])]));
        }
        $child = new Child(function () use ($victim, $run, $proxy) {
            $connection = connect(socket: $proxy->socket);
            $victim === 'a rescuer' ? runner($connection, deadAfter: 1)->rescue() : $run($connection);
        });
        $count = 0;
        $proxy->serve(
            function () use (&$count, $fatal, $child) {
                return ++$count === $fatal && ($child->kill() ?? true);
            },
            fn () => $child->ending() !== null,
        );
        $killed = $child->ending() !== 'exit 0';
        // A statement's answer can start before its transaction ends.
        await(fn () => other_connections() === []);
        if ($victim === 'a run on a lost host') {
            lose_host();
        }
        if ($victim !== 'a run') {
            age_owners();
        }

        has($run(connect()), status: RunStatus::Completed);
        same([], array_diff(range(1, 8), notes()));
        same([3], queued('expire = ' . ASIDE));
        same([3, 5], queued());
        same([5], queued('expire BETWEEN UNIX_TIMESTAMP() + 4000 AND UNIX_TIMESTAMP() + 5000'));
        nothing_is_locked();
    }
    between(8, 100, $fatal);
}

echo "done\n";
?>
--EXPECT--
done
