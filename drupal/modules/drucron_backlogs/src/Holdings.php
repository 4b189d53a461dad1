<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Database\Transactions;

/**
 * Writes down what each process has claimed, so that its death can be mended.
 */
final class Holdings {

  private const TABLE = 'drucron_backlogs_held';

  /**
   * Stands for an owner in the row that claims lock.
   */
  private const CLAIMS = 'claims';

  /**
   * The jobs that are known to have that row, as keys.
   *
   * @var array<string, true>
   */
  private array $hasClaimsRow = [];

  public function __construct(private readonly Connection $database) {}

  /**
   * Notes what a process holds now, in place of what it held before.
   *
   * @phpstan-param list<int|string> $items
   */
  public function hold(string $job, string $owner, array $items): void {
    $row = ['job' => $job, 'owner' => $owner, 'items' => json_encode($items)];
    if (!$this->database->update(self::TABLE)->fields($row)->condition('job', $job)->condition('owner', $owner)->execute()) {
      $this->database->insert(self::TABLE)->fields($row)->execute();
    }
  }

  /**
   * Changes that note, unless the process has gone on to other items.
   *
   * @phpstan-param list<int|string> $before
   * @phpstan-param list<int|string> $items
   */
  public function amend(string $job, string $owner, array $before, array $items): void {
    $this->database->update(self::TABLE)->fields(['items' => json_encode($items)])
      ->condition('job', $job)->condition('owner', $owner)->condition('items', json_encode($before))->execute();
  }

  /**
   * The job, owner and items of each living process whose job id starts so.
   *
   * @phpstan-return list<array{string, string, list<int|string>}>
   */
  public function ofLiving(string $prefix): array {
    $rows = $this->database->select(self::TABLE, 'h')->fields('h')->condition('job', $this->database->escapeLike($prefix) . '%', 'LIKE')->execute()->fetchAll();
    $alive = $rows ? $this->database->query('SELECT [id], [job] FROM {drucron_owner}')->fetchAllKeyed() : [];
    $rows = array_filter($rows, fn (\stdClass $row): bool => ($alive[$row->owner] ?? NULL) === $row->job);
    return array_values(array_map(fn (\stdClass $row): array => [$row->job, $row->owner, json_decode($row->items)], $rows));
  }

  /**
   * Notes that it holds nothing, and says whether it did.
   */
  public function release(string $job, string $owner): bool {
    return $this->database->delete(self::TABLE)->condition('job', $job)->condition('owner', $owner)->execute() > 0;
  }

  /**
   * Whether it still holds its items, and has not been taken for dead.
   */
  public function holds(string $job, string $owner): bool {
    $sql = 'SELECT 1 FROM {drucron_backlogs_held} WHERE [job] = :job AND [owner] = :owner';
    return (bool) $this->database->query($sql, [':job' => $job, ':owner' => $owner])->fetchField();
  }

  /**
   * Takes over what processes that have ended held. Each list goes to one heir.
   *
   * That includes what one owner, whose last batch was cut short, has left.
   *
   * @phpstan-return \Generator<list<int|string>>
   */
  public function takeAbandoned(string $job, string $cutShort): \Generator {
    $sql = 'SELECT [h].[owner], [h].[items] FROM {drucron_backlogs_held} [h] WHERE [h].[job] = :job AND [h].[items] IS NOT NULL';
    $held = $this->database->query($sql, [':job' => $job])->fetchAllKeyed();
    // Read second, as a process is an owner before it holds anything.
    $alive = $held ? $this->database->query('SELECT [id] FROM {drucron_owner}')->fetchCol() : [];
    foreach (array_diff_key($held, array_flip(array_diff($alive, [$cutShort]))) as $owner => $items) {
      // It may have moved on to other items just before it ended.
      if ($this->database->delete(self::TABLE)->condition('job', $job)->condition('owner', (string) $owner)->condition('items', $items)->execute()) {
        yield json_decode($items);
      }
    }
  }

  /**
   * Makes a claim in a transaction, while no other process claims for the job.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $claim
   * @phpstan-return T
   */
  public function claimAlone(string $job, \Closure $claim): mixed {
    if (!isset($this->hasClaimsRow[$job])) {
      $this->database->merge(self::TABLE)->keys(['job' => $job, 'owner' => self::CLAIMS])->execute();
      $this->hasClaimsRow[$job] = TRUE;
    }
    return Transactions::run($this->database, function () use ($job, $claim): mixed {
      // A row's lock wakes the next in line at once. Drupal's locks poll.
      $this->database->update(self::TABLE)->fields(['items' => NULL])->condition('job', $job)->condition('owner', self::CLAIMS)->execute();
      return $claim();
    });
  }

}
