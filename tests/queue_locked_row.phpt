--TEST--
An item that another transaction keeps locked does not hold up the rest of its queue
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

// The first is met by a claim of one item, and the others by a large claim.
foreach ([[1], [700, 701, 1500]] as $locked) {
    start_case('locked: ' . implode(', ', $locked));
    enqueue(range(1, 2000));
    $caller = new_pdo();
    $caller->beginTransaction();
    foreach ($locked as $number) {
        $caller->query('SELECT 1 FROM queue WHERE item_id = ' . id_of($number) . ' FOR UPDATE');
    }
    has(runner()->drain(queue()), succeeded: 2000 - count($locked));
    same(array_values(array_diff(range(1, 2000), $locked)), take_notes());
    same($locked, queued('expire = 0'));
    nothing_is_locked();
    $caller->commit();
    runner()->drain(queue());
    same($locked, take_notes());
}

start_case('its delay is over, and it has a twin');
enqueue([1, 2, 3, 3, 4]);
sql('UPDATE queue SET expire = 1 WHERE item_id <= ?', id_of(2));
$caller->beginTransaction();
foreach ([id_of(1), id_of(4) - 1] as $id) {
    $caller->query("SELECT 1 FROM queue WHERE item_id = $id FOR UPDATE");
}
runner()->drain(queue(unique: true));
same([2, 3, 4], take_notes());
same([1, 3], queued());
$caller->commit();
echo "done\n";
?>
--EXPECT--
done
