<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Text;

/**
 * A process that runs jobs, or did until it died. Times are in seconds.
 */
final class Process {

  /**
   * Constructs a process.
   *
   * @param string $id
   *   Its row in drucron_owner.
   * @param string $host
   *   Where it runs.
   * @param int $pid
   *   Its id there.
   * @param string $state
   *   Either "alive"; "dead" if it is known to be gone; "frozen" if it exists
   *   but has stopped beating; or "silent" if it has and cannot be seen.
   * @param bool $holdsLock
   *   Whether it holds the lock "cron".
   * @param float $age
   *   Since its run started.
   * @param float $silence
   *   Since its last heartbeat.
   * @param string|null $job
   *   The job that it is in.
   * @param string|null $item
   *   The item that it is in, if known.
   * @param float $busyFor
   *   Time in the current hook or item.
   * @param string|null $stack
   *   Where a slow hook or item was.
   * @param int|null $memory
   *   Bytes in use then.
   * @param list<int>|null $batch
   *   The items that it has claimed on the native store.
   * @param int $lease
   *   Their expire value.
   */
  public function __construct(
    public readonly string $id,
    public readonly string $host,
    public readonly int $pid,
    public readonly string $state,
    public readonly bool $holdsLock,
    public readonly float $age,
    public readonly float $silence,
    public readonly ?string $job,
    public readonly ?string $item,
    public readonly float $busyFor,
    public readonly ?string $stack,
    public readonly ?int $memory,
    public readonly ?array $batch,
    public readonly int $lease,
  ) {}

  /**
   * Whether it may still be working, or wake up and go on.
   */
  public function isLive(): bool {
    return $this->state === 'alive' || $this->state === 'frozen';
  }

  /**
   * Such as "process 12 on web1".
   */
  public function name(): string {
    return Text::t('process @pid on @host', ['@pid' => $this->pid, '@host' => $this->host]);
  }

  /**
   * The hook or item that it is in.
   */
  public function task(): string {
    return match (TRUE) {
      $this->job === NULL => Text::t('no job'),
      $this->item === NULL => $this->job,
      default => Text::t('@job, item @item', ['@job' => $this->job, '@item' => $this->item]),
    };
  }

}
