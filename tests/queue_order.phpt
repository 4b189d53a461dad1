--TEST--
Items go by age, and those that turn up behind the cursor are found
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

foreach (stores() as $store => $options) {
    start_case($store);
    enqueue(['young', 'leased', 'expired', 'old', 'freed', ...range(1, 20)]);
    enqueue(['other'], 'other');
    sql('UPDATE queue SET created = 2 WHERE item_id = ?', id_of('young'));
    sql('UPDATE queue SET created = 0 WHERE item_id = ?', id_of('old'));
    sql('UPDATE queue SET expire = ? WHERE item_id IN (?, ?)', time() + 600, id_of('leased'), id_of('freed'));
    sql('UPDATE queue SET expire = ? WHERE item_id = ?', time() - 5, id_of('expired'));
    runner()->drain(queue(['young' => function () {
        sql('UPDATE queue SET expire = 0 WHERE item_id = ?', id_of('freed'));
        enqueue(['added']);
    }], ...$options));
    same(['old', 'expired', ...range(1, 20), 'young', 'freed', 'added'], take_notes());
    same(['leased', 'other'], queued());
}

start_case('the queue is cleared during a long item');
enqueue(range(1, 100));
runner()->drain(queue([40 => function () {
    sql('DELETE FROM queue');
    usleep(300_000);
}]));
same(range(1, 40), take_notes());

start_case("the host's clock, and a table without core's index");
sql('ALTER TABLE queue DROP KEY name_created');
enqueue([1, 2]);
$actions = [1 => fn () => throw new Delay(70), 2 => fn () => throw new Exception()];
runner(host: new TestHost(now: fn () => 5000))->drain(queue($actions));
same(5070, value('SELECT expire FROM queue WHERE item_id = ?', id_of(1)));
between(5599, 5660, value('SELECT expire FROM queue WHERE item_id = ?', id_of(2)));

echo "done\n";
?>
--EXPECT--
done
