<?php

declare(strict_types=1);

namespace Drupal\drucron\Database;

use Drupal\Core\Database\Connection;
use Drupal\Core\Database\Event\StatementExecutionEndEvent;
use Drupal\Core\Database\Event\StatementExecutionStartEvent;
use Symfony\Component\EventDispatcher\EventDispatcherInterface;

/**
 * Sees whether code writes to the database, other than to log, cache or lock.
 */
final class WriteWatch {

  /**
   * The events that were off before.
   *
   * @var array<class-string>
   */
  private readonly array $events;

  /**
   * Whether a write has been seen.
   */
  private bool $seen = FALSE;

  public function __construct(private readonly Connection $database, private readonly EventDispatcherInterface $dispatcher) {
    $needed = [StatementExecutionStartEvent::class, StatementExecutionEndEvent::class];
    $database->enableEvents($this->events = array_filter($needed, fn (string $event): bool => !$database->isEventEnabled($event)));
    $dispatcher->addListener(StatementExecutionEndEvent::class, $this);
  }

  /**
   * Looks at a statement that has succeeded.
   */
  public function __invoke(StatementExecutionEndEvent $event): void {
    $this->seen = $this->seen || preg_match('/^\W*(INSERT|UPDATE|DELETE|REPLACE|MERGE)\b(?!( INTO| FROM)? \S*(watchdog|semaphore|cache_))/i', $event->queryString);
  }

  /**
   * Stops watching, and says whether there was a write.
   */
  public function end(): bool {
    $this->database->disableEvents($this->events);
    $this->dispatcher->removeListener(StatementExecutionEndEvent::class, $this);
    return $this->seen;
  }

}
