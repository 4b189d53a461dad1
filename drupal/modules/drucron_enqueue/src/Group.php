<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

/**
 * Items that are counted together, and whose end is an event.
 *
 * It can go into a payload, so that an item can add to its own group.
 */
final class Group {

  /**
   * Groups come from Enqueuer::group() and Enqueuer::findGroup().
   *
   * @internal
   */
  public function __construct(public readonly int $id, private readonly Groups $groups) {}

  /**
   * Lets the group finish. Until it does, its items can still add to it.
   */
  public function close(): void {
    $this->groups->close($this->id);
  }

  /**
   * Closes the group, lets no more in, and discards what nobody else wants.
   */
  public function cancel(): void {
    $this->groups->cancel($this->id);
  }

  /**
   * Where the group stands now.
   */
  public function progress(): GroupProgress {
    return $this->groups->progress($this->id);
  }

  /**
   * Keeps the id alone.
   *
   * @phpstan-return array{id: int}
   */
  public function __serialize(): array {
    return ['id' => $this->id];
  }

  /**
   * Finds the service again.
   *
   * @phpstan-param array{id: int} $data
   */
  public function __unserialize(array $data): void {
    $this->id = $data['id'];
    // phpcs:ignore DrupalPractice.Objects.GlobalDrupal
    $this->groups = \Drupal::service(Groups::class);
  }

}
