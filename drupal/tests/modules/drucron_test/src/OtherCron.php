<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

use Drupal\Core\Cron;

/**
 * Another module's cron service.
 */
final class OtherCron extends Cron {}
