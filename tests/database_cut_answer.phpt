--TEST--
An answer that is cut off at any byte is not taken for the whole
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
require __DIR__ . '/include/proxy.inc';

$proxy = new Proxy();
$server = new Child(function () use ($proxy) {
    $seen = [];
    $proxy->serve(function (string $statement) use (&$seen) {
        $isNew = !isset($seen[$statement]);
        $seen[$statement] = true;
        return $isNew && preg_match('/SELECT (\d+) AS bytes/', $statement, $match) ? (int) $match[1] : false;
    }, fn () => false);
});
$connection = connect(socket: $proxy->socket);
$connection->select('SELECT 1');
foreach (range(1, 80) as $bytes) {
    same([[(string) $bytes]], $connection->select("DO 1; SELECT $bytes AS bytes; DO 1"));
}
$server->kill();

echo "done\n";
?>
--EXPECT--
done
