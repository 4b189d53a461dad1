<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

/**
 * The stages of a group.
 */
enum GroupState: string {

  // Not closed yet.
  case Open = 'open';
  // Closed, with items to wait for.
  case Closed = 'closed';
  // No item is left, and its event is yet to succeed.
  case Finishing = 'finishing';
  case Finished = 'finished';

}
