<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\Turn;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Run\Readiness;

/**
 * Says between its jobs whether a job process may take another.
 */
final class Admission {

  /**
   * The fingerprint of the code that this process has booted.
   */
  private ?string $booted = NULL;

  /**
   * When the files were last found to be the same, in seconds.
   */
  private float $comparedAt = 0;

  public function __construct(
    private readonly Readiness $readiness,
    private readonly Release $release,
    private readonly ConnectionKeeper $keeper,
  ) {}

  /**
   * Whether jobs may run now. If not, it tells the supervisor.
   */
  public function admit(Turn $turn, Orders $orders): bool {
    $admitted = $this->keeper->retrying(fn (): ?string => $this->readiness->obstacle() ?? $this->whyPaused($orders, $orders->release !== $this->booted())) === NULL;
    if (!$admitted) {
      $turn->decline();
    }
    return $admitted;
  }

  /**
   * Why no job may run now, or NULL.
   */
  public function whyPaused(Orders $orders, bool $mayHaveUpdates = TRUE): ?string {
    return match (TRUE) {
      $orders->force => NULL,
      $this->readiness->inMaintenance() => Readiness::MAINTENANCE,
      $mayHaveUpdates && $this->release->hasPendingUpdates() => Readiness::UPDATES,
      default => NULL,
    };
  }

  /**
   * The fingerprint of the code, as this process first found it.
   */
  public function booted(): string {
    if ($this->booted === NULL) {
      $this->booted = $this->release->fingerprint();
      $this->comparedAt = hrtime(TRUE) / 1e9;
    }
    return $this->booted;
  }

  /**
   * Whether code has been deployed since then, which needs a new process.
   */
  public function isOutdated(): bool {
    // To look at every module's files takes longer than most hooks do.
    if (hrtime(TRUE) / 1e9 < $this->comparedAt + 0.1) {
      return FALSE;
    }
    $isOutdated = $this->booted() !== $this->release->fingerprint();
    $this->comparedAt = $isOutdated ? 0 : hrtime(TRUE) / 1e9;
    return $isOutdated;
  }

}
