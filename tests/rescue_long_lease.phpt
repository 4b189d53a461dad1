--TEST--
An item that its backend refuses to take back is freed later, at whichever statement its process then dies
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
use Drucron\{Item, RenewableBackend};

require __DIR__ . '/include/setup.inc';

$backend = new class extends TableBackend implements RenewableBackend {
    public function renew(Item $item, int $lease): bool
    {
        return true;
    }

    public function release(Item $item): void
    {
        $GLOBALS['refused'] = true;
        throw new RuntimeException('The backend is away');
    }
};
$rescuer = new class extends TestHost {
    public function giveBack(string $job, string $item, string $fingerprint, int $heldUntil, int $from): bool
    {
        note("$job $item");
        return true;
    }
};

for ($statements = 0, $ending = 'signal 9'; $ending === 'signal 9'; $statements++) {
    start_case("a death after $statements statements");
    enqueue([1]);
    $database = new class ($statements) extends PdoDatabase {
        public function __construct(private int $left)
        {
        }

        public function execute(string $sql, array $values = []): int
        {
            if (isset($GLOBALS['refused']) && $this->left-- === 0) {
                kill_self();
            }
            return parent::execute($sql, $values);
        }
    };
    $queue = queue([1 => fn () => throw new Requeue()], native: false, backend: $backend);
    $ending = in_child(fn () => runner($database, new TestHost(failed: fn () => false))->drain($queue));
    runner(new PdoDatabase(), $rescuer)->rescue();
    same([1, 'queue:q ' . id_of(1)], array_values(array_unique(take_notes())));
    same([], sql('SELECT id FROM drucron_owner'));
}
between(4, 20, $statements);

echo "done\n";
?>
--EXPECT--
done
