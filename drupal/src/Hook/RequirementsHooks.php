<?php

declare(strict_types=1);

namespace Drupal\drucron\Hook;

use Drupal\Component\Render\FormattableMarkup;
use Drupal\Core\Extension\ModuleHandlerInterface;
use Drupal\Core\Extension\Requirement\RequirementSeverity;
use Drupal\Core\Hook\Attribute\Hook;
use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\Core\Url;
use Drupal\drucron\Availability;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\JobNames;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\StatusReader;

/**
 * The module's part of the Status report.
 */
final class RequirementsHooks {

  use StringTranslationTrait;

  /**
   * A site with hundreds of failing jobs must not drown the report.
   */
  private const MOST_FINDINGS = 20;

  public function __construct(
    private readonly Availability $availability,
    private readonly StatusReader $reader,
    private readonly Diagnosis $diagnosis,
    private readonly JobNames $names,
    private readonly ModuleHandlerInterface $modules,
  ) {}

  /**
   * Implements hook_runtime_requirements().
   *
   * @phpstan-return array<string, array<string, mixed>>
   */
  #[Hook('runtime_requirements')]
  public function runtime(): array {
    try {
      $findings = $this->diagnosis->all($status = $this->reader->read());
    }
    catch (\Throwable $e) {
      // The rest of the report is needed all the more.
      $findings = [Finding::unreadable($e)];
    }
    $isHere = $this->availability->extensionProblem() === NULL;
    $entries['drucron'] = [
      'title' => 'drucron',
      'value' => match (TRUE) {
        $this->availability->cronOwner() !== NULL, !$isHere && !($status ?? NULL)?->isWorkedByDrucron() => $this->t('Cron does not run through drucron.'),
        $isHere => $this->t('Cron runs through drucron @version.', ['@version' => phpversion('drucron')]),
        default => $this->t('Cron runs through drucron, in another PHP than this one.'),
      },
    ];
    foreach (array_slice($findings, 0, self::MOST_FINDINGS) as $index => $finding) {
      $entries['drucron_' . strtr($finding->code, '-', '_') . "_$index"] = $this->entry($finding);
    }
    if (count($findings) > self::MOST_FINDINGS) {
      $entries['drucron']['description'] = $this->t('Only the @shown worst of its @all findings are listed; drucron:status has them all.', [
        '@shown' => self::MOST_FINDINGS,
        '@all' => count($findings),
      ]);
    }
    return $entries;
  }

  /**
   * A finding as an entry of the report.
   *
   * @phpstan-return array<string, mixed>
   */
  private function entry(Finding $finding): array {
    $severity = $finding->severity === Severity::Notice ? -1 : $finding->severity->code();
    $hasPages = $this->modules->moduleExists('drucron_ui');
    $onPages = $hasPages ? $finding->remedyOnPages() : NULL;
    return [
      'title' => 'drucron',
      'value' => new FormattableMarkup('@title', ['@title' => $this->names->inTitle($finding)]),
      'severity' => enum_exists(RequirementSeverity::class) ? RequirementSeverity::from($severity) : $severity,
      'description' => [
        '#type' => 'inline_template',
        '#template' => '<p>{{ finding.cause }}</p><p>{{ finding.remedy }}{% if finding.command %} <code>{{ finding.command }}</code>{% endif %}</p><p>{{ link }}</p>',
        '#context' => [
          'finding' => ($onPages === NULL ? [] : ['remedy' => $onPages, 'command' => NULL]) + get_object_vars($finding),
          'link' => [
            '#type' => 'link',
            '#title' => $hasPages ? $this->t('Cron jobs and queues') : $this->t('Cron settings'),
            '#url' => Url::fromRoute($hasPages ? 'drucron_ui.overview' : 'system.cron_settings'),
          ],
        ],
      ],
    ];
  }

}
