<?php

declare(strict_types=1);

namespace Drupal\drucron_story_test;

use Drupal\drucron_enqueue\Enqueuer;
use Drupal\drucron_enqueue\Group;
use Drupal\drucron_test\Script;
use Drupal\drucron_test\Stage;

/**
 * Fills and works a queue that has two features.
 */
final class Pair {

  /**
   * Where asks and steps are written down.
   */
  private readonly Stage $stage;

  /**
   * The queue's features.
   */
  private readonly array $features;

  /**
   * What each item does on its first delivery, by its id.
   */
  private readonly array $items;

  /**
   * After how many steps of all queues the moment comes.
   */
  private readonly int $moment;

  public function __construct(private readonly string $queue) {
    $this->stage = Stage::current();
    [$this->features, $this->items, $this->moment] = $this->stage->hook("pair $queue")['do'];
  }

  /**
   * Asks for all items, and then for the last half once more.
   */
  public function fill(): void {
    $ids = array_keys($this->items);
    foreach (['old' => $ids, 'new' => array_slice($ids, intdiv(count($ids), 2))] as $label => $asked) {
      $group = $this->has('groups') ? \Drupal::service(Enqueuer::class)->group("$label $this->queue") : NULL;
      $this->stage->record('group', $this->queue, $label, $group?->id);
      array_map(fn (string $id) => $this->ask($id, $group, $group && $label === 'old'), $asked);
      if ($group) {
        $group->close();
      }
      if ($this->has('hook')) {
        $this->step('hook');
      }
    }
    $this->stage->record('filled', $this->queue, '');
  }

  /**
   * At the moment, cancels the old group and asks again for what is in hand.
   */
  public function edit(): void {
    if ($old = $this->stage->journal('group', $this->queue)[0]['value'] ?? NULL) {
      \Drupal::service(Enqueuer::class)->findGroup($old)->cancel();
    }
    $inHand = array_intersect(array_column($this->stage->journal('stopped', $this->queue), 'id'), array_keys($this->items));
    array_map($this->ask(...), array_unique([array_key_first($this->items), ...$inHand]));
  }

  /**
   * Whether an item also has work for after its commit, as every third has.
   */
  public static function hasCallback(string $id): bool {
    return substr($id, 1) % 3 === 1;
  }

  /**
   * Writes a row in a transaction, and perhaps another after the commit.
   */
  public function work(string $id): void {
    $began = microtime(TRUE);
    $write = function (string $part) use ($id, $began): void {
      $this->step($id);
      \Drupal::keyValue('pairs')->set(bin2hex(random_bytes(8)), ["$this->queue $id $part", $began]);
    };
    $transaction = \Drupal::database()->startTransaction();
    try {
      $write('work');
      (new Script($this->stage, 'quirk', "$this->queue $id"))->play(['do' => $this->items[$id], 'times' => 1]);
      if (self::hasCallback($id)) {
        \Drupal::database()->transactionManager()->addPostTransactionCallback(fn (bool $committed) => $committed && $write('callback'));
      }
    }
    catch (\Exception $e) {
      $transaction->rollBack();
      throw $e;
    }
  }

  /**
   * Queues an item, and notes when that was asked and whether one was added.
   */
  private function ask(string $id, ?Group $group = NULL, bool $mayBeCancelled = FALSE): void {
    $time = microtime(TRUE);
    $name = "drucron_test:$this->queue";
    $payload = ['id' => $id, 'do' => sprintf('php (new %s("%s"))->work("%s")', self::class, $this->queue, $id)];
    $added = (bool) ($this->has('keys') || $group
      ? \Drupal::service(Enqueuer::class)->add($name, $payload, key: $this->has('keys') ? $id : NULL, group: $group)
      : \Drupal::queue($name)->createItem($payload));
    $this->stage->record('ask', $this->queue, $id, compact('time', 'added', 'mayBeCancelled'));
  }

  /**
   * Counts a step. From the moment on, it stops until the cue "over".
   */
  private function step(string $id): void {
    $this->stage->record('step', $this->queue, $id);
    if (count($this->stage->journal('step')) >= $this->moment && !$this->stage->isCued('over')) {
      $this->stage->record('stopped', $this->queue, $id);
      (new Script($this->stage, 'moment', $id))->play(['do' => 'wait over']);
    }
  }

  /**
   * Whether the queue has a feature.
   */
  private function has(string $feature): bool {
    return in_array($feature, $this->features, TRUE);
  }

}
