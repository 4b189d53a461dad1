--TEST--
The example in docs/php-api.md prints what the page says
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

preg_match('/```php\n(.*?)```.*?```text\n(.*?)```/s', file_get_contents(__DIR__ . '/../docs/php-api.md'), $blocks);
putenv('DB_NAME=' . DATABASE);
foreach (['USER', 'PASSWORD', 'SOCKET'] as $name) {
    putenv("DB_$name=" . getenv("DRUCRON_TEST_$name"));
}
ob_start();
eval($blocks[1]);
same($blocks[2], ob_get_clean());
same(['nobody'], queued());

echo "done\n";
?>
--EXPECT--
done
