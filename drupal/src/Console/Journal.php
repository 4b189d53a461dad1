<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drucron\HookReport;
use Drucron\Outcome;
use Drucron\QueueReport;
use Drupal\drucron\Duration;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Run\ObserverInterface;
use Drupal\drucron\Status\Words;

/**
 * Prints what a supervisor that stays does, a line at a time.
 */
final class Journal implements ObserverInterface {

  public function __construct(private readonly Output $output) {
    // A deployment may delete this release, so all that is needed loads now.
    array_map(class_exists(...), [Report::class, Words::class, JobOutcome::class, Duration::class]);
  }

  /**
   * {@inheritdoc}
   */
  public function show(int $pid, string $job, HookReport|QueueReport|null $soFar, bool $ended): void {
    $hasRun = $soFar !== NULL && JobOutcome::from($soFar->outcome->value)->hasRun();
    $isRoutine = $soFar instanceof QueueReport && $soFar->outcome === Outcome::Succeeded;
    if ($hasRun && (!$isRoutine || $this->output->raw->isVerbose())) {
      $data = Report::job($soFar);
      $text = "$job " . Report::outcome($data) . ' after ' . Duration::format($soFar->seconds) . ': ' . Report::details($data);
      $this->notice(rtrim($text, ': '), Report::isFailure($data) ? 'red' : NULL);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function notice(string $text, ?string $color = NULL): void {
    $this->output->line(date('Y-m-d H:i:s ') . $text, $color);
  }

}
