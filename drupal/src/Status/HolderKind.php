<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * What has the lock "cron".
 */
enum HolderKind: string {

  case Drucron = 'drucron';
  // Anything else in the semaphore table.
  case Stock = 'stock';
  // Anything else in a lock service, which tells no more.
  case Service = 'service';

}
