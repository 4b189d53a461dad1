--TEST--
The portable store and a Database written in PHP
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
use Drucron\{DatabaseException, Item, RunStatus, StopReason, Store};

require __DIR__ . '/include/setup.inc';

enqueue([1, 2, 3]);
$report = runner(new PdoDatabase())->run(
    [hook('hook', fn () => same([[0, 'hook']], sql('SELECT heartbeat, job FROM drucron_owner')))],
    [queue([2 => fn () => throw new Exception()], backend: new TableBackend())],
    finish(...),
);
same(['hook', 1, 2, 'queue:q failed: Exception', 3, 'finish'], take_notes());
has($report->queues['q'], store: Store::Portable, succeeded: 2, failed: 1);
same([['queue:q', id_of(2), 'failing', 1, 0]], failures());
nothing_is_locked();

start_case('ids that are not numbers');
$ids = ['uuid-1', '', str_repeat('x', 100), str_repeat('x', 101), "\xff", "a\0b"];
$backend = new class ($ids) extends TableBackend {
    public function __construct(private array $ids)
    {
    }

    public function claim(int $lease): ?Item
    {
        return $this->ids ? new Item(array_shift($this->ids), 1) : null;
    }
};
has(runner()->drain(queue([1 => fn () => throw new Exception()], native: false, backend: $backend)), failed: 6);
same(array_fill(0, 6, 1), array_column(failures(), 3));

start_case('a backend that throws ends only its own queue');
enqueue([1, 2], 'undeletable');
enqueue([3], 'sound');
$unreachable = new class extends TableBackend {
    public function claim(int $lease): ?Item
    {
        throw new RuntimeException('cannot claim');
    }
};
$undeletable = new class ('undeletable') extends TableBackend {
    public function delete(Item $item): void
    {
        throw new RuntimeException('cannot delete');
    }
};
$report = runner(host: new TestHost(failed: fn () => false))->run([], [
    queue([], 'unreachable', native: false, backend: $unreachable),
    queue([], 'undeletable', native: false, backend: $undeletable),
    queue([], 'sound'),
], finish(...));
same([1, 3, 'finish'], take_notes());
has($report->queues['unreachable'], stopReason: StopReason::Error, error: 'RuntimeException: cannot claim');
has($report->queues['undeletable'], stopReason: StopReason::Error, error: 'RuntimeException: cannot delete');
same([1, 2], queued());

start_case('a Database that throws');
$broken = new class extends PdoDatabase {
    public function execute(string $sql, array $values = []): int
    {
        throw new LogicException('read-only');
    }
};
throws(DatabaseException::class, 'LogicException: read-only', fn () => runner($broken)->run([hook('hook')]));
same([], take_notes());

start_case('without a heartbeat, silence on this host is no death');
$child = new Child(fn () => runner(new PdoDatabase())->run([hook('long', pause(...))]));
await_pause();
age_owners();
has(runner(new PdoDatabase())->run(), status: RunStatus::Locked);
$child->kill();
has(runner(new PdoDatabase())->run(), status: RunStatus::Completed);
same(['long', 'long died'], take_notes());

start_case("nor does a hook's child pass for its dead parent");
same('signal 9', in_child(fn () => runner(new PdoDatabase())->run([hook('forks', function () {
    new Child(pause(...));
    await_pause();
    kill_self();
})])));
has(runner(new PdoDatabase())->run(), status: RunStatus::Completed);
proceed();
await(fn () => !file_exists(SCRATCH . '/proceed-pause'));

echo "done\n";
?>
--EXPECT--
done
