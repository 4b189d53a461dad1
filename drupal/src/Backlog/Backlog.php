<?php

declare(strict_types=1);

namespace Drupal\drucron\Backlog;

use Drupal\Core\Url;

/**
 * Work that a module keeps count of itself, and does a batch at a time.
 *
 * Tag the service "drucron.backlog". Its job id is "backlog:" and the tag's id.
 */
abstract class Backlog {

  /**
   * How many items could be worked now. Asked twice a second, so keep it cheap.
   */
  abstract public function count(): int;

  /**
   * Does one batch, and notes in it what came of that. There may be no items.
   */
  abstract public function work(Batch $batch): void;

  /**
   * The Unix time at which count() will grow by itself, where that is known.
   *
   * A supervisor of many sites counts seldom, but then again at that time.
   */
  public function nextDue(): ?int {
    return NULL;
  }

  /**
   * How many items have failed for good, where the module keeps those.
   */
  public function countFailed(): ?int {
    return NULL;
  }

  /**
   * The error of the latest of those. Asked only while there are any.
   */
  public function lastError(): ?string {
    return NULL;
  }

  /**
   * How many items are done of a fixed whole, such as an index, for a bar.
   */
  public function countDone(): ?int {
    return NULL;
  }

  /**
   * Its name for people, such as "Search API: Content". Else its module's.
   */
  public function label(): string {
    return '';
  }

  /**
   * The module's own page about it, where failed items can be retried.
   */
  public function url(): ?Url {
    return NULL;
  }

  /**
   * Whether several processes may work it at once.
   */
  public function isParallel(): bool {
    return FALSE;
  }

  /**
   * How many items fail in a row before it rests, as for an outage; 0 never.
   *
   * As many as one cron run would have made calls, and at least 2.
   */
  public function failuresBeforeRest(): int {
    return 10;
  }

  /**
   * The defaults of its job's options, as drucron.jobs would have them.
   *
   * @phpstan-return array<string, bool|int|float|string>
   */
  public function defaults(): array {
    return [];
  }

}
