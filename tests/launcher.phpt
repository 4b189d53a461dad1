--TEST--
Without pcntl, the prebuilt package's launcher passes a signal on, and a container outlives its command
--EXTENSIONS--
pcntl
posix
--SKIPIF--
<?php
exec('unshare --pid --fork --mount-proc true 2>&1', $output, $status);
echo $status === 0 ? '' : 'skip needs the right to make a namespace of processes';
?>
--FILE--
<?php
require __DIR__ . '/include/checks.inc';

const COMMAND = 'pcntl_async_signals(true); $got = 0; pcntl_signal(SIGTERM, function () use (&$got) { $got++; });
    echo "ready\n"; for ($until = time() + 60; !$got && time() < $until; usleep(10000));
    for ($i = 0; $i < 50; $i++) { usleep(10000); } echo "finished after $got"; exit(5);';

function child_of(int $pid, int $nth = 0): int
{
    return (int) (explode(' ', file_get_contents("/proc/$pid/task/$pid/children"))[$nth] ?? 0);
}

/** The command's last words, and the status of what was started. The launcher is so many levels below that. */
function stop(array $prefix, int $depth, bool $wholeGroup = false): array
{
    $launch = 'require $argv[1]; exit(Drucron\Prebuilt\Handover::to(["-r", $argv[2]]));';
    $launcher = [PHP_BINARY, '-ddisable_functions=pcntl_exec', '-r', $launch, __DIR__ . '/../prebuilt/src/Handover.php', COMMAND];
    $process = proc_open([...$prefix, ...$launcher], [1 => ['pipe', 'w']], $pipes);
    same("ready\n", fgets($pipes[1]));
    for ($pid = proc_get_status($process)['pid']; $depth-- > 0; $pid = child_of($pid));
    // The script is set up once it sleeps.
    await(fn () => child_of($pid, 1) && @file_get_contents('/proc/' . child_of(child_of($pid, 1)) . '/comm') === "sleep\n");
    posix_kill($wholeGroup ? -posix_getpgid($pid) : $pid, SIGTERM);
    return [stream_get_contents($pipes[1]), proc_close($process)];
}

$container = ['unshare', '--pid', '--fork', '--mount-proc'];
same(['finished after 1', 5], stop($container, 1));
same(['finished after 1', 5], stop([...$container, 'setsid'], 1, true));
$init = 'printf docker-init >/proc/1/comm; exec 2>/dev/null; "$@"; exit $?';
same(['finished after 1', 143], stop([...$container, '/bin/sh', '-c', $init, 'sh'], 2));
same('finished after 1', stop([], 0)[0]);

echo "done\n";
?>
--EXPECT--
done
