<?php

/** @generate-class-entries */

// The API of the extension. Times are in seconds. tools/arginfo turns this file into drucron_arginfo.h.

namespace Drucron;

/** A statement failed, after any retries. The message never has the password. */
final class DatabaseException extends \RuntimeException
{
    /**
     * The code when a unique key refused a write.
     * @var int
     */
    public const DUPLICATE = 1;

    /**
     * The code when a table does not exist.
     * @var int
     */
    public const MISSING_TABLE = 2;

    /**
     * Only for the end of a Transaction: a deadlock or a lock timeout, which is not its item's fault.
     * @var int
     */
    public const CONFLICT = 3;
}

/** Job processes do not start, or end before they have booted. */
final class StartException extends \RuntimeException
{
}

/** What Host::failed() gets for a hook or worker that was over its time limit. Their own code never sees it. */
final class TimeLimitExceeded extends \Error
{
}

/**
 * Where locks, owners and failures are kept.
 *
 * In a statement, {name} is a table, {now} the server's clock in Unix milliseconds, and ? the next value.
 * {for_update} is FOR UPDATE, or nothing where a statement locks the whole database.
 * {data_hash} is a hexadecimal hash of the column data, such as MD5(data).
 * Failures are thrown as DatabaseException with the right code.
 */
interface Database
{
    /**
     * @phpstan-param list<string> $values
     * @phpstan-return list<list<scalar|null>>
     */
    public function select(string $sql, array $values = []): array;

    /**
     * Returns the number of rows matched, changed or not.
     * @phpstan-param list<string> $values
     */
    public function execute(string $sql, array $values = []): int;
}

/**
 * The workers' own connection, for an atomic queue. It must reach the runner's tables and the queue's items.
 *
 * A transaction is begin(), items, prepare(), commit() and ended(). rollBack() can come at any point before ended().
 */
interface Transaction extends Database
{
    public function begin(): void;

    /** False once a worker, the server or a lost connection has ended it. Asked after every item. */
    public function isOpen(): bool;

    /** Whether an item has done what cannot be rolled back, and must not run again for another's failure. */
    public function mustCommit(): bool;

    /** The last chance to write in it. */
    public function prepare(): void;

    /** Does nothing if it has ended. */
    public function commit(): void;

    /** The same. Returns whether the connection had been lost, and leaves one that works. */
    public function rollBack(): bool;

    /** With $early, a worker has committed some of it, by itself or by changing the schema. */
    public function ended(bool $committed, bool $early): void;
}

/**
 * How to encrypt a Connection. A server that will not is refused.
 * @strict-properties
 * @not-serializable
 */
final class Tls
{
    public readonly ?string $ca;
    public readonly ?string $caPath;
    public readonly ?string $certificate;
    public readonly ?string $key;
    public readonly ?string $cipher;
    /** Whether to check the server's certificate and name. */
    public readonly bool $verify;

    /** @implementation-alias Drucron\Settings::__construct */
    public function __construct(
        ?string $ca = null,
        ?string $caPath = null,
        ?string $certificate = null,
        ?string $key = null,
        ?string $cipher = null,
        bool $verify = true,
    ) {}
}

/**
 * The extension's own connection to MySQL or MariaDB, which enables the native store and the heartbeat.
 *
 * It opens on first use. Once it has worked, it reconnects and repeats a statement for up to $retryFor.
 * @strict-properties
 * @not-serializable
 */
final class Connection implements Database
{
    /**
     * @param string|null $socket Wins over host and port.
     * @param string $prefix Of table names. A dot ends a database name.
     * @phpstan-param array<string> $initCommands Run on every new connection.
     */
    public function __construct(
        string $database,
        string $username,
        #[\SensitiveParameter] string $password = "",
        string $host = "127.0.0.1",
        int $port = 3306,
        ?string $socket = null,
        string $prefix = "",
        array $initCommands = [],
        ?Tls $tls = null,
        float $retryFor = 30.0,
    ) {}

    /**
     * @phpstan-param list<string> $values
     * @phpstan-return list<list<string|null>>
     */
    public function select(string $sql, array $values = []): array {}

    /** @phpstan-param list<string> $values */
    public function execute(string $sql, array $values = []): int {}
}

/**
 * @strict-properties
 * @not-serializable
 */
final class LockHolder
{
    public readonly string $id;
    /** Unix time. */
    public readonly float $expires;

    private function __construct() {}
}

/**
 * Named locks in Drupal's semaphore table. Names are 1 to 255 ASCII characters.
 *
 * What it still holds is released when it is destroyed.
 * @strict-properties
 * @not-serializable
 */
final class Lock
{
    /** What LockHolder::$id is for this object's locks. */
    public readonly string $id;

    public function __construct(Database $database) {}

    /** False when another holds it. */
    public function acquire(string $name, float $lifetime = 30.0): bool {}

    /** False when it is no longer ours. */
    public function extend(string $name, float $lifetime = 30.0): bool {}

    public function release(string $name): void {}

    /** True as soon as nobody holds it; false after the timeout. */
    public function wait(string $name, float $timeout = 30.0): bool {}

    public function holder(string $name): ?LockHolder {}
}

/** The lock "cron" of a site that keeps its locks somewhere else than the semaphore table. */
interface LockService
{
    /** Takes the lock, or extends it if it is ours. It may count as ours if any runner has taken it. */
    public function acquire(float $lifetime): bool;

    public function release(): void;
}

/**
 * An item of a portable queue.
 * @strict-properties
 * @not-serializable
 */
final class Item
{
    public readonly int|string $id;
    public readonly mixed $data;
    /** For the backend's own use. Null for an item that the native store claimed and hands over. */
    public readonly ?object $original;
    /** False sets the item aside undelivered. */
    public readonly bool $readable;
    /** Up to 64 bytes that tell it from an earlier item with the same id, whose failures are not its own. */
    public readonly string $fingerprint;
    /** Returns the payload in place of $data. It runs as part of the delivery, so what it does is blamed on the item. */
    public readonly ?\Closure $read;

    /** @implementation-alias Drucron\Settings::__construct */
    public function __construct(
        int|string $id,
        mixed $data = null,
        ?object $original = null,
        bool $readable = true,
        string $fingerprint = "",
        ?\Closure $read = null,
    ) {}
}

/** The portable store: any queue, one item at a time. */
interface QueueBackend
{
    public function claim(int $lease): ?Item;

    public function delete(Item $item): void;

    public function release(Item $item): void;

    /** A queue that cannot delay leaves the item leased. */
    public function delay(Item $item, int $delay): void;

    /** Keep it from consumers for as long as it can still be returned. If it comes back, it is set aside again. */
    public function setAside(Item $item): void;
}

/**
 * A backend that can change a lease. An item then runs under one of a day, which the runner ends when the
 * worker does, and Host::giveBack() when the process has died.
 */
interface RenewableBackend extends QueueBackend
{
    /** Makes the lease end so many seconds from now. False when the item is no longer this process's. */
    public function renew(Item $item, int $lease): bool;
}

/**
 * @strict-properties
 * @not-serializable
 */
final class Hook
{
    /** Up to 300 bytes, and not starting with "queue:" or "backlog:". */
    public readonly string $id;
    public readonly \Closure $callback;
    /** 0 for none. */
    public readonly float $timeLimit;

    /** @implementation-alias Drucron\Settings::__construct */
    public function __construct(string $id, \Closure $callback, float $timeLimit = 0.0) {}
}

/**
 * A queue and its worker. Its job id is "queue:" and its name.
 * @strict-properties
 * @not-serializable
 */
final class Queue
{
    public readonly string $name;
    /** Gets each item's payload. */
    public readonly \Closure $worker;
    /** Working time in one run, checked between items. INF for no limit. */
    public readonly float $budget;
    public readonly int $lease;
    /** Used where the native store is not, and while Host::inTransaction(). */
    public readonly ?QueueBackend $backend;
    /** Whether the items are in the queue table of the runner's Connection. */
    public readonly bool $native;
    /** Stop after so many successes; 0 for no limit. */
    public readonly int $itemLimit;
    /** Of one item; 0 for none. */
    public readonly float $timeLimit;
    /** How many processes may work the queue at once, over all hosts. */
    public readonly int $concurrency;
    /** Set an item aside after so many failures; 0 for never. */
    public readonly int $maxAttempts;
    /** Delete every item before the next starts, however fast. */
    public readonly bool $commitEach;
    /** Called once before the first item, to build the worker. A failure or a death in it is this queue's. */
    public readonly ?\Closure $prepare;
    /** The least time between the starts of two items, over all hosts; 0 for no rate limit. */
    public readonly float $interval;
    /**
     * Up to 20 waits after an item's first, second and later failures, in place of those of Settings. The last
     * is repeated, and each is up to a quarter longer at random.
     * @phpstan-var list<int>
     */
    public readonly array $backoff;
    /** Of identical payloads that are waiting, work only one. */
    public readonly bool $unique;
    /** Makes it atomic: its items run, several at a time, in this transaction, which also deletes them. */
    public readonly ?Transaction $transaction;
    /** For a try by hand: no pause, suspension or failure record holds an item back, and only a death is recorded. */
    public readonly bool $byHand;
    /** In a run it stays behind the queues before it, even one that has suspended, as they may add to it. */
    public readonly bool $followsAll;

    /**
     * @implementation-alias Drucron\Settings::__construct
     * @phpstan-param list<int> $backoff
     */
    public function __construct(
        string $name,
        \Closure $worker,
        float $budget = 15.0,
        int $lease = 15,
        ?QueueBackend $backend = null,
        bool $native = true,
        int $itemLimit = 0,
        float $timeLimit = 0.0,
        int $concurrency = 1,
        int $maxAttempts = 0,
        bool $commitEach = false,
        ?\Closure $prepare = null,
        float $interval = 0.0,
        array $backoff = [],
        bool $unique = false,
        ?Transaction $transaction = null,
        bool $byHand = false,
        bool $followsAll = false,
    ) {}
}

/**
 * Work that the application stores itself, and does a batch at a time. It stands wherever a Queue can.
 *
 * Its job id, which is also the name in its reports, is "backlog:" and its name.
 * @strict-properties
 * @not-serializable
 */
final class Backlog
{
    public readonly string $name;
    /** Gets the most items that it may take, the id of this process's owner and this object. Returns a BatchResult. */
    public readonly \Closure $worker;
    /** This and the rest are as in Queue, with the time limit for one batch. */
    public readonly float $budget;
    public readonly int $itemLimit;
    public readonly float $timeLimit;
    public readonly int $concurrency;
    public readonly float $interval;
    public readonly int $maxAttempts;
    /** @phpstan-var list<int> */
    public readonly array $backoff;
    /** How many permits of the rate add up for one batch. With 0, a permit is for a batch of any size. */
    public readonly int $burst;
    /** The seconds between two cron runs, by which the waits after failures go. */
    public readonly float $pace;
    /** So many items that fail in a row make an outage; 0 for none. */
    public readonly int $failuresBeforeRest;
    /** Whether another process may start beside one that hangs. */
    public readonly bool $parallel;

    /**
     * @phpstan-param list<int> $backoff
     * @implementation-alias Drucron\Settings::__construct
     */
    public function __construct(
        string $name,
        \Closure $worker,
        float $budget = 15.0,
        int $itemLimit = 0,
        float $timeLimit = 0.0,
        int $concurrency = 1,
        float $interval = 0.0,
        int $maxAttempts = 0,
        array $backoff = [],
        int $burst = 1,
        float $pace = 900.0,
        int $failuresBeforeRest = 10,
        bool $parallel = false,
    ) {}

    /**
     * For its worker: those of some items that may go into one call now. They are in hand until the next are
     * taken or the worker ends, and have succeeded unless it throws, dies or calls fail().
     * @phpstan-param array<string> $ids
     * @phpstan-return list<string>
     */
    public function take(array $ids, int $size = 1): array {}

    /** For its worker: an item in hand has failed, or without an error is to wait for the next run. */
    public function fail(string $id, ?string $error): void {}

    /**
     * For its worker: the items that cannot be taken now, with the seconds that each has left.
     * @phpstan-return array<int|string, int>
     */
    public function waiting(): array {}
}

/**
 * What one batch of a Backlog has done. A batch that has done nothing ends the turn.
 * @strict-properties
 * @not-serializable
 */
final class BatchResult
{
    public readonly int $done;
    /** Items that have failed, and are out of the way. */
    public readonly int $failed;
    /** After a batch that has done nothing: the items that are there all the same, for which the backlog rests. */
    public readonly int $left;
    /** Whether this process can do no further batch. */
    public readonly bool $needsNewProcess;
    /** Whether it has made way for someone else. The items in hand have then not been worked. */
    public readonly bool $isBusy;

    /** @implementation-alias Drucron\Settings::__construct */
    public function __construct(int $done = 0, int $failed = 0, int $left = 0, bool $needsNewProcess = false, bool $isBusy = false) {}
}

/**
 * @strict-properties
 * @not-serializable
 */
final class Settings
{
    /** The lifetime of the lock "cron", and how long one hook or item may keep the next run out. */
    public readonly float $lockTimeout;
    /** The silence after which a process is taken for dead. */
    public readonly float $deadAfter;
    /** When a hook or item has its stack recorded. */
    public readonly float $slowAfter;
    /** An item that has ended the process so often, the last time on a fair try, is set aside. */
    public readonly int $maxDeaths;
    /** So many failures only cost an item its lease. Later ones delay it, for twice as long each time. */
    public readonly int $promptAttempts;
    public readonly float $backoffStart;
    public readonly float $backoffMax;
    /** Deliveries in a row of an item that keeps asking to be requeued, before it goes behind the others. */
    public readonly int $requeueTries;
    /** How long a suspended queue is waited for without progress. */
    public readonly float $suspendMaxWait;
    /** The age of a run from which no suspended queue is waited for. */
    public readonly float $suspendDeadline;
    /** The class that a worker throws to have its item again at once. */
    public readonly ?string $requeueException;
    /** The class that delays the item by its getDelay(). */
    public readonly ?string $delayException;
    /** The class that suspends the queue for its getDelay(), or for this run if that is null. */
    public readonly ?string $suspendException;
    /** Whether, on the command line, a stop signal ends the run after the current hook or item. */
    public readonly bool $catchSignals;
    /** Up to 64 bytes that tell this database from a copy that is used on the same host. By default, its name. */
    public readonly string $site;
    /** How long a call may stay blocked past its time limit before the process is ended; 0 for never. */
    public readonly float $grace;
    /** How many rows drucron_history keeps of each job; 0 to write none. */
    public readonly int $historyCount;
    /** The class that a worker throws to have its item set aside at once. */
    public readonly ?string $permanentException;
    /** Work a queue even if it was suspended before this run. A suspension with a delay holds for all runs. */
    public readonly bool $ignoreSuspensions;

    public function __construct(
        float $lockTimeout = 900.0,
        float $deadAfter = 15.0,
        float $slowAfter = 30.0,
        int $maxDeaths = 3,
        int $promptAttempts = 3,
        float $backoffStart = 60.0,
        float $backoffMax = 3600.0,
        int $requeueTries = 5,
        float $suspendMaxWait = 30.0,
        float $suspendDeadline = 240.0,
        ?string $requeueException = null,
        ?string $delayException = null,
        ?string $suspendException = null,
        bool $catchSignals = true,
        string $site = "",
        float $grace = 0.0,
        int $historyCount = 0,
        ?string $permanentException = null,
        bool $ignoreSuspensions = false,
    ) {}
}

enum LockMode
{
    /** A whole cron run: keeps out stock cron and other whole runs. */
    case Exclusive;
    /** Keeps out stock cron; with other drucron processes it goes by each job's lock. */
    case Shared;
    /** Only each job's lock. */
    case None;
}

enum RunStatus: string
{
    case Completed = "completed";
    /** Cron is running elsewhere, or in this process already. */
    case Locked = "locked";
    /** By a signal or Host::progress(). */
    case Interrupted = "interrupted";
    /** Another process took this one for dead or stuck. */
    case LockLost = "lock_lost";
    case TimeLimit = "time_limit";
    /** The process was running out of memory or time. */
    case Exhausted = "exhausted";
}

enum Outcome: string
{
    case NotReached = "not_reached";
    case Succeeded = "succeeded";
    case Failed = "failed";
    case Died = "died";
    case Locked = "locked";
    case NotDue = "not_due";
    case Paused = "paused";
    /** This and the rest are for queues only. */
    case Interrupted = "interrupted";
    case Suspended = "suspended";
    /** Items that keep asking to be requeued are left. */
    case Unfinished = "unfinished";
    case Empty = "empty";
}

enum StopReason: string
{
    /** Also in a progress report. */
    case None = "none";
    case Drained = "drained";
    case Budget = "budget";
    case ItemLimit = "item_limit";
    case Suspended = "suspended";
    case Locked = "locked";
    case NotDue = "not_due";
    case Interrupted = "interrupted";
    case Error = "error";
    case Died = "died";
    case Exhausted = "exhausted";
    case Paused = "paused";
    /** Its rate allowed no further item yet. */
    case Throttled = "throttled";
    /** Under a Supervisor that stays: too many items in a row have failed. */
    case Outage = "outage";
}

enum Store: string
{
    case Native = "native";
    case Portable = "portable";
}

/**
 * @strict-properties
 * @not-serializable
 */
final class HookReport
{
    public readonly string $id;
    public readonly Outcome $outcome;
    public readonly float $seconds;
    public readonly ?string $error;
    /** Where it was when last found slow. */
    public readonly ?string $stack;

    /** @implementation-alias Drucron\LockHolder::__construct */
    private function __construct() {}
}

/**
 * @strict-properties
 * @not-serializable
 */
final class QueueReport
{
    public readonly string $id;
    public readonly string $name;
    /** Failed if any item has. */
    public readonly Outcome $outcome;
    /** Portable if any item went through the backend. */
    public readonly Store $store;
    public readonly StopReason $stopReason;
    public readonly float $seconds;
    public readonly int $succeeded;
    public readonly int $failed;
    public readonly int $requeued;
    public readonly int $delayed;
    /** Of the requeued, those that were left for the next run. */
    public readonly int $passedOver;
    /** Of the failed. */
    public readonly int $setAside;
    /** The last one. */
    public readonly ?string $error;
    public readonly ?string $stack;

    /** @implementation-alias Drucron\LockHolder::__construct */
    private function __construct() {}
}

/**
 * @strict-properties
 * @not-serializable
 */
final class RunReport
{
    public readonly RunStatus $status;
    public readonly float $seconds;
    /** @phpstan-var array<string, HookReport> By id. */
    public readonly array $hooks;
    /** @phpstan-var array<string, QueueReport> By name. */
    public readonly array $queues;
    /** Why the heartbeat could open no connection, and had to use the run's. */
    public readonly ?string $heartbeatProblem;
    /** Whether it got past its third step. */
    public readonly bool $finished;
    /** @phpstan-var list<string> The ids of the jobs that the time limit has left out, and that go first next time. */
    public readonly array $owed;
    /** After Supervisor::split(): whether it has left work, which is done once this process has ended. */
    public readonly bool $handedOver;

    /** @implementation-alias Drucron\LockHolder::__construct */
    private function __construct() {}
}

/**
 * How another process ended in the middle of a job.
 * @strict-properties
 * @not-serializable
 */
final class Death
{
    public readonly string $job;
    public readonly ?string $item;
    public readonly string $error;
    public readonly string $host;
    /** The Unix time at which the job started. */
    public readonly float $started;
    public readonly float $seconds;
    /** Items. */
    public readonly int $succeeded;
    public readonly ?string $stack;
    /** Bytes in use when the stack was taken. */
    public readonly int $memory;
    /** Whether it was ended for being over its time limit. */
    public readonly bool $overLimit;

    /** @implementation-alias Drucron\LockHolder::__construct */
    private function __construct() {}
}

/** The application around a run. Override what you need. An exception from here ends the run in good order. */
class Host
{
    /** Unix time, for leases and delays. */
    public function now(): int {}

    /** Whether the workers' own connection is inside a transaction. Asked after every native item. */
    public function inTransaction(): bool {}

    /** Asked with the job's lock held; false skips the job as not due. Not asked for an empty native queue. */
    public function starting(string $job): bool {}

    /** Asked before starting(), and every second between items. */
    public function isPaused(string $job): bool {}

    /** A hook, worker or backend threw. True says that the cause is put right: an item is forgiven that once. */
    public function failed(string $job, \Throwable $error): bool {}

    /**
     * Follows failed() once the failure is counted against an item.
     * @implementation-alias Drucron\Host::setAside
     */
    public function itemFailed(string $job, string $item, string $error): void {}

    public function suspended(string $job): void {}

    /**
     * Before an item that has asked to be requeued is delivered again.
     * @implementation-alias Drucron\Host::rollBack
     */
    public function watchWrites(): void {}

    /**
     * After that delivery: whether the worker has changed anything, so that another step is worth taking.
     * @implementation-alias Drucron\Host::inTransaction
     */
    public function hasWritten(): bool {}

    /** Between items, at most ten times a second. False interrupts the run. */
    public function progress(QueueReport $report): bool {}

    /** Before finished(), where there is a history: the text for its column "messages". */
    public function messages(string $job): ?string {}

    /** Once for each job that started. */
    public function finished(HookReport|QueueReport $report): void {}

    /** A job is ending this process, or ended one that has now been cleaned up after. */
    public function died(string $job, ?string $item, string $error): void {}

    /** Follows died() when the process was another one. */
    public function rescued(Death $death): void {}

    public function setAside(string $job, string $item, string $error): void {}

    /**
     * Frees an item of a RenewableBackend that a process has left behind, if its lease still ends at about
     * $heldUntil: at the Unix time $from, or with 0 at once. False says that the backend is out of reach, and
     * a later run asks again.
     */
    public function giveBack(string $job, string $item, string $fingerprint, int $heldUntil, int $from): bool {}

    /** Asked as a run starts: up to 64 bytes under which the jobs of this process take their own locks. */
    public function lockId(): string {}

    /**
     * Frees the locks of a dead process, or of this one, before an item is retried early. The runner frees those
     * in the semaphore table. Returns the seconds for which the item must wait, if they can only expire.
     */
    public function freeLocks(string $lockId): int {}

    /** Whether a process that has no heartbeat, and has been silent for the lock timeout, is seen to live. */
    public function isConnected(string $lockId): bool {}

    /**
     * Asked when a worker has caught an error of PDO or mysqli, and returned. True counts it as thrown.
     * @implementation-alias Drucron\Host::inTransaction
     */
    public function hasLostConnection(): bool {}

    /**
     * Asked when a worker has met an error of PDO or mysqli, and thrown: for what it threw, and for that error.
     * True says that its own database has turned it away for another process, as in a deadlock.
     */
    public function isConflict(\Throwable $error): bool {}

    /** The most connections that the database grants, or 0. A Supervisor leaves a third of them free. */
    public function connectionLimit(): int {}

    /**
     * Asked right after that: how many of them are in use, by anyone.
     * @implementation-alias Drucron\Host::connectionLimit
     */
    public function connectionsInUse(): int {}

    /**
     * Inside a hook or worker that is over its time limit, before it is unwound: roll back its transactions.
     * False says that it is in a step that must not be torn, and the question comes again at once.
     */
    public function interrupting(): bool {}

    /** After a fatal error, before the clean-up: end any transaction, which can never commit now. */
    public function rollBack(): void {}
}

/**
 * @strict-properties
 * @not-serializable
 */
final class Runner
{
    /**
     * Changes when this API or the tables change in a way that callers must follow.
     * @var int
     */
    public const API_VERSION = 4;

    public readonly Database $database;
    public readonly ?Settings $settings;
    public readonly ?Host $host;
    public readonly ?LockService $lockService;

    /** @implementation-alias Drucron\Settings::__construct */
    public function __construct(
        Database $database,
        ?Settings $settings = null,
        ?Host $host = null,
        ?LockService $lockService = null,
    ) {}

    /**
     * Runs the hooks, then the queues, then $finish, and last whatever has ended a process before.
     *
     * @phpstan-param array<Hook> $hooks
     * @phpstan-param array<Queue|Backlog>|\Closure $queues A closure returns them, and is called after the hooks.
     * @param float $timeLimit Of the whole run, checked between hooks and items; queues then take turns. 0 for none.
     * @phpstan-param list<string> $first RunReport::$owed of the last run.
     * @throws DatabaseException
     */
    public function run(
        array $hooks = [],
        array|\Closure $queues = [],
        ?\Closure $finish = null,
        float $timeLimit = 0.0,
        LockMode $lock = LockMode::Exclusive,
        array $first = [],
    ): RunReport {}

    /**
     * In a job process: gives the job the turn that the Supervisor has ordered. Returns the last turn's report.
     *
     * @phpstan-param (\Closure(HookReport|QueueReport): (Hook|Queue|Backlog|null))|null $next Called after each turn.
     *     If Turn::next() gives it another, it returns the job of that.
     * @throws DatabaseException
     */
    public function take(
        Turn $turn,
        Hook|Queue|Backlog $job,
        LockMode $lock = LockMode::None,
        ?\Closure $next = null,
    ): HookReport|QueueReport {}

    /**
     * Works one queue without the lock "cron", and does not wait out a suspension.
     * @throws DatabaseException
     */
    public function drain(Queue $queue): QueueReport {}

    /**
     * Frees the locks and items of dead processes, as every run does first. Returns how many there were.
     * @param string|null $force The id of an owner to treat as dead although it is not.
     * @throws DatabaseException
     */
    public function rescue(?string $force = null): int {}

    /**
     * For a worker that is about to use its own queue: commits finished items and gives back unstarted ones.
     * @phpstan-return list<int> The ids of the batch's deleted items, which an older snapshot still shows.
     * @throws DatabaseException
     */
    public static function settle(string $queue): array {}
}

/**
 * What a Supervisor knows of a job.
 * @strict-properties
 * @not-serializable
 */
final class Plan
{
    /** Its id. A queue's starts with "queue:", and a backlog's with "backlog:". */
    public readonly string $job;
    public readonly float $budget;
    public readonly int $concurrency;
    public readonly int $itemLimit;
    /** Whether its items are in the queue table, where the Supervisor can see them. */
    public readonly bool $native;
    /** The Unix time from which it is due; for run(), 0 says that it is. Null for a job without a schedule. */
    public readonly ?int $due;
    /** Hooks with this run one at a time and in order. Under work(), a Task::Finish follows the last. */
    public readonly bool $inRound;
    /** For run(): whether it is in RunReport::$owed of the last run. */
    public readonly bool $first;
    /**
     * For a hook that waits for programs. It gets a process of its own, which takes no lock but the job's.
     * Once it has begun it counts as no worker, and neither other jobs nor the finish wait for it.
     */
    public readonly bool $apart;
    /** As in Queue. */
    public readonly bool $followsAll;
    /** For workSites(): the items that the survey has counted, if it is not native. */
    public readonly int $waiting;

    /** @implementation-alias Drucron\Settings::__construct */
    public function __construct(
        string $job,
        float $budget = 15.0,
        int $concurrency = 1,
        int $itemLimit = 0,
        bool $native = false,
        ?int $due = null,
        bool $inRound = false,
        bool $first = false,
        bool $apart = false,
        bool $followsAll = false,
        int $waiting = 0,
    ) {}
}

/**
 * The jobs that exist now, for a Supervisor that stays.
 * @strict-properties
 * @not-serializable
 */
final class Survey
{
    /** @phpstan-var list<Plan> */
    public readonly array $plans;
    /** The Unix time from which a Task::Finish is due even if no job has run; null for never. */
    public readonly ?int $finishDue;
    /** When this changes, the fork server is replaced. Up to 64 bytes. */
    public readonly string $release;
    /** Whether nothing may run for now. */
    public readonly bool $paused;
    /** The Unix time at which the next survey is due; 0 for within a minute. */
    public readonly int $renewAt;
    /** For workSites(): the site's. Without them, those of the last survey stay, with its database. */
    public readonly ?Settings $settings;
    /** With the settings: where the Supervisor can look for items, if anywhere. It should wait out no outage. */
    public readonly ?Connection $database;

    /**
     * @implementation-alias Drucron\Settings::__construct
     * @phpstan-param list<Plan> $plans
     */
    public function __construct(
        array $plans = [],
        ?int $finishDue = null,
        string $release = "",
        bool $paused = false,
        int $renewAt = 0,
        ?Settings $settings = null,
        ?Connection $database = null,
    ) {}
}

/** The application around a Supervisor. */
interface Overseer
{
    /** What the next job process finds in Turn::$orders. Up to 4 MB. */
    public function orders(): string;

    /** Asked every two seconds by work(), which takes a new survey when it changes. Up to 64 bytes. */
    public function revision(): string;

    /** Reads what a job process has answered to a Task::Survey. */
    public function survey(string $answer): Survey;

    /** What one turn has done so far, or in all. */
    public function report(int $pid, HookReport|QueueReport $report, bool $ended): void;

    /** Something that an operator may want to read. */
    public function notice(string $text): void;
}

/**
 * Gives the turns to job processes, forked from a PHP that has not booted the application. Needs Linux.
 *
 * SIGTERM, SIGINT, SIGHUP, SIGQUIT and, without a terminal, SIGWINCH stop it after the hooks and items in hand,
 * and a second signal at once. Job processes get the environment that this process was started with.
 * In a cgroup with a memory limit, it lowers the number of workers and their memory_limit to fit.
 * @strict-properties
 * @not-serializable
 */
final class Supervisor
{
    /** Its database, settings, host and lock are the Supervisor's. */
    public readonly Runner $runner;
    public readonly Overseer $overseer;
    /** @phpstan-var list<string> Starts the fork server: a PHP script that calls Turn::await(). */
    public readonly array $command;
    /** The most turns at once. */
    public readonly int $workers;
    /** The bytes past which a job process makes way for a new one; 0 to go by memory_limit alone. */
    public readonly int $memoryLimit;

    /**
     * @implementation-alias Drucron\Settings::__construct
     * @phpstan-param list<string> $command
     */
    public function __construct(Runner $runner, Overseer $overseer, array $command, int $workers = 1, int $memoryLimit = 0) {}

    /**
     * One run, as Runner::run(). This process holds the lock and calls $finish.
     * @phpstan-param list<Plan> $plans
     * @throws DatabaseException
     * @throws StartException
     */
    public function run(
        array $plans,
        ?\Closure $finish = null,
        float $timeLimit = 0.0,
        LockMode $lock = LockMode::Exclusive,
    ): RunReport {}

    /**
     * Runs jobs as they come due and as items arrive, until a signal comes or the Overseer throws.
     * A datagram with a job's id to "udg://\0drucron-SITE-0", with the Settings' site, has it look for that job's items.
     * @throws StartException
     */
    public function work(): void {}

    /**
     * The same for many sites, which share the workers. An idle one has no process and no connection, and is looked at
     * every 25 s. Its Overseer::revision() is "" unless it needs a new survey, which the datagram "*" also asks for.
     *
     * @phpstan-param list<string> $command
     * @phpstan-param \Closure(): array<Overseer> $sites Called twice a minute. A site is known by its object.
     */
    public static function workSites(array $command, \Closure $sites, int $workers = 1, int $memoryLimit = 0): void {}

    /**
     * Starts one job process for each of some sites, with a Task::Visit. While all are slow, up to twice $workers.
     *
     * @phpstan-param list<string> $command
     * @phpstan-param \Closure(): ?string $next Once a worker is free: the next Turn::$orders, or null for no more.
     * @phpstan-param \Closure(int, ?string, ?string, bool): mixed $ended Gets the number of the orders, from 0, the
     *     process's answer, how it ended unless that was well, and whether it called Turn::begin().
     *     It is called again for a process that has taken over.
     * @param float $patience The seconds after which a process is ended, outside a run and before Turn::begin().
     * @param Runner|null $booted With a Connection and no Host, if this process has booted the first site. That site's
     *     process is then a fork of this one, where that is safe. This one loses its sockets, so it must not use the
     *     site again, and ends with Process::end().
     * @return Turn|bool In that fork, its Turn. Else false if a signal has stopped it.
     * @throws StartException
     */
    public static function visit(
        array $command,
        \Closure $next,
        \Closure $ended,
        int $workers = 1,
        float $patience = 300.0,
        ?Runner $booted = null,
    ): Turn|bool {}

    /**
     * Supervises the Runner::run() that follows, without a second boot. This forks and returns only in the child,
     * which goes on with all that is open. The parent runs no more PHP, and exits as the child does. If the child
     * has left work, the parent first becomes $command, whose Turn::await() gives a Task::TakeOver with $orders.
     * With $database, a child that is slow to exit is not ended while that holds up writes.
     *
     * @phpstan-param list<string> $command
     * @return bool False if it could not fork, as in a process that has threads.
     */
    public static function split(array $command, string $orders = "", ?Connection $database = null): bool {}
}

enum Task
{
    /** Call Runner::take() or Turn::skip(). */
    case Job;
    /** Call Runner::rescue(), and answer with the jobs. Then count the queues that are not native, if any. */
    case Survey;
    /** Do the third step of a run, and answer. */
    case Finish;
    /** Call Supervisor::run(), which leaves out what the process before has done. */
    case TakeOver;
    /** Do anything, and answer. If a Runner::run() leaves work, a Task::TakeOver with the same orders follows. */
    case Visit;
}

/**
 * What a Supervisor wants of this job process.
 * @strict-properties
 * @not-serializable
 */
final class Turn
{
    public readonly Task $task;
    /** For a Task::Job, its id. */
    public readonly string $job;
    /** From Overseer::orders(). */
    public readonly string $orders;
    /** Whether an earlier turn has found the job due, so that its schedule must not be asked again. */
    public readonly bool $continues;

    /** Makes this process the fork server. Returns in each new job process, or null without a Supervisor. */
    public static function await(): ?Turn {}

    /**
     * After Turn::skip(), or in the $next of Runner::take(): ends this turn, and waits for another.
     * Null when this process has had its last. So hooks share a process, and in a run so do empty queues.
     */
    public function next(): ?Turn {}

    /** What follows may take any time, as an application's own cron does. After a Task::Finish that says so, the next waits 15 minutes. */
    public function begin(): void {}

    /** Ends any task but a Task::Job. */
    public function answer(string $answer = ""): void {}

    /** Nothing more may run here. This stops Supervisor::run(), makes work() take a survey, and has a visit taken over. */
    public function decline(): void {}

    /** The job is not due after all. */
    public function skip(): void {}

    /** The Unix time from which a job that has a schedule is due again. */
    public function setDue(int $time): void {}

    /**
     * After a survey: keeps counting the items of plans that are not native, until it is time to end.
     * @phpstan-param array<int, \Closure(): int> $counts By the index of the plan. One that throws or is slow is
     *     left out for a while.
     */
    public function count(array $counts): void {}

    /** @implementation-alias Drucron\LockHolder::__construct */
    private function __construct() {}
}

/**
 * What can be seen of a process on this host.
 * @strict-properties
 * @not-serializable
 */
final class Sighting
{
    public readonly bool $exists;
    /** Whether it exists, but a rescue would take it for dead. */
    public readonly bool $frozen;
    /** Since its watchdog last woke: a fraction of a second, unless the process is frozen. */
    public readonly float $asleepFor;
    /** Where its hook or item was when last found slow. */
    public readonly ?string $stack;
    /** Bytes in use then. */
    public readonly int $memory;

    /** @implementation-alias Drucron\LockHolder::__construct */
    private function __construct() {}
}

/**
 * @strict-properties
 * @not-serializable
 */
final class Process
{
    /** Whether the process of a drucron_owner row exists; null when that cannot be seen from this host. */
    public static function isAlive(string $owner): ?bool {}

    /** More of the same, but only of a run whose Settings named this site. The rest is what its row says. */
    public static function sight(
        string $owner,
        string $site,
        float $silence = 0.0,
        float $patience = 0.0,
        bool $heartbeat = true,
    ): ?Sighting {}

    /** Once $pid is no longer this process's parent: interrupts runs, and ends the process after $grace. */
    public static function followParent(int $pid, float $grace): void {}

    /**
     * Whether the hook or item that asks is over its time limit, or its process has been asked to stop or taken
     * for dead. A hook that is told of a stop counts as interrupted. Outside a job: whether a signal was caught.
     */
    public static function shouldStop(): bool {}

    /** Outside a run, on the command line: has a stop signal only make shouldStop() true, or no longer. */
    public static function catchSignals(bool $catch): void {}

    /** Ends the programs that the running hook or item has started: SIGTERM, and SIGKILL 10 s later. */
    public static function endPrograms(): void {}

    /** Ends the process without shutdown functions or destructors, which may need code that has been deleted. */
    public static function end(int $status): never {}

    /** @implementation-alias Drucron\LockHolder::__construct */
    private function __construct() {}
}
