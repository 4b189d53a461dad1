<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\Core\Database\Database;
use Drupal\Core\Session\AccountInterface;
use Drupal\Core\Session\AccountProxyInterface;
use Drupal\Core\Session\AccountSwitcherInterface;
use Drupal\Core\Session\AnonymousUserSession;
use Drupal\drucron\History\JobLog;
use Drupal\workspaces\WorkspaceManagerInterface;

/**
 * What every job starts with, whatever the one before it has switched to.
 */
final class JobContext {

  /**
   * Marks the run's place on the account switcher's stack.
   */
  private ?AccountInterface $marker = NULL;

  /**
   * The key of the database that was active when the run began.
   */
  private string $databaseKey = 'default';

  public function __construct(
    private readonly AccountSwitcherInterface $switcher,
    private readonly AccountProxyInterface $currentUser,
    public readonly JobLog $log,
    private readonly ?WorkspaceManagerInterface $workspaces = NULL,
  ) {}

  /**
   * Whether a run is under way in this process.
   */
  public function isOpen(): bool {
    return $this->marker !== NULL;
  }

  /**
   * Runs jobs as the anonymous user, outside any workspace.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $run
   * @phpstan-return T
   */
  public function around(\Closure $run): mixed {
    // Core only tells which database is active when it is told to switch.
    Database::setActiveConnection($this->databaseKey = Database::setActiveConnection() ?? 'default');
    $this->switcher->switchTo($this->marker = new AnonymousUserSession());
    try {
      return $this->workspaces?->hasActiveWorkspace() ? $this->workspaces->executeOutsideWorkspace($run) : $run();
    }
    finally {
      $this->enter(NULL);
      $this->marker = NULL;
      $this->switcher->switchBack();
    }
  }

  /**
   * Turns to a job, or with NULL to none, and undoes the last one's switches.
   */
  public function enter(?string $job): void {
    if ($this->marker === NULL || ($job !== NULL && $job === $this->log->job)) {
      return;
    }
    $this->log->job = $job;
    Database::setActiveConnection($this->databaseKey);
    try {
      while ($this->currentUser->getAccount() !== $this->marker) {
        $this->switcher->switchBack();
      }
    }
    catch (\RuntimeException) {
      // The job has switched back more often than it switched.
      $this->switcher->switchTo($this->marker);
    }
    // Never the marker itself, which a job could replace without switching.
    $job !== NULL && $this->switcher->switchTo(new AnonymousUserSession());
  }

}
