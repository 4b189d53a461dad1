<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * Whether a process lives.
 */
enum Liveness: string {

  case Alive = 'alive';
  // It is known to be gone.
  case Dead = 'dead';
  // It exists, but has stopped beating.
  case Frozen = 'frozen';
  // It has stopped beating, and cannot be seen from here.
  case Silent = 'silent';

}
