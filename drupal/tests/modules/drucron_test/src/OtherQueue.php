<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

use Drupal\Core\Queue\DatabaseQueue;

/**
 * A contributed module's kind of queue, which only the portable store may work.
 */
final class OtherQueue extends DatabaseQueue {}
