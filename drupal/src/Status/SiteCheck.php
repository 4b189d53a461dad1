<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Availability;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Process\Release;
use Drupal\drucron\Run\Readiness;
use Drupal\drucron\Status\Check\TriggerCheck;
use Drupal\drucron\Thresholds;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The status and findings of one of many sites, with the module or without.
 */
final class SiteCheck {

  /**
   * The findings of a site on which no job runs.
   */
  public const STANDSTILL = ['unreadable-status', 'maintenance', 'updates-pending'];

  public const NO_MODULE = "The drucron module is not installed, so it gets core's cron";

  /**
   * The status. Without the module, it has only the time of the last run.
   */
  public readonly Status $status;

  /**
   * The findings, the worst first.
   *
   * @var list<\Drupal\drucron\Status\Finding>
   */
  public readonly array $findings;

  public function __construct(ContainerInterface $site, bool $withSetup = FALSE) {
    if ($site->has(Availability::class)) {
      $this->status = $site->get(StatusReader::class)->read();
      $findings = $withSetup ? $site->get(Diagnosis::class)->all($this->status) : $site->get(Diagnosis::class)->health($this->status);
      $hasUpdates = $site->get(Release::class)->hasPendingUpdates();
    }
    else {
      $cronLast = $site->get('state')->get('system.cron_last');
      $this->status = new Status(time(), is_numeric($cronLast) ? (int) $cronLast : NULL, [], NULL, [], [], [], []);
      $trigger = new TriggerCheck(new Thresholds($site->get('config.factory')), $site->get('config.factory'), $site->get('state'), new ManualRuns($site->get('keyvalue'), $site->get('datetime.time')));
      $findings = [
        ...array_filter([...$trigger->findings($this->status)], fn (?Finding $finding): bool => $finding?->severity !== Severity::Notice),
        new Finding('core-cron', Severity::Notice, self::NO_MODULE, 'Its jobs have no schedules, history or pauses.', 'Install the module on this site.'),
      ];
      $hasUpdates = Readiness::withoutModule($site)->hasPendingUpdates();
    }
    $cause = 'No job runs meanwhile.';
    $this->findings = Diagnosis::sorted([
      $site->get('state')->get('system.maintenance_mode') ? new Finding('maintenance', Severity::Warning, rtrim(Readiness::MAINTENANCE, '.'), $cause, 'Turn it off when the work on the site is done.') : NULL,
      $hasUpdates ? new Finding('updates-pending', Severity::Warning, rtrim(Readiness::UPDATES, '.'), $cause, 'Run "drush updatedb" on this site.') : NULL,
      ...$findings,
    ]);
  }

}
