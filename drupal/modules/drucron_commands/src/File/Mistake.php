<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\File;

/**
 * Something is wrong in a file. The message has the place, but no secret.
 */
final class Mistake extends \RuntimeException {

  public function __construct(string $place, string $what) {
    parent::__construct("$place: $what");
  }

}
