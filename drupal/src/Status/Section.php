<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * A submodule's part of the status, from a service tagged as a status section.
 */
final class Section {

  public function __construct(
    // The key and the value in JSON.
    public readonly string $name,
    public readonly array $entries,
    // The table for people, in plain text.
    public readonly string $title,
    public readonly array $headers,
    public readonly array $rows,
    public readonly array $findings,
    // Each metric's help by its name, and each sample as [name, value, labels].
    public readonly array $help,
    public readonly array $samples,
  ) {}

}
