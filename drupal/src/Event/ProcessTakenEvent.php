<?php

declare(strict_types=1);

namespace Drupal\drucron\Event;

use Drupal\Component\EventDispatcher\Event;

/**
 * From here on, this process is a supervisor or a job process.
 */
final class ProcessTakenEvent extends Event {}
