<?php

declare(strict_types=1);

namespace Drupal\drucron\Event;

use Drupal\Component\EventDispatcher\Event;
use Drupal\drucron\Database\ConnectionKeeper;
use Psr\Log\LoggerInterface;
use Symfony\Component\EventDispatcher\EventDispatcherInterface;

/**
 * Dispatches events so that a listener which throws harms nothing.
 */
final class Events {

  public function __construct(
    private readonly EventDispatcherInterface $dispatcher,
    private readonly LoggerInterface $logger,
    private readonly ConnectionKeeper $keeper,
  ) {}

  /**
   * Calls each listener, whatever the one before it did.
   */
  public function dispatch(Event $event): void {
    try {
      $listeners = $this->dispatcher->getListeners($event::class);
    }
    catch (\Throwable $e) {
      $listeners = [fn () => throw $e];
    }
    foreach ($listeners as $listener) {
      try {
        if (!$event->isPropagationStopped()) {
          $listener($event, $event::class, $this->dispatcher);
        }
      }
      catch (\Throwable $e) {
        $this->keeper->retrying(fn () => $this->logger->error('A listener of @event failed: @error', [
          '@event' => $event::class,
          '@error' => $e::class . ': ' . $e->getMessage(),
        ]));
      }
    }
  }

}
