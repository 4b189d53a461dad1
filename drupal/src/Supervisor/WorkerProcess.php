<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

/**
 * A worker, as its parent sees it.
 */
final class WorkerProcess {

  public const SIGINT = 2;
  public const SIGKILL = 9;
  public const SIGTERM = 15;

  /**
   * The process id.
   */
  public readonly int $pid;

  /**
   * Whether it has booted.
   */
  public bool $ready = FALSE;

  /**
   * Whether it has been told to end, or has said that it will.
   */
  public bool $leaving = FALSE;

  /**
   * What it is doing.
   *
   * @var array<string, mixed>|null
   */
  public ?array $task = NULL;

  /**
   * The longest that one of its hooks or items may take now; 0 for no limit.
   */
  public float $timeLimit = 0;

  /**
   * When it was last heard from or given a task.
   */
  public float $heard;

  /**
   * When its task began.
   */
  public float $since = 0;

  /**
   * Why it ends, where more is known than its exit status.
   */
  public ?string $cause = NULL;

  /**
   * Whether its socket can still bring news.
   */
  public bool $connected = TRUE;

  /**
   * The signal that ended it.
   */
  public ?int $signal = NULL;

  /**
   * How it ended.
   */
  private ?string $ending = NULL;

  /**
   * Constructs the object.
   *
   * @param resource $handle
   *   From proc_open().
   * @param \Drupal\drucron\Supervisor\Channel $channel
   *   To the process.
   */
  public function __construct(private readonly mixed $handle, public readonly Channel $channel) {
    $this->pid = $this->look();
    $this->heard = Pool::now();
  }

  /**
   * Whether it can be given a task.
   */
  public function isIdle(): bool {
    return $this->ready && $this->connected && !$this->leaving && $this->task === NULL;
  }

  /**
   * Gives it a task.
   *
   * @phpstan-param array<string, mixed> $task
   */
  public function assign(array $task): void {
    $this->task = $task;
    $this->heard = $this->since = Pool::now();
    $this->channel->send($task);
  }

  /**
   * Tells it to end after the hook or item in hand.
   */
  public function dismiss(): void {
    if (!$this->leaving) {
      $this->leaving = TRUE;
      stream_socket_shutdown($this->channel->socket, STREAM_SHUT_WR);
    }
  }

  /**
   * Sends a signal, unless it has ended.
   */
  public function kill(int $signal): void {
    if ($this->ending() === NULL) {
      proc_terminate($this->handle, $signal);
    }
  }

  /**
   * How it ended, or NULL while it runs.
   */
  public function ending(): ?string {
    if ($this->ending === NULL) {
      $this->look();
    }
    return $this->ending;
  }

  /**
   * Asks the system, which tells of the end only once, and returns the pid.
   */
  private function look(): int {
    $status = proc_get_status($this->handle);
    if (!$status['running']) {
      $this->signal = $status['signaled'] ? $status['termsig'] : NULL;
      $this->ending = $status['signaled'] ? "was ended by signal {$status['termsig']}" : "exited with status {$status['exitcode']}";
    }
    return $status['pid'];
  }

}
