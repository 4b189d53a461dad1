<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

/**
 * A process in the background, which is killed if the test leaves it behind.
 */
final class Process {

  /**
   * The process id.
   */
  public readonly int $pid;

  /**
   * The handle.
   *
   * @var resource
   */
  private $handle;

  /**
   * The files of standard output and standard error.
   */
  private array $files;

  /**
   * The exit status, or 128 plus the signal that ended it.
   */
  private ?int $status = NULL;

  public function __construct(private readonly array $command, array $environment = [], string $input = '') {
    $this->files = [1 => tempnam(sys_get_temp_dir(), 'out'), 2 => tempnam(sys_get_temp_dir(), 'err')];
    $streams = [['pipe', 'r'], ['file', $this->files[1], 'a'], ['file', $this->files[2], 'a']];
    $this->handle = proc_open($command, $streams, $pipes, NULL, $environment + getenv());
    fwrite($pipes[0], $input);
    fclose($pipes[0]);
    $this->pid = $this->poll()['pid'];
  }

  /**
   * Leaves nothing behind.
   */
  public function __destruct() {
    $this->kill();
    array_map(unlink(...), $this->files);
  }

  /**
   * Whether it has yet to end.
   */
  public function isRunning(): bool {
    return $this->status === NULL && $this->poll()['running'];
  }

  /**
   * Sends a signal, unless it has ended.
   */
  public function signal(int $signal): void {
    if ($this->isRunning()) {
      posix_kill($this->pid, $signal);
    }
  }

  /**
   * Sends a signal, and waits until it has taken that and sleeps again.
   *
   * By then a forked run has passed the signal on to the process of its jobs.
   */
  public function interrupt(int $signal): void {
    $this->signal($signal);
    Wait::until(
      fn () => !$this->isRunning() || preg_match('/^State:\sS.*^ShdPnd:\s0+$/ms', file_get_contents("/proc/$this->pid/status")),
      "process $this->pid to take signal $signal",
    );
  }

  /**
   * Ends it at once.
   */
  public function kill(): void {
    $this->signal(SIGKILL);
    $this->wait();
  }

  /**
   * The pids of a process's children, and of theirs.
   */
  public static function descendants(int $pid): array {
    $children = array_map(intval(...), array_filter(explode(' ', (string) @file_get_contents("/proc/$pid/task/$pid/children"))));
    return array_merge($children, ...array_map(self::descendants(...), $children));
  }

  /**
   * Ends it and its descendants, which would otherwise finish their jobs.
   */
  public function killAll(): void {
    $this->signal(SIGSTOP);
    array_map(fn (int $pid) => posix_kill($pid, SIGKILL), $this->isRunning() ? self::descendants($this->pid) : []);
    $this->kill();
  }

  /**
   * Waits for its end, and gives the exit status or 128 plus the signal.
   */
  public function wait(float $timeout = Wait::PATIENCE): int {
    Wait::until(fn () => !$this->isRunning(), fn () => 'the end of ' . $this->describe(), $timeout);
    return $this->status;
  }

  /**
   * Waits for exit status 0, and gives the output.
   */
  public function succeed(float $timeout = Wait::PATIENCE): string {
    return $this->wait($timeout) === 0 ? $this->output() : throw new \RuntimeException("Status $this->status from {$this->describe()}");
  }

  /**
   * Standard output so far.
   */
  public function output(): string {
    return file_get_contents($this->files[1]);
  }

  /**
   * Standard error so far.
   */
  public function errors(): string {
    return file_get_contents($this->files[2]);
  }

  /**
   * The command and all that it has printed.
   */
  public function describe(): string {
    return implode(' ', $this->command) . "\n" . $this->output() . $this->errors();
  }

  /**
   * Asks the system, which tells the exit status only once.
   */
  private function poll(): array {
    $state = proc_get_status($this->handle);
    if (!$state['running']) {
      $this->status ??= $state['signaled'] ? 128 + $state['termsig'] : $state['exitcode'];
    }
    return $state;
  }

}
