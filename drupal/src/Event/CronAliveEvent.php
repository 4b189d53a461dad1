<?php

declare(strict_types=1);

namespace Drupal\drucron\Event;

use Drupal\Component\EventDispatcher\Event;

/**
 * Cron is there, but has finished no run.
 *
 * A supervisor says so at least once a minute, and so does each run that a
 * pause of all jobs leaves empty.
 */
final class CronAliveEvent extends Event {}
