<?php

// A small application: what Drupal is to the extension on a site.

use Drucron\{Database, DatabaseException, Hook, HookReport, Host, Item, LockService, Queue, QueueBackend, QueueReport};
use Drucron\{Runner, Settings};

class Requeue extends Exception
{
}

abstract class WithDelay extends Exception
{
    public function __construct(private int|float|null $delay = null)
    {
    }

    public function getDelay()
    {
        return $this->delay;
    }
}

class Delay extends WithDelay
{
}

class Suspend extends WithDelay
{
}

/** Notes what goes wrong. A closure given by a method's name takes that method's place. */
class TestHost extends Host
{
    private array $closures;

    public function __construct(Closure ...$closures)
    {
        $this->closures = $closures;
    }

    private function ask(string $method, Closure $otherwise, ...$arguments)
    {
        return ($this->closures[$method] ?? $otherwise)(...$arguments);
    }

    public function now(): int
    {
        return $this->ask('now', time(...));
    }

    public function inTransaction(): bool
    {
        return $this->ask('inTransaction', fn () => false);
    }

    public function starting(string $job): bool
    {
        return $this->ask('starting', fn () => true, $job);
    }

    public function failed(string $job, Throwable $error): bool
    {
        return (bool) $this->ask('failed', fn () => note("$job failed: " . $error::class), $job, $error);
    }

    public function isConflict(Throwable $error): bool
    {
        return $error instanceof PDOException && $error->getCode() === 40001;
    }

    public function suspended(string $job): void
    {
        $this->ask('suspended', fn () => null, $job);
    }

    public function progress(QueueReport $report): bool
    {
        return $this->ask('progress', fn () => true, $report);
    }

    public function finished(HookReport|QueueReport $report): void
    {
        $this->ask('finished', fn () => null, $report);
    }

    public function died(string $job, ?string $item, string $error): void
    {
        $this->ask('died', fn () => note("$job died"), $job, $item, $error);
    }

    public function setAside(string $job, string $item, string $error): void
    {
        $this->ask('setAside', fn () => note("$job set aside"), $job, $item, $error);
    }

    public function interrupting(): bool
    {
        return $this->ask('interrupting', fn () => true);
    }

    public function rollBack(): void
    {
        $this->ask('rollBack', fn () => null);
    }
}

/** The queue table, one item at a time, on pdo(). */
class TableBackend implements QueueBackend
{
    public function __construct(private string $name = 'q')
    {
    }

    public function claim(int $lease): ?Item
    {
        $free = 'expire < ' . time();
        $row = sql("SELECT item_id, data FROM queue WHERE name = ? AND $free ORDER BY created, item_id LIMIT 1", $this->name);
        if (!$row) {
            return null;
        }
        [[$id, $data]] = $row;
        sql('UPDATE queue SET expire = ? WHERE item_id = ?', time() + $lease, $id);
        $payload = @unserialize($data ?? '');
        return new Item($id, $payload, new stdClass(), $payload !== false || $data === 'b:0;');
    }

    public function delete(Item $item): void
    {
        sql('DELETE FROM queue WHERE item_id = ?', $item->id);
    }

    public function release(Item $item): void
    {
        sql('UPDATE queue SET expire = 0 WHERE item_id = ?', $item->id);
    }

    public function delay(Item $item, int $delay): void
    {
        sql('UPDATE queue SET expire = ? WHERE item_id = ?', time() + $delay, $item->id);
    }

    public function setAside(Item $item): void
    {
        sql('UPDATE queue SET expire = ? WHERE item_id = ?', ASIDE, $item->id);
    }
}

class PdoDatabase implements Database
{
    public function select(string $sql, array $values = []): array
    {
        return $this->run($sql, $values)->fetchAll(PDO::FETCH_NUM);
    }

    public function execute(string $sql, array $values = []): int
    {
        return $this->run($sql, $values)->rowCount();
    }

    private function run(string $sql, array $values): PDOStatement
    {
        $words = ['{now}' => 'ROUND(UNIX_TIMESTAMP(NOW(3)) * 1000)', '{for_update}' => 'FOR UPDATE', '{data_hash}' => 'SHA2(data, 256)'];
        try {
            $query = pdo()->prepare(strtr($sql, $words + ['{' => '', '}' => '']));
            $query->execute($values);
            return $query;
        } catch (PDOException $error) {
            $codes = [1062 => DatabaseException::DUPLICATE, 1146 => DatabaseException::MISSING_TABLE];
            throw new DatabaseException($error->getMessage(), $codes[$error->errorInfo[1]] ?? 0);
        }
    }
}

function runner(?Database $database = null, ?Host $host = null, ?LockService $lockService = null, ...$settings): Runner
{
    $settings += ['requeueException' => Requeue::class, 'delayException' => Delay::class, 'suspendException' => Suspend::class];
    return new Runner($database ?? connect(), new Settings(...$settings), $host ?? new TestHost(), $lockService);
}

/** A hook that notes its id, and then does $more. */
function hook(string $id, ?Closure $more = null, ...$options): Hook
{
    return new Hook($id, function () use ($id, $more) {
        note($id);
        if ($more) {
            $more();
        }
    }, ...$options);
}

/** A queue whose worker notes each payload, and then does what $actions has for it. */
function queue(array $actions = [], string $name = 'q', ...$options): Queue
{
    return new Queue($name, function ($payload) use ($actions) {
        note($payload);
        ($actions[is_int($payload) || is_string($payload) ? $payload : ''] ?? fn () => null)();
    }, ...$options + ['budget' => INF, 'lease' => 600]);
}

/** The options of queue() for each store. */
function stores(string $name = 'q'): array
{
    return ['native' => [], 'portable' => ['native' => false, 'backend' => new TableBackend($name)]];
}

function finish()
{
    note('finish');
}
