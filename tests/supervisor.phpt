--TEST--
A Supervisor gives each turn a fresh process, and outlives whatever its jobs do
--EXTENSIONS--
drucron
pdo_mysql
pcntl
posix
--SKIPIF--
<?php
require __DIR__ . '/include/skip.inc';
skip_under_valgrind('its jobs are in other processes, which go unreported');
?>
--FILE--
<?php
use Drucron\{HookReport, Outcome, Overseer, Plan, QueueReport, RunStatus, StartException, StopReason, Supervisor, Survey, Turn};

require __DIR__ . '/include/setup.inc';

final class TestOverseer implements Overseer
{
    public array $pids = [];
    public array $notices = [];

    public function __construct(private array $plans = [], private ?Closure $after = null)
    {
    }

    public function orders(): string
    {
        return DATABASE;
    }

    public function revision(): string
    {
        return '';
    }

    public function survey(string $answer): Survey
    {
        same('surveyed', $answer);
        return new Survey($this->plans);
    }

    public function report(int $pid, HookReport|QueueReport $report, bool $ended): void
    {
        if ($ended) {
            $this->pids[] = $pid;
            $this->after?->__invoke($report);
        }
    }

    public function notice(string $text): void
    {
        $this->notices[] = $text;
    }
}

$options = explode("\0", file_get_contents('/proc/self/cmdline'));
$php = array_slice($options, 0, array_search('-f', $options));
$server = [...$php, __DIR__ . '/include/job_process.inc'];

start_case('one run');
enqueue(['segfault', 1, 'exit', 2, 'block', 3]);
$overseer = new TestOverseer();
$report = (new Supervisor(runner(host: new Drucron\Host()), $overseer, $server))->run(
    [new Plan('good'), new Plan('kill'), new Plan('not due'), new Plan('queue:q', native: true)],
    fn () => note('finish'),
);
has($report, status: RunStatus::Completed, finished: true);
same([Outcome::Succeeded, Outcome::Died, Outcome::NotDue], array_column($report->hooks, 'outcome'));
has($report->queues['q'], stopReason: StopReason::Died, succeeded: 3);
same(['finish'], take_notes());
same(['segfault', 'exit', 'block'], queued());
same([['suspect', 2], ['suspect', 2], ['failing', 0]], array_map(fn ($row) => [$row[2], $row[4]], item_failures()));
same($overseer->pids, array_unique($overseer->pids));
nothing_is_locked();

start_case('resident');
enqueue([1, 2]);
$overseer = new TestOverseer([new Plan('queue:q', native: true)], fn () => posix_kill(getmypid(), SIGHUP));
(new Supervisor(runner(), $overseer, $server, 4))->work();
same([], queued());
nothing_is_locked();

start_case('processes that do not start');
foreach ([['/nonexistent/php'], [...$php, '-r', 'exit(3);']] as $command) {
    throws(StartException::class, 'job process', fn () => (new Supervisor(runner(), new TestOverseer(), $command))->run([new Plan('good')]));
    nothing_is_locked();
}
// This takes half a minute.
if (getenv('ALL_CASES')) {
    throws(StartException::class, 'before it had booted', fn () => (new Supervisor(runner(), new TestOverseer(), $command))->work());
}
throws(ValueError::class, 'empty', fn () => (new Supervisor(runner(), new TestOverseer(), []))->work());
throws(TypeError::class, 'Plan', fn () => (new Supervisor(runner(), new TestOverseer(), $server))->run(['good']));
same(null, Turn::await());

echo "done\n";
?>
--EXPECT--
done
