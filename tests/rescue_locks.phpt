--TEST--
The locks that a dead process's jobs took are freed before its item is, or are waited out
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
use Drucron\Host;

require __DIR__ . '/include/setup.inc';

class LockingHost extends Host
{
    public function __construct(private int $wait = 0, private bool $connected = false)
    {
    }

    public function lockId(): string
    {
        return 'mine';
    }

    public function freeLocks(string $lockId): int
    {
        note([$lockId, queued('expire = 0')]);
        return $this->wait;
    }

    public function isConnected(string $lockId): bool
    {
        return $this->connected && $lockId === 'mine';
    }
}

$die = fn (Closure $end) => in_child(fn () => runner(host: new LockingHost())->drain(queue([1 => function () use ($end) {
    sql("INSERT INTO semaphore VALUES ('import', 'mine', 4e9), ('other', 'theirs', 4e9)");
    $end();
}])));

foreach (['killed' => kill_self(...), 'ended by exit()' => fn () => exit()] as $name => $end) {
    start_case($name);
    enqueue([1]);
    $die($end);
    runner(host: new LockingHost())->rescue();
    same([1, ['mine', []]], take_notes());
    same(['other'], column('SELECT name FROM semaphore'));
    same([1], queued('expire = 0'));
}

start_case('locks that can only expire');
enqueue([1]);
$die(kill_self(...));
runner(host: new LockingHost(wait: 30))->rescue();
between(time() + 25, time() + 31, value('SELECT expire FROM queue'));

start_case('a process without a heartbeat, whose connection is seen');
enqueue([1]);
$child = new Child(fn () => runner(new PdoDatabase(), new LockingHost())->drain(queue([1 => pause(...)], backend: new TableBackend())));
await_pause();
lose_host();
age_owners();
same(0, runner(host: new LockingHost(connected: true))->rescue());
// It has been given a beat, so that it also reads as alive.
same(0, runner(host: new LockingHost())->rescue());
age_owners();
same(1, runner(host: new LockingHost())->rescue());

echo "done\n";
?>
--EXPECT--
done
