<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Traits;

/**
 * Checks that the extension did the work: core's cron writes no history.
 */
trait StoreAssertionTrait {

  /**
   * Whether the database is one that the native store works on.
   */
  protected function isMysql(): bool {
    return \Drupal::database()->databaseType() === 'mysql';
  }

  /**
   * Asserts a queue's only store so far; by default the best that there is.
   */
  protected function assertStore(string $queue, ?string $store = NULL): void {
    $stores = \Drupal::database()->query('SELECT DISTINCT [store] FROM {drucron_history} WHERE [job] = :job', [':job' => "queue:$queue"])->fetchCol();
    $this->assertSame([$store ?? ($this->isMysql() ? 'native' : 'portable')], $stores, "The store of $queue.");
  }

  /**
   * Asserts how often the extension has run a hook.
   */
  protected function assertHookRuns(int $expected, string $job = 'system_cron'): void {
    $this->assertEquals($expected, \Drupal::database()->query('SELECT COUNT(*) FROM {drucron_history} WHERE [job] = :job', [':job' => $job])->fetchField(), "Runs of $job.");
  }

}
