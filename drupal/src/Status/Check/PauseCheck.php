<?php

declare(strict_types=1);

namespace Drupal\drucron\Status\Check;

use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Thresholds;

/**
 * What is paused, and whether that has been forgotten.
 */
final class PauseCheck {

  public function __construct(private readonly Thresholds $thresholds) {}

  /**
   * The findings.
   *
   * @phpstan-return \Generator<int, \Drupal\drucron\Status\Finding>
   */
  public function findings(Status $status): \Generator {
    foreach (array_intersect_key($status->pauses, $status->jobs + [Pauses::ALL => TRUE]) as $job => $pause) {
      $job = $job === Pauses::ALL ? NULL : (string) $job;
      $values = ['@job' => $job, '@since' => Words::relative($pause['since'], $status->now)];
      $isForgotten = $pause['until'] === NULL && $status->now - $pause['since'] >= $this->thresholds->seconds('pause_warning');
      yield new Finding(
        'paused',
        $isForgotten ? Severity::Warning : Severity::Notice,
        $job === NULL ? Text::t('All jobs are paused') : Text::t('@job is paused', $values),
        $pause['until'] === NULL
          ? Text::t('The pause began @since, and has no end.', $values)
          : Text::t('The pause began @since, and ends @until.', $values + ['@until' => Words::relative($pause['until'], $status->now)]),
        Text::t('End the pause when it is no longer needed.'),
        $job,
        Finding::command('resume', ...(array) $job),
        Text::t('Press "Resume" when the pause is no longer needed.'),
      );
    }
  }

}
