--TEST--
Runs keep out stock cron and each other as their LockMode says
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
use Drucron\{Lock, LockMode, Outcome, RunStatus};

require __DIR__ . '/include/setup.inc';

$stock = new Lock(connect());
$stock->acquire('cron', 900);
has(runner()->run([hook('a')]), status: RunStatus::Locked);
has(runner()->run([hook('a')], lock: LockMode::Shared), status: RunStatus::Locked);
has(runner()->run([hook('b')], lock: LockMode::None), status: RunStatus::Completed);
same(['b'], take_notes());
has($stock->holder('cron'), id: $stock->id);
sql('UPDATE semaphore SET expire = 1');
has(runner()->run(), status: RunStatus::Completed);
nothing_is_locked();

foreach (LockMode::cases() as $first) {
    start_case($first->name);
    $child = new Child(fn () => runner()->run([hook('held', pause(...))], lock: $first));
    await_pause();
    foreach (LockMode::cases() as $second) {
        $report = runner()->run([hook('held'), hook('free')], lock: $second);
        if ($first === LockMode::Exclusive && $second === LockMode::Exclusive) {
            has($report, status: RunStatus::Locked);
        } else {
            has($report->hooks['held'], outcome: Outcome::Locked);
            has($report->hooks['free'], outcome: Outcome::Succeeded);
        }
        same($first === LockMode::None, $stock->acquire('cron'));
        $stock->release('cron');
    }
    proceed();
    same('exit 0', $child->wait());
    nothing_is_locked();
}

echo "done\n";
?>
--EXPECT--
done
