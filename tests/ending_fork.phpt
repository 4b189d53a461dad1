--TEST--
The child of a hook or worker that forks leaves the run to its parent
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
use Drucron\{Process, Runner, RunStatus};

require __DIR__ . '/include/setup.inc';
require __DIR__ . '/include/endings.inc';

$children = [
    'exit 0' => fn () => null,
    'exit 4' => fn () => exit(4),
    'exit 255' => fn () => throw new Exception(),
    'signal ' . SIGTERM => fn () => posix_kill(getmypid(), SIGTERM) && sleep(30),
    'exit 5' => function () {
        has(runner()->run([hook('inner')]), status: RunStatus::Locked);
        same([], Runner::settle('q'));
        exit(5);
    },
];
foreach (places() as $job => $options) {
    $report = run_with($job, function () use ($children) {
        foreach ($children as $expected => $body) {
            forget_connection();
            $pid = pcntl_fork();
            if ($pid === 0) {
                return $body();
            }
            pcntl_waitpid($pid, $status);
            same($expected, pcntl_wifsignaled($status) ? 'signal ' . pcntl_wtermsig($status) : 'exit ' . pcntl_wexitstatus($status));
            same(true, Process::isAlive(value('SELECT id FROM drucron_owner')));
        }
    }, $options);
    has($report, status: RunStatus::Completed);
    check_undisturbed();
}

echo "done\n";
?>
--EXPECT--
done
