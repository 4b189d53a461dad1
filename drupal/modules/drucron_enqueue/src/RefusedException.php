<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

/**
 * What was asked of the enqueuer cannot be done. The message names the cause.
 */
final class RefusedException extends \RuntimeException {}
