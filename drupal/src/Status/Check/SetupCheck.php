<?php

declare(strict_types=1);

namespace Drupal\drucron\Status\Check;

use Drupal\Core\Database\Connection;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Availability;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\ExtensionProblems;
use Drupal\drucron\Run\Reporter;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\HealthThresholds;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Thresholds;

/**
 * Whether cron gets all that drucron can give it.
 */
final class SetupCheck {

  public function __construct(
    private readonly Availability $availability,
    private readonly ExtensionProblems $notes,
    private readonly Connection $database,
    private readonly NativeConnection $native,
    private readonly Thresholds $thresholds,
    private readonly HealthThresholds $health,
    private readonly StateInterface $state,
  ) {}

  /**
   * The findings.
   *
   * @phpstan-return \Generator<int, \Drupal\drucron\Status\Finding>
   */
  public function findings(Status $status): \Generator {
    $owner = $this->availability->cronOwner();
    if ($owner !== NULL) {
      yield new Finding('other-cron', Severity::Warning, 'Another module owns cron', "The cron service is $owner, so cron does not run through drucron.", 'Uninstall the module that provides it. If that is Ultimate Cron, first carry its schedules over with drucron:import-ultimate-cron.');
    }
    foreach ($this->notes->problems() as $sapi => $problem) {
      yield $this->missingExtension($sapi, $problem);
    }
    foreach (['drucron.settings' => $this->thresholds->problems(), 'drucron.health' => $this->health->problems()] as $config => $problems) {
      foreach ($problems as $name => $problem) {
        yield new Finding('wrong-option', Severity::Warning, "The setting $name is ignored", "$problem The default is in force.", "Correct $name in the configuration $config.");
      }
    }
    [$when, $error] = $this->state->get(Reporter::HEARTBEAT_PROBLEM, [0, '']);
    if (abs($status->now - $when) < 86400) {
      yield new Finding(
        'no-heartbeat-connection',
        Severity::Warning,
        'The heartbeat gets no database connection',
        sprintf("The server refused it %s: %s. It used the run's connection, so nothing was lost.", Words::relative($when, $status->now), Words::brief($error)),
        "Allow the site's database user three connections for each process that runs jobs. This finding ends a day after the last refusal.",
      );
    }
    yield from $this->portableQueues($status);
  }

  /**
   * One of the site's two PHPs cannot use the extension.
   */
  private function missingExtension(string $sapi, string $problem): Finding {
    $here = $sapi === ExtensionProblems::here();
    return new Finding(
      'missing-extension',
      Severity::Warning,
      'The extension is missing from ' . ($sapi === 'cli' ? "the command line's PHP" : "the web's PHP"),
      ($here ? '' : 'When that PHP last looked: ') . "$problem Cron that starts there is core's: it keeps to the jobs that are on and due, but has no heartbeat or history.",
      $sapi === 'cli'
        ? 'Install the extension for that PHP, and add extension=drucron to the files that "php --ini" lists. Then run any status command to check.'
        : "Install the extension for that PHP, add extension=drucron to its php.ini, and restart PHP-FPM or the web server. Then open the Status report to check.",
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
      if ($queue->store === 'portable' && ($status->jobs[$id]->enabled ?? FALSE)) {
        $names[$queue->storeReason][] = $queue->name;
      }
    }
    $couldBeNative = $this->database->databaseType() === 'mysql' && $this->thresholds->allowsNative();
    foreach ($names as $reason => $queues) {
      $unmeant = $couldBeNative && $reason === $this->native->problem();
      yield new Finding(
        'portable-store',
        $unmeant ? Severity::Warning : Severity::Notice,
        (count($queues) === 1 ? "$queues[0] uses" : count($queues) . ' queues use') . ' the portable store',
        "$reason Items are claimed one at a time.",
        $unmeant
          ? 'The extension connects with the database settings in settings.php; check their socket, host and TLS files.'
          : "Nothing, if that is meant. The native store needs core's database queue on MySQL or MariaDB, with the setting \"native\" on.",
        count($queues) === 1 ? "queue:$queues[0]" : NULL,
      );
    }
  }

}
