<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Simplenews;

use Drupal\simplenews\Spool\SpoolStorage;

/**
 * Simplenews's spool, which can be closed and listened to.
 */
final class Spool extends SpoolStorage {

  /**
   * Whether it gives out no mails.
   */
  public bool $isClosed = FALSE;

  /**
   * Gets the ids of mails, in the order of sending, and their new status.
   *
   * @phpstan-var (\Closure(list<int>, int): void)|null
   */
  public ?\Closure $listener = NULL;

  /**
   * {@inheritdoc}
   */
  public function getMails($limit = self::UNLIMITED, array $conditions = []) {
    return $this->isClosed ? $this->createSpoolList([]) : parent::getMails($limit, $conditions);
  }

  /**
   * {@inheritdoc}
   */
  public function updateMails(array $msids, $status): void {
    parent::updateMails($msids, $status);
    $this->listener?->__invoke(array_map(intval(...), array_values($msids)), (int) $status);
  }

}
