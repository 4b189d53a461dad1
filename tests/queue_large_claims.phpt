--TEST--
Large claims need one connection, and hold beside a rival and when their answers are lost
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('the size of a claim follows the speed of the worker');
?>
--FILE--
<?php
require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/proxy.inc';

start_case('the server grants no second connection');
enqueue(range(1, 6000));
sql("CREATE USER IF NOT EXISTS phpt_single IDENTIFIED BY 'x' WITH MAX_USER_CONNECTIONS 1");
sql('GRANT ALL ON ' . DATABASE . '.* TO phpt_single');
runner(connect(username: 'phpt_single', password: 'x'))->drain(queue());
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

start_case('the answers to claims are lost');
enqueue(range(1, 6000));
$proxy = new Proxy();
$child = new Child(fn () => runner(connect(socket: $proxy->socket))->drain(queue()));
$lost = 0;
$proxy->serve(function ($statement) use (&$lost) {
    return str_contains($statement, 'SET @missing') && ++$lost % 2;
}, fn () => $child->ending() !== null);
between(4, 1000, $lost);
same([range(1, 6000), []], [take_notes(), queued()]);

echo "done\n";
?>
--EXPECT--
done
