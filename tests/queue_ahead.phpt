--TEST--
The next batch is claimed while the worker finishes this one, and is given back whenever it is not used
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('claims ahead follow the speed of the worker');
?>
--FILE--
<?php
use Drucron\{Queue, Runner};

require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/proxy.inc';

// Items of 80 ms go one to a batch, so a second leased item is one that was claimed ahead.
function once_ahead(Closure $action, ...$options): Queue
{
    return new Queue('q', function ($number) use ($action) {
        note($number);
        if (!is_file(SCRATCH . '/acted')) {
            usleep(80_000);
            if (queued('expire <> 0') === [$number, $number + 1] && touch(SCRATCH . '/acted')) {
                $action($number);
            }
        }
    }, ...$options + ['budget' => INF, 'lease' => 600]);
}

function begin(string $case)
{
    if (isset($GLOBALS['case'])) {
        same(true, @unlink(SCRATCH . '/acted'));
    }
    start_case($case);
    enqueue(range(1, 30));
}

function each_ran_once()
{
    same([range(1, 30), []], [take_notes(), queued()]);
    nothing_is_locked();
}

begin('the items come in order');
runner()->drain(once_ahead(fn () => null));
each_ran_once();

begin('a slow item does not hold the next');
runner()->drain(once_ahead(fn ($number) => await(fn () => queued('expire <> 0') === [$number])));
each_ran_once();

begin('a worker that uses its queue finds it free');
runner()->drain(once_ahead(function ($number) {
    Runner::settle('q');
    same([$number], queued('expire <> 0'));
}));
each_ran_once();

begin('all leases are ended from outside');
runner()->drain(once_ahead(fn () => sql('UPDATE queue SET expire = 0')));
each_ran_once();

begin('the connection is lost');
runner()->drain(once_ahead(fn () => array_map(fn ($id) => sql("KILL CONNECTION $id"), other_connections())));
each_ran_once();

begin('an item fails');
runner()->drain(once_ahead(fn () => throw new Exception()));
same([1, 1], [count(queued()), count(queued('expire <> 0'))]);

begin('the queue is suspended');
runner()->drain(once_ahead(fn () => throw new Suspend()));
same([], queued('expire <> 0'));

begin('exit()');
in_child(fn () => runner()->drain(once_ahead(fn () => exit(0))));
same([], queued('expire <> 0'));

begin('a forked child exits');
runner()->drain(once_ahead(fn () => same('exit 3', in_child(fn () => exit(3)))));
each_ran_once();

foreach (['on this host' => fn () => null, 'from another' => fn () => [lose_host(), age_owners()]] as $where => $lose) {
    begin("a kill, and a rescue $where");
    in_child(fn () => runner()->drain(once_ahead(kill_self(...))));
    $victim = max(take_notes());
    await(fn () => other_connections() === []);
    $lose();
    same(1, runner()->rescue());
    same([range($victim, 30), []], [queued(), queued('expire <> 0')]);
    same([id_of($victim)], array_column(item_failures(), 1));
}

begin('fast items, for which it takes a second connection');
enqueue(range(31, 6000));
$connections = 0;
runner()->drain(new Queue('q', function ($number) use (&$connections) {
    note($number);
    if ($number % 500 === 0) {
        $connections = max($connections, count(other_connections()));
    }
}, INF));
same([range(1, 6000), [], 2], [take_notes(), queued(), $connections]);
await(fn () => other_connections() === []);

start_case('the server grants no second connection');
enqueue(range(1, 6000));
sql("CREATE USER IF NOT EXISTS phpt_ahead IDENTIFIED BY 'x' WITH MAX_USER_CONNECTIONS 1");
sql('GRANT ALL ON ' . DATABASE . '.* TO phpt_ahead');
runner(connect(username: 'phpt_ahead', password: 'x'))->drain(queue());
same([range(1, 6000), []], [take_notes(), queued()]);

start_case('another consumer takes one row of a large batch, with the same expiry');
enqueue(range(1, 3000));
$proxy = new Proxy();
$child = new Child(fn () => runner(connect(socket: $proxy->socket), new TestHost(now: fn () => 2000000000))->drain(queue()));
$taken = [];
$proxy->serve(function ($statement) use (&$taken) {
    if (!$taken && preg_match('/item_id LIMIT \d{3}\b/', $statement)) {
        sql('UPDATE queue SET expire = 2000000600 WHERE item_id = ?', id_of(($taken = [queued('expire = 0')[50]])[0]));
    }
    return false;
}, fn () => $child->ending() !== null);
$ran = take_notes();
sort($ran);
same([array_values(array_diff(range(1, 3000), $taken)), $taken], [$ran, queued()]);
same(1, count($taken));

start_case('the answers to claims ahead are lost');
enqueue(range(1, 6000));
$proxy = new Proxy();
$child = new Child(fn () => runner(connect(socket: $proxy->socket))->drain(queue()));
$lost = 0;
$proxy->serve(function ($statement) use (&$lost) {
    return str_contains($statement, 'GREATEST(newest') && ++$lost;
}, fn () => $child->ending() !== null);
between(2, 1000, $lost);
same([range(1, 6000), []], [take_notes(), queued()]);

echo "done\n";
?>
--EXPECT--
done
