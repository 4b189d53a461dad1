<?php

declare(strict_types=1);

namespace Drupal\drucron_story_test;

use Drupal\Core\KeyValueStore\KeyValueStoreInterface;

/**
 * A module's own backlog, as it was written for core's cron.
 *
 * The outbox "counted" gives a row up at its fourth refusal.
 */
final class Outbox {

  public const BATCH = 25;

  private const TRIES = 4;

  /**
   * How often each row has been refused, by its name.
   */
  public readonly KeyValueStoreInterface $rows;

  /**
   * Whether one call takes a whole batch.
   */
  public readonly bool $isBulk;

  public function __construct(public readonly string $name) {
    $this->isBulk = $name === 'outbox:bulk';
    $this->rows = \Drupal::keyValue($name);
  }

  /**
   * The three outboxes.
   */
  public static function all(): array {
    $kinds = ['bulk', 'single', 'counted'];
    return array_combine($kinds, array_map(fn (string $kind) => new self("outbox:$kind"), $kinds));
  }

  /**
   * Sends one batch of each, as three modules' hooks would without drucron.
   */
  public static function cron(): void {
    foreach (\Drupal::moduleHandler()->moduleExists('drucron') ? [] : self::all() as $outbox) {
      try {
        array_map($outbox->send(...), array_chunk(array_slice($outbox->waiting(), 0, self::BATCH), $outbox->isBulk ? self::BATCH : 1));
      }
      catch (\RuntimeException $e) {
        \Drupal::logger('cron')->error($e->getMessage());
      }
    }
  }

  /**
   * The names of the rows that are yet to be sent.
   */
  public function waiting(): array {
    return array_keys(array_filter($this->rows->getAll(), fn (int $tries) => $this->name !== 'outbox:counted' || $tries < self::TRIES));
  }

  /**
   * Makes one call, and gives the rows that were not accepted.
   */
  public function send(array $rows): array {
    $sent = Service::call($this->name, $rows) ?? [];
    $this->rows->deleteMultiple($sent);
    if ($refused = array_diff($rows, $sent)) {
      $this->rows->setMultiple(array_map(fn (int $tries) => $tries + 1, $this->rows->getMultiple($refused)));
      \Drupal::logger($this->name)->warning('The service has refused @count rows.', ['@count' => count($refused)]);
    }
    return $refused;
  }

}
