<?php

declare(strict_types=1);

namespace Drupal\drucron\Status\Check;

use Drupal\Core\Database\Connection;
use Drupal\Core\Extension\ModuleHandlerInterface;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Availability;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Run\CronLog;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\StoreKind;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Thresholds;

/**
 * Whether cron gets all that drucron can give it.
 */
final class SetupCheck {

  private const BACKLOG_MODULES = ['advancedqueue', 'purge', 'scheduler', 'search_api', 'simplenews'];

  public function __construct(
    private readonly Availability $availability,
    private readonly Connection $database,
    private readonly NativeConnection $native,
    private readonly Thresholds $thresholds,
    private readonly StateInterface $state,
    private readonly ModuleHandlerInterface $modules,
    private readonly JobSettings $settings,
  ) {}

  /**
   * The findings.
   *
   * @phpstan-return \Generator<int, \Drupal\drucron\Status\Finding>
   */
  public function findings(Status $status): \Generator {
    $owner = $this->availability->cronOwner();
    if ($owner !== NULL) {
      yield new Finding('other-cron', Severity::Warning, Text::t('Another module owns cron'), Text::t('The cron service is @class, so cron does not run through drucron.', ['@class' => $owner]), Text::t('Uninstall the module that provides it. If that is Ultimate Cron, first carry its schedules over with drucron:import-ultimate-cron.'));
    }
    $here = PHP_SAPI === 'cli' ? 'cli' : 'web';
    foreach (array_filter([$here => $this->availability->extensionProblem()] + array_map($this->state->get(...), Availability::PROBLEM_KEYS)) as $sapi => $problem) {
      // The web needs no extension while the command line does the work.
      if ($sapi === 'cli' || !str_starts_with($problem, Availability::NOT_LOADED) || !$status->isWorkedByDrucron()) {
        yield $this->missingExtension($sapi, $problem, $sapi === $here);
      }
    }
    foreach ($this->thresholds->problems() as $name => $problem) {
      $values = ['@name' => $name, '@config' => Thresholds::configOf($name)];
      yield new Finding('wrong-option', Severity::Warning, Text::t('The setting @name is ignored', $values), "$problem " . Text::t('The default is in force.'), Text::t('Correct @name in the configuration @config.', $values));
    }
    if ($strays = $this->settings->strayKeys(array_column($status->jobs, 'id'))) {
      yield new Finding('wrong-option', Severity::Notice, Text::t('Some configuration of jobs is ignored'), Text::t('These keys name no job of this site, or have no options under them: @keys.', ['@keys' => implode(', ', $strays)]), Text::t('Correct the key in the configuration drucron.jobs, or delete it if its module is gone.'));
    }
    [$when, $folder] = $this->state->get(CronLog::RAN_AS_ROOT, [0, '']);
    if (abs($status->now - $when) < 86400) {
      $values = ['@when' => Words::relative($when, $status->now), '@folder' => $folder];
      yield new Finding('runs-as-root', Severity::Warning, Text::t('Jobs run as root'), Text::t('They did so @when. The web server may be unable to write the files that they make.', $values), Text::t('Start cron as the owner of @folder, and give that user the files in it that root has. This finding ends a day after the last such run.', $values));
    }
    [$when, $error] = $this->state->get(CronLog::HEARTBEAT_PROBLEM, [0, '']);
    if (abs($status->now - $when) < 86400) {
      yield new Finding(
        'no-heartbeat-connection',
        Severity::Warning,
        Text::t('The heartbeat gets no database connection'),
        Text::t("The server refused it @when: @error. It used the run's connection, so nothing was lost.", [
          '@when' => Words::relative($when, $status->now),
          '@error' => Words::brief($error),
        ]),
        Text::t("Allow the site's database user three connections for each process that runs jobs. This finding ends a day after the last refusal."),
      );
    }
    $modules = array_filter(self::BACKLOG_MODULES, $this->modules->moduleExists(...));
    if ($modules && !$this->modules->moduleExists('drucron_backlogs')) {
      yield new Finding('hidden-backlogs', Severity::Notice, Text::t('Backlogs wait for their hooks'), Text::t('These modules work a backlog of their own only when their hook runs, and status cannot see it: @modules.', ['@modules' => implode(', ', $modules)]), Text::t('Install the module drucron_backlogs.'));
    }
    yield from $this->portableQueues($status);
  }

  /**
   * One of the site's two PHPs cannot use the extension.
   */
  private function missingExtension(string $sapi, string $problem, bool $here): Finding {
    return new Finding(
      'missing-extension',
      Severity::Warning,
      $sapi === 'cli' ? Text::t("The extension is missing from the command line's PHP") : Text::t("The extension is missing from the web's PHP"),
      ($here ? $problem : Text::t('When that PHP last looked: @problem', ['@problem' => $problem])) . ' ' . Text::t("Cron that starts there is core's: it keeps to the jobs that are on, due and not paused, but has no heartbeat, rate limits or history."),
      $sapi === 'cli'
        ? Text::t('Install the extension for that PHP, and add extension=drucron to the files that "php --ini" lists. Then run any status command to check.')
        : Text::t('Start cron from a command line that has the extension, and not through the web. Or install the extension for that PHP too, restart it, and open the Status report to check.'),
    );
  }

  /**
   * One finding for each reason why queues that are on are not batched.
   *
   * @phpstan-return \Generator<int, \Drupal\drucron\Status\Finding>
   */
  private function portableQueues(Status $status): \Generator {
    $names = [];
    foreach ($status->queues as $id => $queue) {
      if ($queue->store === StoreKind::Portable && ($status->jobs[$id]->enabled ?? FALSE)) {
        $names[$queue->storeReason][] = $queue->name;
      }
    }
    $couldBeNative = $this->database->databaseType() === 'mysql' && $this->thresholds->allowsNative();
    foreach ($names as $reason => $queues) {
      $unmeant = $couldBeNative && $reason === $this->native->problem();
      yield new Finding(
        'portable-store',
        $unmeant ? Severity::Warning : Severity::Notice,
        count($queues) === 1 ? Text::t('@queue uses the portable store', ['@queue' => $queues[0]]) : Text::t('@count queues use the portable store', ['@count' => count($queues)]),
        "$reason " . Text::t('Items are claimed one at a time.'),
        $unmeant
          ? Text::t('The extension connects with the database settings in settings.php; check their socket, host and TLS files.')
          : Text::t("Nothing, if that is meant. The native store needs core's database queue on MySQL or MariaDB, with the setting native on."),
        count($queues) === 1 ? "queue:$queues[0]" : NULL,
      );
    }
  }

}
