--TEST--
A rescue that is repeated leaves alone the lease that another has taken meanwhile, even with the same expiry
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('it starts dozens of processes');
?>
--FILE--
<?php
require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/proxy.inc';

$proxy = new Proxy();
foreach (['loses its answer', 'dies'] as $mishap) {
    $rivals = 0;
    for ($fatal = 1, $reached = true; $reached; $fatal++) {
        start_case("the rescuer $mishap at statement $fatal");
        enqueue(range(1, 8));
        in_child(fn () => runner()->run([], [queue([4 => kill_self(...)])]));
        $lease = value('SELECT lease FROM drucron_owner');
        $held = queued("expire = $lease");

        $rescuer = new Child(function () use ($proxy) {
            $connection = connect(socket: $proxy->socket);
            $connection->select('SELECT 1 AS first');
            runner($connection, deadAfter: 1)->rescue();
        });
        [$count, $reached, $taken] = [null, false, false];
        $proxy->serve(
            function (string $statement) use (&$count, &$reached, &$taken, $fatal, $mishap, $rescuer, $lease) {
                if ($count === null || ++$count !== $fatal) {
                    $count ??= str_contains($statement, 'AS first') ? 0 : null;
                    return false;
                }
                $mishap === 'dies' && $rescuer->kill();
                if ($taken = queued("expire = $lease") === []) {
                    sql("UPDATE queue SET expire = $lease WHERE item_id = ?", id_of(4));
                }
                return $reached = true;
            },
            fn () => $rescuer->ending() !== null,
        );
        await(fn () => other_connections() === []);
        age_owners();
        runner(deadAfter: 1)->rescue();

        same(true, in_array(4, $held));
        same($taken ? [4] : [], queued('expire <> 0'));
        same([], sql('SELECT id FROM drucron_owner'));
        $rivals += $taken;
    }
    between(2, 20, $rivals);
}

echo "done\n";
?>
--EXPECT--
done
