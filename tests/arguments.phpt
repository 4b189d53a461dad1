--TEST--
Wrong arguments are refused by name, before anything is touched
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
use Drucron\{Hook, Lock, Process, Queue, Runner, RunReport, RunStatus, Settings, Tls};

require __DIR__ . '/include/setup.inc';

$nothing = fn () => null;
$lock = new Lock(connect());
$unconstructed = fn ($class) => (new ReflectionClass($class))->newInstanceWithoutConstructor();
enqueue([1]);

$refused = [
    ValueError::class => [
        ['$id', fn () => new Hook('', $nothing)],
        ['$id', fn () => new Hook("a\0b", $nothing)],
        ['$id', fn () => new Hook("\xff", $nothing)],
        ['300 bytes', fn () => new Hook(str_repeat('x', 301), $nothing)],
        ['"queue:"', fn () => new Hook('queue:q', $nothing)],
        ['$timeLimit', fn () => new Hook('a', $nothing, -1)],
        ['255 bytes', fn () => new Queue(str_repeat('x', 256), $nothing)],
        ['$budget', fn () => new Queue('q', $nothing, NAN)],
        ['$lease', fn () => new Queue('q', $nothing, lease: 0)],
        ['$lease', fn () => new Queue('q', $nothing, lease: PHP_INT_MAX)],
        ['$itemLimit', fn () => new Queue('q', $nothing, itemLimit: -1)],
        ['$concurrency', fn () => new Queue('q', $nothing, concurrency: 0)],
        ['$deadAfter', fn () => new Settings(deadAfter: 0)],
        ['$maxDeaths', fn () => new Settings(maxDeaths: 0)],
        ['$port', fn () => connect(port: 65536)],
        ['$retryFor', fn () => connect(retryFor: -1)],
        ['$prefix', fn () => connect(prefix: "a\0")],
        ['$name', fn () => $lock->acquire('')],
        ['$name', fn () => $lock->acquire('é')],
        ['$name', fn () => $lock->holder(str_repeat('x', 256))],
        ['$lifetime', fn () => $lock->acquire('a', NAN)],
        ['$timeout', fn () => $lock->wait('a', -1)],
        ['$timeLimit', fn () => runner()->run(timeLimit: -1)],
        ['$grace', fn () => Process::followParent(1, -1)],
        ['needs a backend', fn () => runner()->run([hook('a')], [queue(native: false)])],
        ['needs a backend', fn () => runner(new PdoDatabase())->drain(queue())],
    ],
    TypeError::class => [
        ['$worker', fn () => new Queue('q', 'strlen')],
        ['$budget', fn () => new Queue('q', $nothing, 'long')],
        ['$database', fn () => new Runner(pdo())],
        ['$initCommands', fn () => connect(initCommands: [1])],
        ['$values', fn () => connect()->select('SELECT ?', [[]])],
        ['Drucron\Hook', fn () => runner()->run([hook('a'), $nothing])],
        ['Drucron\Queue', fn () => runner()->run([hook('a')], [queue(), hook('b')])],
        ['Drucron\Queue', fn () => runner()->run([], fn () => [1])],
        ['$queues', fn () => runner()->run([], 'q')],
        ['must return an array', fn () => runner()->run([], $nothing)],
    ],
    ArgumentCountError::class => [
        ['at least 2', fn () => new Hook('a')],
    ],
    Error::class => [
        ['not been constructed', fn () => $unconstructed(Runner::class)->run()],
        ['not been constructed', fn () => runner()->run([$unconstructed(Hook::class)])],
        ['not been constructed', fn () => runner()->drain($unconstructed(Queue::class))],
        ['not been constructed', fn () => (new Runner(connect(), $unconstructed(Settings::class)))->run()],
        ['not been constructed', fn () => connect(tls: $unconstructed(Tls::class))],
        ['twice', fn () => connect()->__construct('a', 'b', socket: SCRATCH . '/none')],
        ['readonly', fn () => hook('a')->__construct('b', $nothing)],
        ['readonly', fn () => $lock->__construct(connect())],
        ['uncloneable', fn () => clone connect()],
        ['uncloneable', fn () => clone $lock],
        ['private', fn () => new RunReport()],
    ],
    Exception::class => [
        ['not allowed', fn () => serialize(connect())],
    ],
];
foreach ($refused as $class => $calls) {
    foreach ($calls as [$message, $call]) {
        throws($class, $message, $call);
    }
}
same([], take_notes());
same([1], queued('expire = 0'));
nothing_is_locked();

start_case('the largest values');
enqueue([1, 2]);
$runner = runner(lockTimeout: INF, slowAfter: INF, backoffStart: INF, backoffMax: INF, promptAttempts: 0, suspendMaxWait: INF);
$actions = [1 => fn () => throw new Exception(), 2 => fn () => throw new Delay(PHP_INT_MAX)];
$queue = queue($actions, lease: 1_000_000_000, itemLimit: PHP_INT_MAX, timeLimit: INF);
has($runner->run([hook(str_repeat('é', 150))], [$queue], timeLimit: INF), status: RunStatus::Completed);
same([1, 2], queued('expire BETWEEN UNIX_TIMESTAMP() + 1000000 AND ' . (ASIDE - 1)));

echo "done\n";
?>
--EXPECT--
done
