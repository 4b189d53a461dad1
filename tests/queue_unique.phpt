--TEST--
Of a unique queue's identical items, one is worked, unless a copy may know something that its twin did not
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
require __DIR__ . '/include/setup.inc';

function insert(PDO $pdo, $payload)
{
    $pdo->prepare("INSERT INTO queue (name, data, created) VALUES ('q', ?, 1)")->execute([serialize($payload)]);
}

/** An action that is played at the first delivery alone. */
function once(Closure $action): Closure
{
    return function () use (&$action) {
        [$first, $action] = [$action, fn () => null];
        $first();
    };
}

$cases = [
    'native' => [connect(), stores()['native']],
    'native, repeatable read' => [connect(initCommands: ['SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ']), []],
    'portable' => [connect(), stores()['portable']],
    "the host's database" => [new PdoDatabase(), stores()['portable']],
];
foreach ($cases as $name => [$database, $store]) {
    $drain = fn (array $actions = [], ...$options) => runner($database)->drain(queue($actions, ...$store + $options + ['unique' => true]));

    start_case("$name: copies");
    // The last two have the same CRC32 and length.
    $distinct = ['a', 'A', 'a ', 1, '1', ['a'], str_repeat('x', 70000) . 1, str_repeat('x', 70000) . 2, 'ecylwtxz', 'epdnndzu'];
    enqueue([...$distinct, ...array_reverse($distinct), ...array_fill(0, 1200, 'a'), 'z']);
    enqueue(['a', 'a'], 'other');
    has($drain(), succeeded: 11);
    same([...$distinct, 'z'], take_notes());
    same(['a', 'a'], queued());

    start_case("$name: a copy that is committed after its twin has started, though its id is lower");
    $late = new_pdo();
    $late->beginTransaction();
    insert($late, 'a');
    insert($late, 'a');
    enqueue(['a', 'b']);
    $drain(['a' => once($late->commit(...))]);
    same(['a' => 2, 'b' => 1], array_count_values(take_notes()));

    start_case("$name: copies that come during the run");
    enqueue(['a', 'b', 'c', 'd', 'e']);
    $drain(['a' => once(fn () => enqueue(['e', 'a', 'f', 'a', 'f']))]);
    same(['a', 'b', 'c', 'd', 'e', 'a', 'f'], take_notes());

    start_case("$name: twins that are running, delayed or set aside");
    enqueue(['running', 'delayed', 'aside']);
    sql('UPDATE queue SET expire = IF(data = ?, ?, ?)', serialize('aside'), ASIDE, time() + 600);
    enqueue(['running', 'delayed', 'aside', 'delayed']);
    sql('UPDATE queue SET expire = ? ORDER BY item_id DESC LIMIT 1', time() + 600);
    $drain();
    same(['running', 'delayed', 'aside'], take_notes());
    same(['running', 'delayed', 'aside', 'delayed'], queued());
    end_leases();
    sql('UPDATE queue SET expire = 0 WHERE expire = 1');
    $drain();
    same(['running', 'delayed'], take_notes());

    start_case("$name: the one that stays fails, and stands for all");
    enqueue(['a', 'a', 'a']);
    has($drain(['a' => fn () => throw new Exception()]), failed: 1);
    same(['a'], queued());

    start_case("$name: ids that come again for other payloads");
    sql('TRUNCATE queue');
    enqueue(['x', 'a', 'a']);
    sql('UPDATE queue SET expire = ? WHERE item_id = 3', time() + 600);
    $drain(['x' => fn () => sql('UPDATE queue SET data = ?, expire = 0 WHERE item_id = 3', serialize('b'))]);
    same(['x', 'a', 'b'], take_notes());
}

// Payloads of 100 kB make a queue large.
$large = fn (int ...$numbers) => array_map(fn (int $number) => sprintf('%03d', $number) . str_repeat('x', 100000), $numbers);
$add = fn (int ...$numbers) => array_map(fn (string $payload) => insert(pdo(), $payload), $large(...$numbers));
foreach (array_diff_key($cases, ['native, repeatable read' => 0]) as $name => [$database, $store]) {
    $worked = [];
    $turn = function (int $items = 0) use ($database, $store, &$worked) {
        $worker = function (string $payload) use (&$worked) {
            $worked[] = (int) $payload;
        };
        runner($database)->drain(new Drucron\Queue('q', $worker, ...$store, budget: INF, unique: true, itemLimit: $items));
    };
    $change = fn (int $from, int $to) => sql('UPDATE queue SET data = ? WHERE data = ?', ...array_map(serialize(...), $large($to, $from)));

    start_case("$name: later turns of a large queue read only its tail, and still find the copies");
    $add(...range(1, 30), ...[20], ...range(31, 80), ...[5, 40]);
    $delayed = value('SELECT MIN(item_id) + 30 FROM queue');
    sql('UPDATE queue SET expire = ? WHERE item_id = ?', time() + 600, $delayed);
    $turn(2);
    same(79, count(column('SELECT item_id FROM queue')));
    // A turn that read the whole queue would delete one of these.
    $change(50, 49);
    $turn(1);
    same(78, count(column('SELECT item_id FROM queue')));
    $change(49, 50);
    sql('UPDATE queue SET data = ? WHERE data = ? LIMIT 1', ...array_map(serialize(...), $large(49, 50)));
    sql('UPDATE queue SET expire = 0');
    $add(1, 10, 10, 45, 80, 81, 81);
    $turn();
    same([...range(1, 80), 1, 81], $worked);

    start_case("$name: what is known of a large queue does not hold for its successor");
    foreach ([range(1, 60), array_fill(0, 60, 7)] as $numbers) {
        sql('TRUNCATE queue');
        $add(...$numbers);
        $turn(1);
    }
    same([], queued());
}

start_case('three processes');
enqueue(array_merge(...array_fill(0, 5, range(1, 300))));
$children = array_map(fn () => new Child(fn () => runner()->drain(queue(unique: true, concurrency: 3))), range(1, 3));
array_map(fn (Child $child) => $child->wait(), $children);
$worked = take_notes();
sort($worked);
same(range(1, 300), $worked);

// Whatever the timing, the last run of each payload must see the last change that was made for it.
start_case('changes while two processes work');
sql('CREATE TABLE version (id INT PRIMARY KEY, number INT NOT NULL, seen INT NOT NULL) ENGINE = InnoDB');
sql('INSERT INTO version VALUES (1, 0, 0), (2, 0, 0), (3, 0, 0)');
$look = fn (int $id) => fn () => sql('UPDATE version SET seen = GREATEST(seen, ? + 0) WHERE id = ?', value('SELECT number FROM version WHERE id = ?', $id), $id);
$children = array_map(fn () => new Child(function () use ($look) {
    while (!in_array('stop', notes(), true)) {
        runner()->drain(queue([1 => $look(1), $look(2), $look(3)], unique: true, concurrency: 2));
    }
}), range(1, 2));
mt_srand(21);
for ($round = 0; $round < 25; $round++) {
    for ($change = 0; $change < 6; $change++) {
        pdo()->beginTransaction();
        insert(pdo(), $id = mt_rand(1, 3));
        usleep(mt_rand(0, 1500));
        sql('UPDATE version SET number = number + 1 WHERE id = ?', $id);
        pdo()->commit();
    }
    await(fn () => !queued());
    same([], column('SELECT id FROM version WHERE seen < number'));
}
note('stop');
array_map(fn (Child $child) => $child->wait(), $children);
echo "done\n";
?>
--EXPECT--
done
