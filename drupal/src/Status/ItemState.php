<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * Where a queue item stands. All but the first two can be stored with it.
 */
enum ItemState: string {

  case Ready = 'ready';
  case Leased = 'leased';
  case Delayed = 'delayed';
  // Its worker threw, and it will be tried again.
  case Failing = 'failing';
  // Its process ended, so that it runs after all else.
  case Suspect = 'suspect';
  // It is too much for a web request, and runs only on the command line.
  case ForCli = 'cli';
  // It is kept, but no longer delivered.
  case Aside = 'aside';

}
