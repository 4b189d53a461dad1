<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

/**
 * A part of a payload that plays its steps when it is unserialized.
 */
final class ScriptedPayload {

  public function __construct(private readonly string $id, private readonly array $part) {}

  /**
   * Plays the steps, as the job "reading".
   */
  public function __wakeup(): void {
    (new Script(Stage::current(), 'reading', $this->id))->play($this->part);
  }

}
