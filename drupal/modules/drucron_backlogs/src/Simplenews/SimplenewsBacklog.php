<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Simplenews;

use Drupal\Core\KeyValueStore\KeyValueStoreExpirableInterface;
use Drupal\Core\Queue\SuspendQueueException;
use Drupal\drucron\Backlog\BacklogSetInterface;
use Drupal\drucron\Backlog\Batch;
use Drupal\drucron\Text;
use Drupal\drucron_backlogs\ModuleBacklog;
use Drupal\drucron_backlogs\WaitingLock;
use Drupal\simplenews\Spool\SpoolList;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The mails in Simplenews's spool, where cron sends those.
 */
final class SimplenewsBacklog extends ModuleBacklog implements BacklogSetInterface {

  public const ID = 'backlog:simplenews';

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

  /**
   * The ids of this batch's mails that were suspects, and were refused again.
   *
   * @var list<int>
   */
  private array $hopeless = [];

  /**
   * The mails that become suspects if this batch comes to its end, as keys.
   *
   * @var array<int|string, true>
   */
  private array $suspected = [];

  public function __construct(ContainerInterface $services) {
    parent::__construct($services, self::ID, 'simplenews');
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
  public function label(): string {
    return Text::t('Simplenews: Mails to send');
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
   * As many as Simplenews tries in a cron run while all are refused.
   */
  public function failuresBeforeRest(): int {
    $throttle = (int) $this->services->get('config.factory')->get('simplenews.settings')->get('mail.throttle');
    return $throttle > 0 ? min($throttle, SpoolList::MAX_ERRORS) : SpoolList::MAX_ERRORS;
  }

  /**
   * {@inheritdoc}
   */
  public function findItems(array $ids): array {
    $unsent = [Spool::STATUS_PENDING, Spool::STATUS_IN_PROGRESS];
    $isUnsent = fn (\stdClass $mail): bool => in_array((int) $mail->status, $unsent, TRUE);
    return array_fill_keys(array_keys(array_filter($this->load(array_map(intval(...), $ids)), $isUnsent)), NULL);
  }

  /**
   * Unlocks mails that were in hand when their batch was cut short.
   */
  public function retryItems(array $ids): void {
    $inUse = array_merge(...array_column($this->holdings()->ofLiving($this->id), 2));
    $this->services->get('database')->update('simplenews_mail_spool')->fields(['status' => Spool::STATUS_PENDING])
      ->condition('msid', array_diff($ids, $inUse) ?: [0], 'IN')->condition('status', Spool::STATUS_IN_PROGRESS)->execute();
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
    $this->refused = $isFirst ? [] : $this->refused;
    $this->hopeless = $this->suspected = [];
    [$size, $waiting] = [min($batch->limit, self::BATCH), $batch->waiting()];
    $this->spool()->makeList = fn (array $rows): MailList => $this->makeList($batch, $rows, array_slice(array_diff_key($rows, $waiting), 0, $size, TRUE));
    try {
      $sent = $mailer->sendSpool($size + count($waiting));
    }
    finally {
      $this->spool()->makeList = NULL;
    }
    // No later mail will show whether the server is up, so Simplenews's own
    // rule decides: it is if the batch has sent one.
    if ($sent > 0 && $this->refused && $this->count() <= count($this->refused)) {
      $this->suspectAddresses();
    }
    // Only now, as Simplenews keeps the mails of a batch that is cut short.
    $this->suspects()->setMultipleWithExpire($this->suspected, 7 * 86400);
    $this->giveUpOn($this->hopeless);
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
   * Lists the mails to send, and frees the others that were claimed with them.
   *
   * @phpstan-param array<\stdClass> $claimed
   * @phpstan-param array<\stdClass> $chosen
   */
  private function makeList(Batch $batch, array $claimed, array $chosen): MailList {
    if ($chosen) {
      $this->holdings()->hold($this->id, $batch->owner, $this->held = array_keys($chosen));
    }
    if ($others = array_keys(array_diff_key($claimed, $chosen))) {
      $this->spool()->updateMails($others, Spool::STATUS_PENDING);
    }
    return new MailList($chosen, $this->spool(), $batch, fn (int $id, int $status) => $this->follow($batch, $id, $status));
  }

  /**
   * Keeps track of a batch, as each of its mails gets its result.
   */
  private function follow(Batch $batch, int $id, int $status): void {
    if (!$this->holdings()->holds($this->id, $batch->owner)) {
      throw new \RuntimeException('This process was taken for dead, and another sends the rest of its mails.');
    }
    if ($status === Spool::STATUS_PENDING) {
      $batch->fail($id, 'The mail was refused');
      $this->suspects()->has((string) $id) ? $this->hopeless[] = $id : $this->refused[] = $id;
      // Any process may claim it now.
      $this->holdings()->hold($this->id, $batch->owner, $this->held = array_values(array_diff($this->held, [$id])));
      return;
    }
    $status === Spool::STATUS_FAILED ? $batch->failed++ : $batch->done++;
    if ($status === Spool::STATUS_DONE) {
      $this->suspectAddresses();
    }
  }

  /**
   * Suspects the addresses of the last refusals, as the server is up.
   *
   * Simplenews would give up on them now, unless they fill a whole batch of
   * its hook's. As its batches fall otherwise, they get one more try here.
   */
  private function suspectAddresses(): void {
    $refused = array_splice($this->refused, 0);
    $this->suspected += array_fill_keys(count($refused) < $this->failuresBeforeRest() ? $refused : [], TRUE);
  }

  /**
   * The mails whose address is a suspect, by id.
   */
  private function suspects(): KeyValueStoreExpirableInterface {
    return $this->services->get('keyvalue.expirable')->get('drucron_backlogs.addresses');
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
