--TEST--
The writes of an atomic queue's items happen exactly once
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
use Drucron\{Item, Queue, RenewableBackend, Transaction};

require __DIR__ . '/include/setup.inc';

class PdoTransaction extends PdoDatabase implements Transaction
{
    public array $ends = [];

    public function __construct(private ?Closure $beforeCommit = null)
    {
    }

    public function begin(): void
    {
        pdo()->beginTransaction();
    }

    public function isOpen(): bool
    {
        return pdo()->inTransaction();
    }

    public function mustCommit(): bool
    {
        return false;
    }

    public function prepare(): void
    {
    }

    public function commit(): void
    {
        $this->beforeCommit?->__invoke();
        if ($this->isOpen()) {
            pdo()->commit();
        }
    }

    public function rollBack(): bool
    {
        try {
            pdo()->exec('ROLLBACK');
            return false;
        } catch (PDOException) {
            forget_connection();
            return true;
        }
    }

    public function ended(bool $committed, bool $early): void
    {
        $this->ends[] = $early ? 'early' : ($committed ? 'commit' : 'rollback');
    }
}

class RenewableTable extends TableBackend implements RenewableBackend
{
    public function renew(Item $item, int $lease): bool
    {
        return (new PdoDatabase())->execute('UPDATE queue SET expire = ? WHERE item_id = ?', [time() + $lease, $item->id]) > 0;
    }
}

/** Each item writes a row, and then does what $actions has for it. */
function drain(array $store, array $actions = [], ?PdoTransaction $transaction = null, ...$options)
{
    $worker = function (int $payload) use ($actions) {
        sql('INSERT INTO sink VALUES (?)', $payload);
        ($actions[$payload] ?? fn () => null)();
    };
    $options += ['budget' => INF, 'lease' => 600, 'transaction' => $transaction ?? new PdoTransaction()];
    return runner(host: new TestHost(failed: fn () => false, died: fn () => null))->drain(new Queue('q', $worker, ...$store, ...$options));
}

function once(Closure $action): Closure
{
    $file = tempnam(SCRATCH, 'once');
    return fn () => @unlink($file) && $action();
}

function start(string $case)
{
    start_case($case);
    sql('DELETE FROM sink');
    enqueue(range(1, 60));
}

function written_once(int ...$but)
{
    same(array_values(array_diff(range(1, 60), $but)), array_column(new_pdo()->query('SELECT n FROM sink ORDER BY n')->fetchAll(), 0));
    same($but, queued());
    same([], sql('SELECT id FROM drucron_witness'));
}

function cut_connection()
{
    new_pdo()->exec('KILL ' . value('SELECT CONNECTION_ID()'));
}

sql('CREATE TABLE sink (n INT)');
$portable = ['native' => false, 'backend' => new RenewableTable()];
foreach (['native' => [], 'portable' => $portable] as $name => $store) {
    start("$name: several to a commit");
    has(drain($store, [], $transaction = new PdoTransaction()), succeeded: 60);
    written_once();
    between(2, 59, count($transaction->ends));

    start("$name: a slow item is followed by a commit");
    $seen = fn () => note(new_pdo()->query('SELECT MAX(n) FROM sink')->fetchColumn());
    drain($store, [40 => fn () => usleep(60000), 41 => $seen]);
    same([40], take_notes());

    start("$name: items that fail, wait or ask again");
    $report = drain($store, [
        20 => fn () => throw new Exception('Bad.'),
        21 => fn () => throw new Delay(600),
        40 => once(fn () => throw new Requeue()),
    ]);
    has($report, succeeded: 58, failed: 1, delayed: 1, requeued: 1);
    written_once(20, 21);
    same([20, 21], queued('expire > UNIX_TIMESTAMP() AND expire < UNIX_TIMESTAMP() + 1000'));
    same([['queue:q', id_of(20), 'failing', 1, 0], ['queue:q', id_of(21), 'delayed', 0, 0]], item_failures());

    start("$name: a change of schema");
    $change = fn () => sql('CREATE TABLE IF NOT EXISTS other (n INT)');
    has(drain($store, [20 => $change, 21 => $change], $transaction = new PdoTransaction()), succeeded: 60);
    written_once();
    same(2, array_count_values($transaction->ends)['early']);

    start("$name: a commit, and then a failure");
    drain($store, [20 => fn () => [sql('DELETE FROM sink WHERE n = 20'), pdo()->commit(), throw new Exception('Bad.')]]);
    written_once(20);

    $undoings = [
        'rolls back' => fn () => pdo()->rollBack(),
        'rolls back and begins again' => fn () => [pdo()->rollBack(), pdo()->beginTransaction()],
        'loses its connection and returns' => cut_connection(...),
        'loses its connection and throws' => fn () => [cut_connection(), sql('SELECT 1')],
    ];
    foreach ($undoings as $what => $undo) {
        start("$name: a worker that $what");
        drain($store, [20 => once($undo)]);
        end_leases();
        drain($store);
        written_once();
    }

    start("$name: a worker that empties its queue");
    drain($store, [1 => fn () => sql('DELETE FROM queue WHERE data = ?', serialize(1))]);
    written_once();

    $kills = [
        'in an item' => fn () => drain($store, [20 => kill_self(...)]),
        'before a commit' => fn () => drain($store, [], new PdoTransaction(fn () => value('SELECT MAX(n) FROM sink') > 20 && kill_self())),
    ];
    foreach ($kills as $when => $run) {
        start("$name: killed $when");
        same('signal 9', in_child($run));
        end_leases();
        drain($store);
        written_once();
    }
}

start('the heartbeat renews the lease');
$lease = fn () => new_pdo()->query('SELECT lease FROM drucron_owner')->fetchColumn();
has(drain([], [20 => function () use ($lease) {
    $before = $lease();
    await(fn () => $lease() !== $before);
}], lease: 2), succeeded: 60, requeued: 0);
written_once();

start('a process that was taken for dead does not commit');
$frozen = new Child(fn () => drain([], [20 => pause(...)]));
await_pause();
$frozen->signal(SIGSTOP);
runner()->rescue(value('SELECT id FROM drucron_owner'));
drain([]);
written_once();
$frozen->signal(SIGCONT);
proceed();
same('exit 0', $frozen->wait());
written_once();

throws(ValueError::class, 'RenewableBackend', fn () => drain(['native' => false, 'backend' => new TableBackend()]));

echo "done\n";
?>
--EXPECT--
done
