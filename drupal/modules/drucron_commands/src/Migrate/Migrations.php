<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Migrate;

use Drupal\Core\Database\Connection;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Event\ItemFailedEvent;
use Drupal\drucron\Event\JobEndedEvent;
use Drupal\drucron\Event\JobStartedEvent;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Thresholds;
use Drupal\drucron_commands\Run\Invocation;
use Drupal\migrate\Plugin\MigrateIdMapInterface;
use Drupal\migrate\Plugin\MigrationInterface;
use Symfony\Component\DependencyInjection\Attribute\Autowire;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;

/**
 * Knows which migrations jobs are running, and frees those that they left.
 */
final class Migrations implements EventSubscriberInterface {

  public const COLLECTION = 'drucron_commands.migrations';
  private const HIGH_WATER = 'migrate:high_water';

  /**
   * Whether this process knows of nothing that may have been left.
   */
  private bool $hasLooked = FALSE;

  public function __construct(
    #[Autowire(service: 'keyvalue')]
    private readonly KeyValueFactoryInterface $stores,
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly Thresholds $thresholds,
  ) {}

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    return [JobStartedEvent::class => 'started', JobEndedEvent::class => 'ended', ItemFailedEvent::class => 'ended'];
  }

  /**
   * Tells a job's programs whose they are.
   */
  public function started(JobStartedEvent $event): void {
    // A web server's environment outlasts the request.
    if (PHP_SAPI === 'cli') {
      // Symfony's Process goes by $_ENV.
      putenv(Invocation::JOB_VARIABLE . '=' . $_ENV[Invocation::JOB_VARIABLE] = $event->job);
    }
    if (!$this->hasLooked) {
      $this->releaseAbandoned(NULL);
    }
  }

  /**
   * Frees what a job or an item may have left, in this process or a dead one.
   */
  public function ended(JobEndedEvent|ItemFailedEvent $event): void {
    if ($event instanceof JobEndedEvent && ($_ENV[Invocation::JOB_VARIABLE] ?? NULL) === $event->job) {
      putenv(Invocation::JOB_VARIABLE);
      unset($_ENV[Invocation::JOB_VARIABLE]);
    }
    if (!$this->hasLooked || $event instanceof ItemFailedEvent || $event->outcome !== JobOutcome::Succeeded) {
      $this->releaseAbandoned($event->job);
    }
  }

  /**
   * The passes that are under way.
   *
   * @phpstan-return array<\Drupal\drucron_commands\Migrate\Pass>
   */
  public function running(): array {
    $passes = array_map(fn (array $stored): Pass => new Pass(...$stored), $this->stores->get(self::COLLECTION)->getAll());
    return array_filter($passes, fn (Pass $pass): bool => $pass->leftAt === NULL);
  }

  /**
   * Notes a new pass, which goes on with one that its job has left.
   */
  public function begin(Pass $pass): void {
    $stored = $this->stores->get(self::COLLECTION)->get($pass->migration);
    $left = $stored === NULL ? NULL : new Pass(...$stored);
    $goesOn = $left?->leftAt !== NULL && $left->map === $pass->map && $left->job === $pass->job;
    if ($goesOn && $pass->map !== NULL && $this->database->schema()->tableExists($pass->map)) {
      $pass->since = $left->since;
      // The option --update has just marked all rows again.
      $this->database->update($pass->map)->fields(['source_row_status' => MigrateIdMapInterface::STATUS_IMPORTED])
        ->condition('source_row_status', MigrateIdMapInterface::STATUS_NEEDS_UPDATE)
        ->condition('last_imported', [$left->since, $left->leftAt], 'BETWEEN')
        ->execute();
    }
    $pass->safeMark = $pass->markProperty === NULL ? NULL : $this->stores->get(self::HIGH_WATER)->get($pass->migration);
    $this->hasLooked = FALSE;
    $this->save($pass);
  }

  /**
   * Writes down how far a pass has got.
   */
  public function save(Pass $pass): void {
    $pass->savedAt = time();
    $this->stores->get(self::COLLECTION)->set($pass->migration, get_object_vars($pass));
  }

  /**
   * Forgets a migration's pass, since it is over or a person's turn has come.
   */
  public function forget(string $migration): void {
    $this->stores->get(self::COLLECTION)->delete($migration);
  }

  /**
   * Sets the migration of an unfinished pass to idle, ready to go on.
   */
  public function release(Pass $pass): void {
    if ($pass->markProperty !== NULL) {
      $this->stores->get(self::HIGH_WATER)->set($pass->migration, $pass->safeMark);
    }
    if ($pass->map !== NULL && $this->database->schema()->tableExists($pass->map)) {
      // Stubs and failed rows must not count as done when the pass goes on.
      $this->database->update($pass->map)->fields(['last_imported' => $pass->since - 1])
        ->condition('source_row_status', MigrateIdMapInterface::STATUS_IMPORTED, '<>')
        ->condition('last_imported', $pass->since, '>=')
        ->execute();
    }
    $this->stores->get('migrate_interruption_result')->delete($pass->migration);
    $statuses = $this->stores->get('migrate_status');
    // Otherwise a source or a row that always fails would keep the rows before
    // it from ever being updated. Migrate is idle if it has given up by itself.
    $goesOn = $pass->hasGained && $statuses->get($pass->migration);
    $statuses->set($pass->migration, MigrationInterface::STATUS_IDLE);
    $pass->leftAt = time();
    $goesOn ? $this->save($pass) : $this->forget($pass->migration);
  }

  /**
   * Releases the passes that no process is at any more.
   *
   * @param string|null $ended
   *   A job that has just ended, or one of whose steps or items has.
   */
  public function releaseAbandoned(?string $ended): void {
    $this->hasLooked = TRUE;
    foreach ($this->running() as $pass) {
      if ($this->isAbandoned($pass, $pass->job === $ended)) {
        $this->release($pass);
      }
    }
  }

  /**
   * Whether the process of a pass has gone, or has turned to other work.
   */
  private function isAbandoned(Pass $pass, bool $jobHasEnded): bool {
    $isHere = $pass->host === gethostname();
    if ($isHere && $pass->birth !== NULL) {
      return Pass::birthOf($pass->pid) !== $pass->birth;
    }
    if ($isHere && $pass->pid === getmypid()) {
      return TRUE;
    }
    $isAtIt = fn (\stdClass $owner): bool => $owner->rescuer === NULL && $owner->job === $pass->job && $owner->host === $pass->host
      && ($pass->birth !== NULL || (int) $owner->pid === $pass->pid);
    // A healthy job on another host may have left its program running.
    return !array_filter($this->tables->owners(), $isAtIt)
      && ($pass->birth === NULL || $jobHasEnded || time() - $pass->savedAt > $this->thresholds->seconds('lock_timeout'));
  }

}
