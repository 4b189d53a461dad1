<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drucron\Transaction;

/**
 * What the module drucron_atomic provides.
 */
interface AtomicQueuesInterface {

  /**
   * Throws an InvalidValueException with the reason if it cannot be atomic.
   */
  public function check(string $name): void;

  /**
   * The transaction for a queue's items. Checks the queue too.
   */
  public function transaction(string $name): Transaction;

  /**
   * The last step of each item in such a transaction, once its worker returns.
   */
  public function endItem(Transaction $transaction): void;

}
