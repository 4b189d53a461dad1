<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

/**
 * Steps that the tests of slow, dying and disturbed runs share.
 */
trait SurvivalTrait {

  /**
   * Starts cron, and waits until it has reached a hook or an item.
   */
  private function cronAt(string $id, int $times = 1): Process {
    $cron = $this->site->startCron();
    $this->awaitStart($id, $times);
    return $cron;
  }

  /**
   * Runs cron until a run is let in.
   */
  private function awaitRun(): void {
    Wait::until($this->site->cron(...), 'a run that is let in');
  }

  /**
   * Runs core's cron on the same site.
   */
  private function stockCron(): bool {
    return $this->site->evaluate('return Drupal\drucron_test\StockCron::run()');
  }

  /**
   * Does what "drush queue:run" does, and gives the ids that it could claim.
   */
  private function stockClaims(string $queue): array {
    return $this->site->evaluate('
      $queue = new Drupal\Core\Queue\DatabaseQueue("drucron_test:$args[0]", Drupal::database());
      $queue->garbageCollection();
      for ($ids = []; $item = $queue->claimItem(); $queue->deleteItem($item)) {
        $ids[] = $item->data["id"] ?? $item->data;
      }
      return $ids', $queue);
  }

  /**
   * Lets every lease and delay run out, except those of set-aside items.
   */
  private function expireLeases(): void {
    $this->site->sql('UPDATE queue SET expire = 1 WHERE expire BETWEEN 1 AND 2000000000');
  }

  /**
   * Waits until so many seconds have passed since the last delivery.
   */
  private function awaitAge(float $seconds): void {
    $started = max(array_column($this->stage->journal(), 'time'));
    Wait::until(fn () => microtime(TRUE) > $started + $seconds);
  }

  /**
   * Asserts that no process holds a lock.
   */
  private function assertUnlocked(string $message = ''): void {
    $this->assertSame([], $this->site->sql("SELECT * FROM semaphore WHERE name = 'cron'"), $message);
    $this->assertSame([], $this->site->sql('SELECT * FROM drucron_owner'), $message);
  }

  /**
   * Asserts the only store that has worked a queue; by default the best.
   */
  private function assertStore(string $queue, ?string $store = NULL): void {
    $stores = $this->site->column('SELECT DISTINCT store FROM drucron_history WHERE job = ? AND store IS NOT NULL', "queue:drucron_test:$queue");
    $this->assertSame([$store ?? ($this->isNative() ? 'native' : 'portable')], $stores);
  }

}
