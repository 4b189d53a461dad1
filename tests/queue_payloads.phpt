--TEST--
A payload that cannot be read is set aside, and every other reaches the worker unchanged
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
use Drucron\Queue;

require __DIR__ . '/include/setup.inc';

$readable = [false, null, 0, '', "\0\xff'\\?{now}", 1.5, ['a' => [true]], new ArrayObject([1])];
foreach (stores() as $store => $options) {
    start_case($store);
    $unreadable = ['garbage', 'a:2:{i:0;i:1;', '', null, ...($options ? [] : ['O:7:"Closure":0:{}'])];
    foreach ($unreadable as $data) {
        sql("INSERT INTO queue (name, data) VALUES ('q', ?)", $data);
    }
    enqueue($readable);
    $seen = [];
    $queue = new Queue('q', function ($payload) use (&$seen) {
        $seen[] = serialize($payload);
    }, INF, ...$options);
    has(@runner()->drain($queue), succeeded: count($readable), setAside: count($unreadable));
    same(array_map(serialize(...), $readable), $seen);
    same($unreadable, column('SELECT data FROM queue ORDER BY item_id'));
    same(array_fill(0, count($unreadable), 'aside'), array_column(failures(), 2));
    end_leases();
    has(runner()->drain($queue), succeeded: 0, failed: 0);
}

start_case('no payload in a trace');
ini_set('zend.exception_ignore_args', '0');
ini_set('zend.exception_string_param_max_len', '100');
enqueue(['top secret']);
$host = new TestHost(failed: fn ($job, $error) => note((string) $error));
runner(host: $host)->drain(new Queue('q', fn ($payload) => throw new Exception()));
contains('closure', notes()[0]);
lacks('top secret', notes()[0]);
contains('shown', (fn ($argument) => new Exception())('shown')->getTraceAsString());

echo "done\n";
?>
--EXPECT--
done
