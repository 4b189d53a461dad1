<?php

declare(strict_types=1);

namespace Drupal\drucron_atomic;

use Drupal\Core\Cache\CacheBackendInterface;
use Drupal\Core\Cache\CacheTagsChecksumInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\Database\Transaction\TransactionManagerBase;

/**
 * Looks through the post-transaction callbacks for work that could be lost.
 */
final class Callbacks {

  /**
   * How many callbacks of the transaction have been looked at.
   */
  private int $seen = 0;

  public function __construct(private readonly Connection $database) {}

  /**
   * Whether such a callback has been added since the last look.
   */
  public function haveNewWork(): bool {
    $new = array_slice((new \ReflectionProperty(TransactionManagerBase::class, 'postTransactionCallbacks'))->getValue($this->database->transactionManager()), $this->seen);
    $this->seen += count($new);
    return (bool) array_filter($new, self::isWork(...));
  }

  /**
   * Those of caches are done before the commit, and drucron's only save time.
   */
  private static function isWork(callable $callback): bool {
    $function = new \ReflectionFunction($callback(...));
    $owner = $function->getClosureThis();
    return !$owner instanceof CacheTagsChecksumInterface && !$owner instanceof CacheBackendInterface
      && !preg_match('/^Drupal\\\\drucron(_enqueue|_backlogs)?\\\\/', $function->getClosureScopeClass()->name ?? '');
  }

}
