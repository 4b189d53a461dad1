<?php

// The test's database, seen through PDO so that the extension is not its own witness.

define('DATABASE', 'phpt_' . preg_replace('/\W/', '_', basename($_SERVER['SCRIPT_FILENAME'], '.php')));
const ASIDE = 253402300799;
const TABLES = ['queue', 'semaphore', 'drucron_owner', 'drucron_failure', 'drucron_pace', 'drucron_distinct', 'drucron_witness', 'drucron_rotation', 'drucron_history'];

function new_pdo(?string $database = DATABASE): PDO
{
    return new PDO(
        'mysql:charset=utf8mb4;unix_socket=' . getenv('DRUCRON_TEST_SOCKET') . ($database ? ";dbname=$database" : ''),
        getenv('DRUCRON_TEST_USER'),
        getenv('DRUCRON_TEST_PASSWORD'),
        [(PHP_VERSION_ID < 80400 ? PDO::MYSQL_ATTR_FOUND_ROWS : Pdo\Mysql::ATTR_FOUND_ROWS) => true],
    );
}

function pdo(): PDO
{
    return $GLOBALS['test_pdo'] ??= new_pdo();
}

function forget_connection()
{
    unset($GLOBALS['test_pdo']);
}

function create_database()
{
    new_pdo(null)->exec('DROP DATABASE IF EXISTS ' . DATABASE . '; CREATE DATABASE ' . DATABASE);
    forget_connection();
    pdo()->exec(file_get_contents(__DIR__ . '/../../schema.sql'));
}

/** Empties the tables and the notes. $case then labels what fails. */
function start_case(string $case)
{
    $GLOBALS['case'] = $case;
    lose_host();
    foreach (TABLES as $table) {
        sql("DELETE FROM $table");
    }
    take_notes();
}

function connect(...$options): Drucron\Connection
{
    return new Drucron\Connection(...$options + [
        'database' => DATABASE,
        'username' => getenv('DRUCRON_TEST_USER'),
        'password' => getenv('DRUCRON_TEST_PASSWORD'),
        'socket' => getenv('DRUCRON_TEST_SOCKET'),
        'port' => (int) getenv('DRUCRON_TEST_PORT'),
    ]);
}

function sql(string $statement, ...$values): array
{
    $query = pdo()->prepare($statement);
    $query->execute($values);
    return $query->fetchAll(PDO::FETCH_NUM);
}

function column(string $statement, ...$values): array
{
    return array_column(sql($statement, ...$values), 0);
}

function value(string $statement, ...$values)
{
    return sql($statement, ...$values)[0][0] ?? null;
}

function enqueue(array $payloads, string $queue = 'q')
{
    foreach (array_chunk($payloads, 1000) as $chunk) {
        sql(
            'INSERT INTO queue (name, data, created) VALUES ' . implode(',', array_fill(0, count($chunk), '(?, ?, 1)')),
            ...array_merge(...array_map(fn ($payload) => [$queue, serialize($payload)], $chunk)),
        );
    }
}

/** The payloads that are left, in order. */
function queued(string $condition = 'TRUE'): array
{
    return array_map(unserialize(...), column("SELECT data FROM queue WHERE $condition ORDER BY created, item_id"));
}

function id_of($payload): string
{
    return (string) value('SELECT item_id FROM queue WHERE data = ?', serialize($payload));
}

/** Stands for the time that ends every lease and delay. */
function end_leases()
{
    sql('UPDATE queue SET expire = 1 WHERE expire BETWEEN 1 AND ?', ASIDE - 1);
}

function failures(): array
{
    return sql('SELECT job, item, state, attempts, deaths FROM drucron_failure ORDER BY job, item');
}

function item_failures(): array
{
    return array_values(array_filter(failures(), fn ($row) => $row[1] !== ''));
}

function nothing_is_locked()
{
    same([], sql('SELECT id, job FROM drucron_owner'));
    same([], sql('SELECT name, value FROM semaphore'));
}

/** Without their flight recorders, the owners look as they do from another host. */
function lose_host()
{
    foreach (column('SELECT id FROM drucron_owner') as $owner) {
        @unlink("/dev/shm/drucron-$owner");
    }
}

/** Stands for the silence of owners that will not beat again, and spares a rescuer its wait for one. */
function age_owners()
{
    sql('UPDATE drucron_owner SET beat = beat - patience - 1, heartbeat = 0');
}

/** The ids of the test's connections, but for pdo()'s. */
function other_connections(): array
{
    return column('SELECT id FROM information_schema.processlist WHERE db = ? AND id <> CONNECTION_ID()', DATABASE);
}

/** Waits for the heartbeat's connection, which would be gone too soon if its row were not locked meanwhile. */
function await_heartbeat_connection()
{
    sql('BEGIN');
    sql('SELECT id FROM drucron_owner FOR UPDATE');
    await(fn () => count(other_connections()) >= 2);
    sql('COMMIT');
}
