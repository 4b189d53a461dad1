<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

/**
 * Says why a supervisor's job processes will never run a job.
 */
final class RefusalException extends \RuntimeException {}
