<?php

declare(strict_types=1);

namespace Drupal\drucron;

/**
 * Thrown by a worker whose item can never succeed. It is set aside at once.
 */
class PermanentFailureException extends \RuntimeException {}
