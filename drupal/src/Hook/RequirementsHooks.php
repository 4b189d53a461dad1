<?php

declare(strict_types=1);

namespace Drupal\drucron\Hook;

use Drupal\Core\Extension\Requirement\RequirementSeverity;
use Drupal\Core\Hook\Attribute\Hook;
use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\drucron\Availability;

/**
 * The module's part of the Status report.
 */
final class RequirementsHooks {

  use StringTranslationTrait;

  public function __construct(private readonly Availability $availability) {}

  /**
   * Implements hook_runtime_requirements().
   *
   * @phpstan-return array<string, array<string, mixed>>
   */
  #[Hook('runtime_requirements')]
  public function runtime(): array {
    $owner = $this->availability->cronOwner();
    $problem = $owner === NULL ? $this->availability->extensionProblem() : "Another module owns the cron service: $owner.";
    $entry = ['title' => 'drucron', 'value' => $this->t('Cron runs through drucron @version.', ['@version' => phpversion('drucron')])];
    if ($problem !== NULL) {
      $entry['value'] = $this->t('Cron does not run through drucron.');
      $entry['description'] = ['#plain_text' => $problem];
      $entry['severity'] = enum_exists(RequirementSeverity::class) ? RequirementSeverity::Warning : 1;
    }
    return ['drucron' => $entry];
  }

}
