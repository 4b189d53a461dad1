<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

use Drupal\drucron\Backlog\Backlog;
use Drupal\drucron\Backlog\Batch;

/**
 * A backlog of files on the stage, each of which is an item's part.
 *
 * An item with the key "fails" is kept as failed, and one with "stays" is never
 * done. The steps of the hook "count NAME" are played in each count.
 */
final class ScriptedBacklog extends Backlog {

  private const BATCH = 5;

  public function __construct(private readonly Stage $stage, private readonly string $name) {}

  /**
   * {@inheritdoc}
   */
  public function count(): int {
    if ($part = $this->stage->hook("count $this->name")) {
      (new Script($this->stage, "count $this->name", "count $this->name"))->play($part);
    }
    return count($this->files());
  }

  /**
   * {@inheritdoc}
   */
  public function countFailed(): int {
    return count(glob("{$this->stage->directory}/failed-$this->name-*"));
  }

  /**
   * {@inheritdoc}
   */
  public function isParallel(): bool {
    return $this->name === 'a';
  }

  /**
   * {@inheritdoc}
   */
  public function work(Batch $batch): void {
    foreach ($this->files() as $file) {
      if ($batch->done + $batch->failed === min($batch->limit, self::BATCH)) {
        return;
      }
      $handle = @fopen($file, 'r');
      if (!$handle || !flock($handle, LOCK_EX | LOCK_NB) || fstat($handle)['nlink'] === 0) {
        continue;
      }
      $part = unserialize(stream_get_contents($handle), ['allowed_classes' => FALSE]);
      (new Script($this->stage, "backlog:test:$this->name", $part['id']))->play($part);
      if (isset($part['fails'])) {
        touch("{$this->stage->directory}/failed-$this->name-$part[id]");
      }
      if (!isset($part['stays'])) {
        unlink($file);
        isset($part['fails']) ? $batch->failed++ : $batch->done++;
      }
    }
  }

  /**
   * The items' files, the oldest first.
   */
  private function files(): array {
    return glob("{$this->stage->directory}/backlog-$this->name-*");
  }

}
