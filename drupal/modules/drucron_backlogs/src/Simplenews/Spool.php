<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Simplenews;

use Drupal\Core\Entity\ContentEntityInterface;
use Drupal\drucron_backlogs\HookSharing;
use Drupal\simplenews\Spool\SpoolList;
use Drupal\simplenews\Spool\SpoolStorage;

/**
 * Simplenews's spool, which can be closed, and can serve a backlog's batch.
 */
final class Spool extends SpoolStorage {

  /**
   * Whether it gives out no mails.
   */
  public bool $isClosed = FALSE;

  /**
   * During a batch: makes the list of the rows that were claimed.
   *
   * @phpstan-var (\Closure(array<\stdClass>): \Drupal\drucron_backlogs\Simplenews\MailList)|null
   */
  public ?\Closure $makeList = NULL;

  /**
   * Holds the backlog while a hook adds to it.
   */
  public HookSharing $sharing;

  /**
   * {@inheritdoc}
   */
  public function getMails($limit = self::UNLIMITED, array $conditions = []) {
    return $this->isClosed ? $this->createSpoolList([]) : parent::getMails($limit, $conditions);
  }

  /**
   * {@inheritdoc}
   */
  public function addIssue(ContentEntityInterface $issue, bool $postSave = FALSE): void {
    $this->sharing->holdForHook(SimplenewsBacklog::ID);
    parent::addIssue($issue, $postSave);
  }

  /**
   * {@inheritdoc}
   */
  public function addMail(array $spool): void {
    $this->sharing->holdForHook(SimplenewsBacklog::ID);
    parent::addMail($spool);
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-ignore method.childReturnType (Its parent misspells the type.)
   */
  protected function createSpoolList(array $spool_rows): SpoolList {
    return $this->makeList?->__invoke($spool_rows) ?? new SpoolList($spool_rows, $this);
  }

}
