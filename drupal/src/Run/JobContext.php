<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\Core\Queue\QueueWorkerInterface;
use Drupal\Core\Routing\RouteObjectInterface;
use Drupal\Core\Session\AccountInterface;
use Drupal\Core\Session\AccountProxyInterface;
use Drupal\Core\Session\AccountSwitcherInterface;
use Drupal\Core\Session\AnonymousUserSession;
use Drupal\drucron\History\JobLog;
use Drupal\drucron\Queue\DatabaseQueue;
use Drupal\workspaces\WorkspaceManagerInterface;
use Symfony\Component\Routing\Route;

/**
 * What every job starts with, whatever the one before it has switched to.
 */
final class JobContext {

  /**
   * Whether the job is in a step after which it will heed its time limit.
   */
  public bool $stopsByItself = FALSE;

  /**
   * Marks the run's place on the account switcher's stack.
   */
  private ?AccountInterface $marker = NULL;

  /**
   * How the switches stood when the run began.
   *
   * @var array<string, mixed>
   */
  private array $start = [];

  /**
   * The switches and the account before the job's first and second items.
   *
   * @var list<array{array<string, mixed>, \Drupal\Core\Session\AccountInterface}>
   */
  private array $snapshots = [];

  public function __construct(
    private readonly AccountSwitcherInterface $switcher,
    private readonly AccountProxyInterface $currentUser,
    private readonly Switches $switches,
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
    $this->start = $this->switches->read();
    $request = $this->start['request'];
    // A batch needs a route, unless Drush runs it.
    if ($request?->attributes->has(RouteObjectInterface::ROUTE_OBJECT) === FALSE && !function_exists('drush_backend_batch_process')) {
      $request->attributes->set(RouteObjectInterface::ROUTE_NAME, '<none>');
      $request->attributes->set(RouteObjectInterface::ROUTE_OBJECT, new Route('/'));
    }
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
    DatabaseQueue::noteJob($job);
    $this->snapshots = [];
    $this->stopsByItself = FALSE;
    // Never the marker itself, which a job could replace without switching.
    $this->restore($this->start, $job === NULL ? NULL : new AnonymousUserSession());
  }

  /**
   * Works an item. One that is cut short has had no chance to switch back.
   */
  public function work(string $job, QueueWorkerInterface $worker, mixed $data): void {
    // Queues take turns, so this is the only sure sign of whose turn it is.
    $this->enter($job);
    // A worker may set itself up in its constructor or with its first item.
    if (count($this->snapshots) < 2) {
      $this->snapshots[] = [$this->switches->read(), $this->currentUser->getAccount()];
    }
    $returned = FALSE;
    try {
      $worker->processItem($data);
      $returned = TRUE;
    }
    finally {
      if (!$returned) {
        $this->restore(...$this->snapshots[1] ?? $this->snapshots[0]);
      }
    }
  }

  /**
   * Switches back, and to an account above the marker.
   *
   * @phpstan-param array<string, mixed> $switches
   */
  private function restore(array $switches, ?AccountInterface $account): void {
    $this->switches->restore($switches);
    if ($this->marker === NULL || $this->currentUser->getAccount() === $account) {
      return;
    }
    try {
      while ($this->currentUser->getAccount() !== $this->marker) {
        $this->switcher->switchBack();
      }
    }
    catch (\RuntimeException) {
      // The job has switched back more often than it switched.
      $this->switcher->switchTo($this->marker);
    }
    if ($account !== NULL) {
      $this->switcher->switchTo($account);
    }
  }

}
