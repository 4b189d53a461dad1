<?php

// Child processes, and the notes through which all processes of a test tell what they did.

// Valgrind is slow, and reports nothing of a forked child.
define('UNDER_VALGRIND', (bool) getenv('DRUCRON_TEST_VALGRIND'));
define('TEST_PID', getmypid());
define('SCRATCH', sys_get_temp_dir() . '/drucron-phpt-' . bin2hex(random_bytes(6)));
mkdir(SCRATCH, 0700);
touch(SCRATCH . '/notes');

// Registered from a shutdown function, so that it comes after those of the test.
register_shutdown_function(fn () => register_shutdown_function(function () {
    if (getmypid() === TEST_PID) {
        array_map(fn ($child) => $child->kill(), Child::$running);
        array_map(unlink(...), glob(SCRATCH . '/*'));
        rmdir(SCRATCH);
    }
}));

function note($value)
{
    file_put_contents(SCRATCH . '/notes', json_encode($value) . "\n", FILE_APPEND);
}

function notes(): array
{
    $lines = explode("\n", file_get_contents(SCRATCH . '/notes'));
    return array_map(fn ($line) => json_decode($line, true), array_slice($lines, 0, -1));
}

function take_notes(): array
{
    $notes = notes();
    file_put_contents(SCRATCH . '/notes', '');
    return $notes;
}

function await_note($value)
{
    await(fn () => in_array($value, notes(), true));
}

/** Stays in PHP code until another process calls proceed(). */
function pause(string $name = 'pause')
{
    file_put_contents(SCRATCH . "/paused-$name", '');
    await(fn () => @unlink(SCRATCH . "/proceed-$name"));
}

function await_pause(string $name = 'pause')
{
    await(fn () => @unlink(SCRATCH . "/paused-$name"));
}

function proceed(string $name = 'pause')
{
    file_put_contents(SCRATCH . "/proceed-$name", '');
}

function kill_self()
{
    posix_kill(getmypid(), SIGKILL);
}

final class Child
{
    public static array $running = [];
    public readonly int $pid;
    private ?string $ending = null;

    public function __construct(Closure $body)
    {
        // A child that ends would close an inherited PDO connection for the parent too.
        forget_connection();
        $this->pid = pcntl_fork();
        if ($this->pid === 0) {
            self::$running = [];
            posix_setrlimit(POSIX_RLIMIT_CORE, 0, 0);
            $body();
            exit(0);
        }
        self::$running[$this->pid] = $this;
    }

    /** "exit N" or "signal N"; null while it runs. */
    public function ending(): ?string
    {
        if ($this->ending === null && pcntl_waitpid($this->pid, $status, WNOHANG) === $this->pid) {
            unset(self::$running[$this->pid]);
            $this->ending = pcntl_wifsignaled($status)
                ? 'signal ' . pcntl_wtermsig($status)
                : 'exit ' . pcntl_wexitstatus($status);
        }
        return $this->ending;
    }

    public function wait(): string
    {
        return await($this->ending(...));
    }

    public function signal(int $signal)
    {
        if ($this->ending() === null) {
            posix_kill($this->pid, $signal);
        }
    }

    public function kill()
    {
        $this->signal(SIGKILL);
        $this->wait();
    }
}

function in_child(Closure $body): string
{
    return (new Child($body))->wait();
}
