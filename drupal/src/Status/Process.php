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
   * @phpstan-param list<int>|null $batch
   */
  public function __construct(
    public readonly string $id,
    public readonly string $host,
    public readonly int $pid,
    public readonly Liveness $state,
    public readonly bool $holdsLock,
    // Since its run started.
    public readonly float $age,
    // Since its last heartbeat.
    public readonly float $silence,
    public readonly ?string $job,
    // The item that it is in, if known.
    public readonly ?string $item,
    // Time in the current hook or item.
    public readonly float $busyFor,
    // Where a slow hook or item was.
    public readonly ?string $stack,
    // Bytes in use then.
    public readonly ?int $memory,
    // The items that it has claimed on the native store.
    public readonly ?array $batch,
    // Until a run takes it for dead, if it is silent.
    public readonly float $takenOverIn = 0,
    // Since it started its job, and how much of that it has lived.
    public readonly float $jobAge = 0,
    public readonly float $jobTime = 0,
    // The items of its job that had succeeded when the current one started.
    public readonly int $done = 0,
  ) {}

  /**
   * Whether it may still be working, or wake up and go on.
   */
  public function isLive(): bool {
    return $this->state === Liveness::Alive || $this->state === Liveness::Frozen;
  }

  /**
   * The ids of the items that it has claimed, of which some may be done.
   *
   * @phpstan-return list<int|string>
   */
  public function claimed(): array {
    return $this->batch ?? (array) $this->item;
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
