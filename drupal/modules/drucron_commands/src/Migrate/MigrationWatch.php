<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Migrate;

use Drucron\Process;
use Drupal\Core\Queue\RequeueException;
use Drupal\drucron\Availability;
use Drupal\drucron\Run\JobContext;
use Drupal\drucron_commands\Run\Invocation;
use Drupal\migrate\Event\MigrateEvents;
use Drupal\migrate\Event\MigrateImportEvent;
use Drupal\migrate\Event\MigrateMapSaveEvent;
use Drupal\migrate\Event\MigratePostRowSaveEvent;
use Drupal\migrate\Event\MigratePreRowSaveEvent;
use Drupal\migrate\Event\MigrateRollbackEvent;
use Drupal\migrate\Event\MigrateRowDeleteEvent;
use Drupal\migrate\Plugin\migrate\id_map\Sql;
use Drupal\migrate\Plugin\MigrateIdMapInterface;
use Drupal\migrate\Plugin\MigrationInterface;
use Drupal\migrate\Plugin\PluginEventSubscriber;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;

/**
 * Follows a migration in the process that runs it, and stops it between rows.
 */
final class MigrationWatch implements EventSubscriberInterface {

  /**
   * The migration that a job is running here.
   */
  private ?MigrationInterface $migration = NULL;

  /**
   * Its pass.
   */
  private Pass $pass;

  /**
   * The unfinished passes of this process, as one migration can start another.
   *
   * @var \WeakMap<\Drupal\migrate\Plugin\MigrationInterface, \Drupal\drucron_commands\Migrate\Pass>
   */
  private \WeakMap $passes;

  /**
   * Whether it has been asked to stop.
   */
  private bool $stops = FALSE;

  /**
   * Whether this PHP has the extension, without which SIGTERM just ends it.
   */
  private bool $canStop = FALSE;

  public function __construct(
    private readonly Migrations $migrations,
    private readonly JobContext $context,
    private readonly Availability $availability,
  ) {
    $this->passes = new \WeakMap();
  }

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    $ending = [['leaveIfStopped', 1000], ['finish', -1000]];
    return [
      MigrateEvents::PRE_IMPORT => ['begin', 1000],
      MigrateEvents::PRE_ROLLBACK => ['begin', 1000],
      MigrateEvents::PRE_ROW_SAVE => 'noteMark',
      MigrateEvents::POST_ROW_SAVE => 'countRow',
      MigrateEvents::POST_ROW_DELETE => 'countRow',
      MigrateEvents::MAP_SAVE => 'countSkippedRow',
      MigrateEvents::POST_IMPORT => $ending,
      MigrateEvents::POST_ROLLBACK => $ending,
    ];
  }

  /**
   * Notes whose migration it is.
   */
  public function begin(MigrateImportEvent|MigrateRollbackEvent $event): void {
    $migration = $event->getMigration();
    $isImport = $event instanceof MigrateImportEvent;
    // Drush rolls missing rows back at the end of an import.
    if (!$isImport && $this->follows($migration)) {
      return;
    }
    $ownJob = $this->context->log->job;
    $job = $ownJob ?? (PHP_SAPI === 'cli' ? getenv(Invocation::JOB_VARIABLE) : FALSE);
    if (!$job) {
      $this->migrations->forget((string) $migration->id());
      return;
    }
    $pid = (int) getmypid();
    $this->pass = new Pass((string) $migration->id(), $isImport, $job, (string) gethostname(), $pid, $ownJob === NULL ? Pass::birthOf($pid) : NULL, time());
    if ($isImport) {
      $map = $migration->getIdMap();
      $this->pass->map = $map instanceof Sql ? $map->mapTableName() : NULL;
      $this->pass->markProperty = $migration->getSourceConfiguration()['high_water_property']['name'] ?? NULL;
    }
    $this->migrations->begin($this->passes[$migration] = $this->pass);
    $this->watch($migration);
  }

  /**
   * Once a row has a higher mark, all rows with the one before are done.
   */
  public function noteMark(MigratePreRowSaveEvent $event): void {
    if ($this->follows($event->getMigration()) && $this->pass->markProperty !== NULL) {
      $mark = $event->getRow()->getSourceProperty($this->pass->markProperty);
      $this->pass->safeMark = $mark > $this->pass->rowMark ? max($this->pass->safeMark, $this->pass->rowMark) : $this->pass->safeMark;
      $this->pass->rowMark = $mark;
    }
  }

  /**
   * Counts a row that has been imported or rolled back.
   */
  public function countRow(MigratePostRowSaveEvent|MigrateRowDeleteEvent $event): void {
    if ($this->follows($event->getMigration())) {
      $this->pass->hasGained = TRUE;
      $this->advance($event->getMigration());
    }
  }

  /**
   * Counts a row that has been ignored, or has failed.
   */
  public function countSkippedRow(MigrateMapSaveEvent $event): void {
    $statuses = [MigrateIdMapInterface::STATUS_IGNORED, MigrateIdMapInterface::STATUS_FAILED];
    if ($event->getMap() === $this->migration?->getIdMap() && in_array($event->getFields()['source_row_status'] ?? NULL, $statuses)) {
      $this->advance($this->migration);
    }
  }

  /**
   * Keeps the caller of a stopped migration from taking it for complete.
   *
   * It would go on to the next, and with --delete Drush would even roll back
   * every row that it has not seen yet.
   */
  public function leaveIfStopped(MigrateImportEvent|MigrateRollbackEvent $event): void {
    if ($this->stops && $this->follows($event->getMigration())) {
      if ($event instanceof MigrateImportEvent) {
        (new PluginEventSubscriber())->postImport($event);
      }
      $this->migrations->release($this->pass);
      unset($this->passes[$event->getMigration()]);
      $this->watch(NULL);
      // A time limit that has waited for the row takes effect here.
      Process::shouldStop();
      // So that a queue's item is not lost with it.
      throw new RequeueException("The migration {$this->pass->migration} was stopped after {$this->pass->rows} rows. Its next run goes on from there.");
    }
  }

  /**
   * Forgets a migration that has come to its end.
   */
  public function finish(MigrateImportEvent|MigrateRollbackEvent $event): void {
    if ($this->follows($event->getMigration()) && $event instanceof MigrateImportEvent === $this->pass->isImport) {
      // As Migrate will next, but by then it would have no owner.
      $event->getMigration()->setStatus(MigrationInterface::STATUS_IDLE);
      $this->migrations->forget($this->pass->migration);
      unset($this->passes[$event->getMigration()]);
      $this->watch(NULL);
    }
  }

  /**
   * Whether a job is running a migration here, which is then the one in hand.
   */
  private function follows(MigrationInterface $migration): bool {
    if ($migration !== $this->migration && isset($this->passes[$migration])) {
      $this->pass = $this->passes[$migration];
      $this->watch($migration);
    }
    return $migration === $this->migration;
  }

  /**
   * Has time limits and signals wait for a migration's row, or no longer.
   */
  private function watch(?MigrationInterface $migration): void {
    [$this->migration, $this->stops] = [$migration, FALSE];
    $this->canStop = $this->availability->extensionProblem() === NULL;
    if ($this->canStop) {
      Process::catchSignals($migration !== NULL);
    }
    $this->context->stopsByItself = $migration !== NULL;
  }

  /**
   * After each row.
   */
  private function advance(MigrationInterface $migration): void {
    if (++$this->pass->rows === 1 || $this->pass->savedAt !== time()) {
      $this->migrations->save($this->pass);
    }
    if (!$this->stops && $this->canStop && Process::shouldStop()) {
      $this->stops = TRUE;
      $migration->interruptMigration(MigrationInterface::RESULT_STOPPED);
    }
  }

}
