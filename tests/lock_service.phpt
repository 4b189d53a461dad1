--TEST--
A LockService takes the place of the semaphore table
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
use Drucron\{LockMode, LockService, Outcome, RunStatus};

require __DIR__ . '/include/setup.inc';

$service = new class implements LockService {
    public bool $available = true;

    public function acquire(float $lifetime): bool
    {
        note("acquire $lifetime");
        return $this->available;
    }

    public function release(): void
    {
        note('release');
    }
};
$hook = hook('hook', fn () => same([], sql('SELECT * FROM semaphore')));
has(runner(lockService: $service, deadAfter: 600)->run([$hook]), status: RunStatus::Completed);
same(['acquire 900', 'acquire 900', 'hook', 'release'], take_notes());
runner(lockService: $service)->run([$hook], lock: LockMode::None);
same(['hook'], take_notes());

start_case('the process ends');
same('exit 0', in_child(fn () => runner(lockService: $service, deadAfter: 600)->run([hook('hook', fn () => exit())])));
same(['acquire 900', 'acquire 900', 'hook', 'hook died', 'release'], take_notes());

start_case('one holder covers the others');
$child = new Child(fn () => runner(lockService: $service)->run([hook('held', pause(...))], lock: LockMode::Shared));
await_pause();
$service->available = false;
has(runner(lockService: $service)->run([$hook], lock: LockMode::Shared)->hooks['hook'], outcome: Outcome::Succeeded);
proceed();
$child->wait();

start_case('held elsewhere');
has(runner(lockService: $service)->run([$hook]), status: RunStatus::Locked);
same(['acquire 900'], array_unique(take_notes()));

start_case('lost on the way');
$service->available = true;
$lose = hook('lose', function () use ($service) {
    $service->available = false;
    usleep(250_000);
});
has(runner(lockService: $service, deadAfter: 1)->run([$lose, $hook], [], finish(...)), status: RunStatus::LockLost);
same([], array_intersect(['hook', 'finish', 'release'], take_notes()));
nothing_is_locked();

echo "done\n";
?>
--EXPECT--
done
