<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\HookReport;
use Drucron\QueueReport;

/**
 * Someone who follows a run, such as a command.
 */
interface ObserverInterface {

  /**
   * A process is so far with its job; NULL if that is only starting.
   */
  public function show(int $pid, string $job, HookReport|QueueReport|null $soFar, bool $ended): void;

  /**
   * Something that an operator may want to read.
   */
  public function notice(string $text): void;

}
