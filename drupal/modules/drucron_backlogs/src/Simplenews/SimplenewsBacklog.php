<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Simplenews;

use Drupal\Core\Queue\SuspendQueueException;
use Drupal\drucron\Backlog\BacklogSetInterface;
use Drupal\drucron\Backlog\Batch;
use Drupal\drucron_backlogs\ModuleBacklog;
use Drupal\simplenews\Spool\SpoolList;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The mails in Simplenews's spool, where cron sends those.
 */
final class SimplenewsBacklog extends ModuleBacklog implements BacklogSetInterface {

  /**
   * The mails of a batch, after which Simplenews saves their issue.
   */
  private const BATCH = 20;

  /**
   * Simplenews's lock around a change to an issue's counts.
   */
  private const ISSUE_LOCK = 'simplenews_update_sent_count';

  /**
   * The ids of the mails of the batch in hand.
   *
   * @var list<int>
   */
  private array $held = [];

  /**
   * The ids of the mails that were refused since this run last sent one.
   *
   * @var list<int>
   */
  private array $refused = [];

  public function __construct(ContainerInterface $services) {
    parent::__construct($services, 'backlog:simplenews', 'simplenews');
  }

  /**
   * {@inheritdoc}
   */
  public function backlogs(): array {
    return $this->services->get('config.factory')->get('simplenews.settings')->get('mail.use_cron') ? ['' => $this] : [];
  }

  /**
   * {@inheritdoc}
   */
  public function count(): int {
    return $this->spool()->countMails(['status' => Spool::STATUS_PENDING]);
  }

  /**
   * {@inheritdoc}
   */
  public function countFailed(): int {
    return $this->spool()->countMails(['status' => Spool::STATUS_FAILED]);
  }

  /**
   * {@inheritdoc}
   */
  public function isParallel(): bool {
    return TRUE;
  }

  /**
   * {@inheritdoc}
   */
  public function defaults(): array {
    // The hook's throttle may stand for a mail provider's limit.
    return ['enabled' => FALSE];
  }

  /**
   * Runs the hook, but lets it send only while no job does.
   */
  public function runHook(\Closure $hook): void {
    if (!$this->belongsToJob()) {
      $hook();
      return;
    }
    $this->spool()->isClosed = TRUE;
    try {
      $this->changeIssues($hook);
    }
    finally {
      $this->spool()->isClosed = FALSE;
    }
  }

  /**
   * {@inheritdoc}
   */
  protected function workBatch(Batch $batch, bool $isFirst): void {
    if ($this->services->get('request_stack')->getCurrentRequest()?->getHost() === 'default') {
      // As in its hook, since the links in the mails would be broken.
      if ($this->count() > 0) {
        throw new SuspendQueueException("Simplenews sends nothing without the site's address. Give the command --uri.");
      }
      return;
    }
    $mailer = $this->services->get('simplenews.mailer');
    $refusedBefore = $this->refused = $isFirst ? [] : $this->refused;
    $this->spool()->listener = fn (array $mails, int $status) => $this->follow($batch, $mails, $status);
    try {
      $sent = $mailer->sendSpool(min($batch->limit, self::BATCH));
    }
    finally {
      $this->spool()->listener = NULL;
    }
    // Simplenews takes a refusal for the address's fault if the same batch has
    // sent a mail. Under a rate a batch is one mail, so look across batches.
    if ($sent > 0) {
      $this->giveUpOn($refusedBefore);
      $this->refused = [];
    }
    elseif (count($this->refused) < SpoolList::MAX_ERRORS) {
      $batch->failed += count(array_diff($this->refused, $refusedBefore));
    }
    if ($this->holdings()->release($this->id, $batch->owner) && $this->count() === 0) {
      $this->changeIssues($mailer->updateSendStatus(...));
    }
  }

  /**
   * {@inheritdoc}
   */
  protected function free(array $items): void {
    $mails = $this->load($items);
    $unfinished = array_filter($items, fn (int|string $id): bool => (int) ($mails[$id]->status ?? 0) === Spool::STATUS_IN_PROGRESS);
    // The first may have gone out. It stays locked for Simplenews's own time.
    if (count($unfinished) > 1) {
      $this->spool()->updateMails(array_slice($unfinished, 1), Spool::STATUS_PENDING);
    }
    // Simplenews counts at the end of a batch, which this one has not reached.
    if ($unfinished) {
      $this->changeIssues(fn () => $this->addToCounts($mails));
    }
  }

  /**
   * Keeps track of a batch, as Simplenews changes the status of its mails.
   *
   * @phpstan-param list<int> $mails
   */
  private function follow(Batch $batch, array $mails, int $status): void {
    if ($status === Spool::STATUS_IN_PROGRESS) {
      $this->holdings()->hold($this->id, $batch->owner, $this->held = $mails);
    }
    elseif (!$this->holdings()->holds($this->id, $batch->owner)) {
      throw new \RuntimeException('This process was taken for dead, and another sends the rest of its mails.');
    }
    elseif ($status === Spool::STATUS_PENDING) {
      // Any process may claim them now.
      array_push($this->refused, ...$mails);
      $this->holdings()->hold($this->id, $batch->owner, $this->held = array_values(array_diff($this->held, $mails)));
    }
    $batch->done += $status === Spool::STATUS_DONE || $status === Spool::STATUS_SKIPPED ? count($mails) : 0;
    $batch->failed += $status === Spool::STATUS_FAILED ? count($mails) : 0;
  }

  /**
   * Marks mails as failed for good, unless they have been claimed again.
   *
   * @phpstan-param list<int> $ids
   */
  private function giveUpOn(array $ids): void {
    $database = $this->services->get('database');
    $fail = fn (int $id): bool => (bool) $database->update('simplenews_mail_spool')
      ->fields(['status' => Spool::STATUS_FAILED])->condition('msid', $id)->condition('status', Spool::STATUS_PENDING)->execute();
    if ($failed = $this->load(array_values(array_filter($ids, $fail)))) {
      $this->changeIssues(fn () => $this->addToCounts($failed));
    }
  }

  /**
   * Counts those of some mails that were sent, or failed, for their issues.
   *
   * @phpstan-param array<\stdClass> $mails
   */
  private function addToCounts(array $mails): void {
    $issues = [];
    foreach ($mails as $mail) {
      $count = [Spool::STATUS_DONE => 'sent_count', Spool::STATUS_FAILED => 'error_count'][$mail->status] ?? NULL;
      $storage = $this->services->get('entity_type.manager')->getStorage($mail->entity_type);
      if ($count !== NULL && $issue = $issues["$mail->entity_type $mail->entity_id"] ??= $storage->loadUnchanged($mail->entity_id)) {
        $issue->simplenews_issue->$count += 1;
      }
    }
    foreach (array_filter($issues) as $issue) {
      $issue->save();
    }
  }

  /**
   * Runs code that saves issues, so that it overwrites no sender's count.
   */
  private function changeIssues(\Closure $change): void {
    $lock = $this->services->get(WaitingLock::class);
    $lock->acquire(self::ISSUE_LOCK);
    try {
      $this->services->get('entity.memory_cache')->deleteAll();
      $change();
    }
    finally {
      $lock->release(self::ISSUE_LOCK);
    }
  }

  /**
   * Rows of the spool, by their ids.
   *
   * @phpstan-param list<int|string> $ids
   * @phpstan-return array<\stdClass>
   */
  private function load(array $ids): array {
    $sql = 'SELECT [msid], [status], [entity_type], [entity_id] FROM {simplenews_mail_spool} WHERE [msid] IN (:ids[])';
    return $ids ? $this->services->get('database')->query($sql, [':ids[]' => $ids])->fetchAllAssoc('msid') : [];
  }

  /**
   * The spool.
   */
  private function spool(): Spool {
    return $this->services->get('simplenews.spool_storage');
  }

}
