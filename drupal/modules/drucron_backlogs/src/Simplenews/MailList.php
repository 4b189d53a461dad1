<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Simplenews;

use Drupal\drucron\Backlog\Batch;
use Drupal\simplenews\Spool\SpoolList;

/**
 * The mails of a backlog's batch.
 */
final class MailList extends SpoolList {

  /**
   * Constructs the list.
   *
   * @phpstan-param array<\stdClass> $rows
   * @phpstan-param \Closure(int, int): void $listener
   *   Gets each mail's id and its result, once the spool has that.
   */
  public function __construct(array $rows, Spool $spool, private readonly Batch $batch, private readonly \Closure $listener) {
    parent::__construct($rows, $spool);
  }

  /**
   * {@inheritdoc}
   */
  public function nextMail() {
    $row = current($this->spoolRows);
    return $row && $this->batch->take($row->msid) ? parent::nextMail() : FALSE;
  }

  /**
   * {@inheritdoc}
   */
  public function setLastMailResult($result): void {
    $id = (int) key($this->spoolRows);
    parent::setLastMailResult($result);
    // Or it would blame the addresses for an outage that began in this batch.
    $this->pendingErrors = [];
    ($this->listener)($id, (int) $result);
  }

}
