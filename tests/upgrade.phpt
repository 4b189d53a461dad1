--TEST--
The tables of release 1 can be brought up to date, with their failures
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

$columns = fn () => sql('SELECT table_name, column_name, column_type FROM information_schema.columns WHERE table_schema = ? ORDER BY 1, 2', DATABASE);
$current = $columns();
enqueue(['bad']);
runner()->drain(queue(['bad' => fn () => throw new Exception()]));
// What format 4 has added.
sql('DROP TABLE drucron_witness');
sql('ALTER TABLE drucron_owner DROP done');
sql('ALTER TABLE drucron_pace DROP streak, DROP rests, DROP suspects');
// What format 3 had added.
sql('ALTER TABLE drucron_failure ADD KEY item (item), DROP delays, DROP conflicts');
sql('ALTER TABLE drucron_history DROP isolated');
sql('DROP TABLE drucron_distinct, drucron_rotation');
sql('ALTER TABLE drucron_owner DROP doubted, DROP lock_id');
sql('ALTER TABLE drucron_pace CHANGE next_start slot BIGINT, DROP spacing, DROP suspended_until, DROP held_by');
// What format 2 had added.
sql('ALTER TABLE drucron_owner DROP KEY job_item, DROP lock_until, DROP fingerprint, DROP held_until, DROP newest');
sql('ALTER TABLE drucron_owner DROP job_since, DROP fair, CHANGE cron_lock gate SMALLINT, CHANGE fence turn BIGINT');
sql('ALTER TABLE drucron_failure DROP fingerprint, DROP due, DROP payload');

foreach ([2, 3, 4] as $format) {
    array_map(pdo()->exec(...), array_filter(array_map(trim(...), explode(";\n", file_get_contents(__DIR__ . "/../upgrade-$format.sql")))));
}
same($current, $columns());
end_leases();
runner()->drain(queue(['bad' => fn () => throw new Exception()]));
same([['queue:q', id_of('bad'), 'failing', 2, 0]], failures());

echo "done\n";
?>
--EXPECT--
done
