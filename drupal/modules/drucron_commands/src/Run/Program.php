<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Run;

/**
 * A program that has been started, and the end of what it has printed.
 */
final class Program {

  private const TAIL = 65536;

  /**
   * In microseconds. A program's own children may keep its output open.
   */
  private const LONGEST_WAIT = 20000;

  /**
   * The last of its output and errors, in the order in which they came.
   */
  public string $tail = '';

  /**
   * The length of them all.
   */
  public int $bytes = 0;

  /**
   * Once it has ended: its exit code, or 128 and the signal that ended it.
   */
  public ?int $code = NULL;

  /**
   * How long it had run at the last look.
   */
  public float $seconds = 0;

  /**
   * In nanoseconds.
   */
  private readonly float $started;

  /**
   * The process.
   *
   * @var resource
   */
  private $process;

  /**
   * The pipe from it.
   *
   * @var resource
   */
  private $pipe;

  /**
   * Starts a program.
   *
   * @phpstan-param list<string> $arguments
   * @phpstan-param array<string, string> $environment
   */
  public function __construct(array $arguments, string $folder, array $environment) {
    $this->started = hrtime(TRUE);
    // As NAME => VALUE, PHP would leave out the empty ones.
    $variables = array_map(fn (string|int $name, string $value): string => "$name=$value", array_keys($environment), $environment);
    // @phpstan-ignore argument.type, argument.type
    $this->process = @proc_open($arguments, [['null'], ['pipe', 'w'], ['redirect', 1]], $pipes, $folder, $variables)
      ?: throw new \RuntimeException('The system refused to start a process for the step.');
    $this->pipe = $pipes[1];
    stream_set_blocking($this->pipe, FALSE);
    stream_set_read_buffer($this->pipe, 0);
  }

  /**
   * Takes what it prints next, or waits a moment. Sees whether it has ended.
   */
  public function follow(): void {
    if ($this->code !== NULL) {
      return;
    }
    $ready = [$this->pipe];
    $none = NULL;
    feof($this->pipe) ? usleep(self::LONGEST_WAIT / 10) : @stream_select($ready, $none, $none, 0, self::LONGEST_WAIT);
    // First, so that all is read that it had printed by its end.
    $state = proc_get_status($this->process);
    $this->code = $state['running'] ? NULL : ($state['signaled'] ? 128 + $state['termsig'] : $state['exitcode']);
    $this->seconds = (hrtime(TRUE) - $this->started) / 1e9;
    // No pipe holds more.
    for ($reads = 0; $reads < 16 && ($chunk = (string) @fread($this->pipe, self::TAIL)) !== ''; $reads++) {
      $this->bytes += strlen($chunk);
      $this->tail = substr($this->tail . $chunk, -self::TAIL);
    }
  }

}
