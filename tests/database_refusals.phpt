--TEST--
A server or proxy that refuses for a while is tried again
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

$connection = connect();
$connection->execute('CREATE TABLE tries (n INT) ENGINE = MyISAM');
foreach ([1040, 1203, 1226, 9001] as $error) {
    start_case("error $error");
    sql('DELETE FROM tries');
    sql('DROP PROCEDURE IF EXISTS refuse');
    pdo()->exec("CREATE PROCEDURE refuse() BEGIN INSERT INTO tries VALUES (1);
        IF (SELECT COUNT(*) FROM tries) < 4 THEN SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = $error; END IF; END");
    $connection->execute('CALL refuse()');
    same(4, value('SELECT COUNT(*) FROM tries'));
}

echo "done\n";
?>
--EXPECT--
done
