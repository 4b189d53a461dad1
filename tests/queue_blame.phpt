--TEST--
An item is blamed for what is its own fault, and for nothing else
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
use Drucron\{Item, Queue};

require __DIR__ . '/include/setup.inc';

class Hopeless extends Exception
{
}

class Drowsy
{
    public static bool $wakes = false;

    public function __wakeup()
    {
        if (!self::$wakes) {
            throw new LogicException('not now');
        }
    }
}

function deadlock(): never
{
    try {
        throw new PDOException('Serialization failure', 40001);
    } catch (PDOException) {
        throw new RuntimeException('Not saved');
    }
}

foreach (stores() as $store => $options) {
    start_case("$store, a deadlock that passes");
    enqueue(['meets', 'next']);
    $meets = ['meets' => fn () => count(array_keys(notes(), 'meets')) > 3 ? null : deadlock()];
    has(runner()->drain(queue($meets, ...$options, maxAttempts: 1)), succeeded: 2, failed: 0, requeued: 3);
    same([[], []], [queued(), failures()]);

    start_case("$store, a deadlock that does not, over several runs");
    enqueue(['meets']);
    for ($runs = 0; $runs < 20 && queued('expire = 0'); $runs++) {
        runner()->drain(queue(['meets' => deadlock(...)], ...$options, budget: 0.01, maxAttempts: 1));
    }
    same(11, count(array_keys(notes(), 'meets')));
    same([['queue:q', id_of('meets'), 'aside', 1, 0]], failures());

    start_case("$store, a permanent failure");
    enqueue(['gone', 'next']);
    $gone = ['gone' => fn () => throw new Hopeless('404')];
    has(runner(permanentException: Hopeless::class)->drain(queue($gone, ...$options)), succeeded: 1, setAside: 1);
    same([['gone'], 'Hopeless: 404'], [queued('expire = ' . ASIDE), value('SELECT error FROM drucron_failure')]);

    start_case("$store, waits of its own");
    enqueue(range(1, 30));
    $failing = queue(array_fill(1, 30, fn () => throw new Exception()), ...$options, backoff: [100, 1000]);
    foreach ([100, 1000, 1000] as $wait) {
        $before = time();
        has(runner()->drain($failing), failed: 30);
        [[$first, $last]] = sql('SELECT MIN(expire), MAX(expire) FROM queue');
        between($before + $wait, $last - $wait / 10, $first);
        between($first, time() + $wait * 1.25, $last);
        same([], sql('SELECT item FROM drucron_failure JOIN queue ON item = item_id WHERE due < expire'));
        end_leases();
    }

    start_case("$store, delays are counted until the item is done");
    enqueue(range(1, 30));
    sql("INSERT INTO drucron_failure (job, item, fingerprint, state, attempts, failed) VALUES ('queue:q', ?, 'another', 'failing', 5, 0)", id_of(20));
    foreach ([1, 2, 3] as $delays) {
        has(runner()->drain(queue(array_fill(1, 30, fn () => throw new Delay(60)), ...$options)), delayed: 30);
        same([['delayed', 0, $delays, 30]], sql('SELECT state, attempts, delays, COUNT(*) FROM drucron_failure GROUP BY 1, 2, 3'));
        end_leases();
    }
    has(runner()->drain(queue(...$options)), succeeded: 30);
    same([], failures());

    start_case("$store, retries are no sign of an outage");
    enqueue([1, 2, 3, 4, 5]);
    $some = queue(array_fill_keys([1, 2, 4, 5], fn () => throw new Exception()), ...$options);
    runner(historyCount: 10)->drain($some);
    end_leases();
    runner(historyCount: 10)->drain($some);
    same([[4, 2], [4, 4]], sql('SELECT failed, isolated FROM drucron_history ORDER BY id'));
}

start_case('the records of ids in a row are read and dropped together, and no others');
sql('ALTER TABLE queue AUTO_INCREMENT = 99800');
enqueue(range(1, $count = UNDER_VALGRIND ? 600 : 5000));
$record = "INSERT INTO drucron_failure (job, item, fingerprint, state, attempts, failed) SELECT ?, CONCAT(item_id, ?), CONCAT(created, ':', CRC32(data)), 'failing', 1, 0 FROM queue";
array_map(fn ($values) => sql($record, ...$values), [['queue:q', ''], ['queue:other', ''], ['queue:q', '00']]);
sql("UPDATE drucron_failure SET state = 'suspect' WHERE job = 'queue:q' AND item = ?", id_of(450));
sql('UPDATE queue SET expire = ? WHERE item_id IN (?, ?)', time() + 600, id_of(100), id_of(400));
runner()->drain(queue());
same([100, 400], queued());
same(450, array_slice(notes(), -1)[0]);
same([id_of(400), id_of(100)], column("SELECT item FROM drucron_failure WHERE job = 'queue:q' AND LENGTH(item) < 7 ORDER BY 1"));
same(2 * $count + 2, count(failures()));

$unread = new class () extends TableBackend {
    public function claim(int $lease): ?Item
    {
        [$id, $data] = sql('SELECT item_id, data FROM queue WHERE expire < ? ORDER BY 1', time())[0] ?? [null, null];
        sql('UPDATE queue SET expire = ? WHERE item_id = ?', time() + $lease, $id);
        return $id === null ? null : new Item($id, read: fn () => unserialize($data));
    }
};
foreach (['native' => [], 'portable' => ['native' => false, 'backend' => $unread]] as $store => $options) {
    start_case("$store, a payload that throws once");
    enqueue([new Drowsy()]);
    $queue = new Queue('q', fn (Drowsy $payload) => null, ...$options);
    Drowsy::$wakes = false;
    has(runner()->drain($queue), failed: 1, setAside: 0, error: 'LogicException: not now');
    Drowsy::$wakes = true;
    end_leases();
    has(runner()->drain($queue), succeeded: 1);
    same([[], []], [queued(), failures()]);
}

$endings = [
    'returns' => fn () => null,
    'is suspended' => fn () => throw new Suspend(),
    'asks for a delay' => fn () => throw new Delay(5),
    'is set aside' => fn () => throw new Hopeless(),
];
foreach ($endings as $ending => $end) {
    start_case("another item has its id and its expiry when it $ending");
    enqueue(['old']);
    runner(permanentException: Hopeless::class)->drain(queue(['old' => function () use ($end, &$row) {
        [$row] = sql('SELECT item_id, expire, created FROM queue');
        sql('TRUNCATE queue');
        sql("INSERT INTO queue (name, data, item_id, expire, created) VALUES ('q', ?, ?, ?, ?)", serialize('new'), ...$row);
        $end();
    }]));
    same([$row], sql('SELECT item_id, expire, created FROM queue'));
}

foreach ([[0], ['5'], [1.5], range(1, 21)] as $waits) {
    throws(ValueError::class, 'at most 20 integers', fn () => queue(backoff: $waits));
}

start_case('lost connections count against an item only from the eleventh on');
enqueue([1]);
$host = new TestHost(failed: fn () => true);
$cutOff = queue([1 => fn () => throw new Exception('Gone away')], maxAttempts: 1);
has(runner(host: $host)->drain($cutOff), failed: 0);
same([[1, 1], []], [take_notes(), queued('expire = 0')]);
for ($runs = 0; $runs < 20 && !queued('expire = ' . ASIDE); $runs++) {
    same(0, value('SELECT attempts FROM drucron_failure'));
    sql('UPDATE queue SET expire = 0');
    runner(host: $host)->drain($cutOff);
}
same(9, $runs);

echo "done\n";
?>
--EXPECT--
done
