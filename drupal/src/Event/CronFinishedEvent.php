<?php

declare(strict_types=1);

namespace Drupal\drucron\Event;

use Drupal\Component\EventDispatcher\Event;

/**
 * A cron run, or a round of drucron:work, has set system.cron_last.
 */
final class CronFinishedEvent extends Event {}
