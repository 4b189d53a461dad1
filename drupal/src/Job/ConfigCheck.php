<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Thresholds;
use Symfony\Component\Validator\Context\ExecutionContextInterface;

/**
 * Lets Drupal's validation accept just what the module can read.
 */
final class ConfigCheck {

  /**
   * The schema's callback for the settings, and for the options of one job.
   */
  public static function validate(mixed $values, ExecutionContextInterface $context, string $kind): void {
    $jobs = \Drupal::service(JobSettings::class);
    foreach (array_diff_key((array) $values, ['_core' => 1, 'langcode' => 1]) as $key => $value) {
      try {
        match (TRUE) {
          $kind === 'job' => $jobs->parse((string) $key, $value),
          $key === 'hook_schedule' => $jobs->parse('schedule', $value),
          default => Thresholds::parse((string) $key, $value),
        };
      }
      catch (InvalidValueException $e) {
        $context->buildViolation('@problem', ['@problem' => $e->getMessage()])->atPath((string) $key)->addViolation();
      }
    }
  }

}
