<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * A site whose table prefix needs quoting, and on MySQL names the database.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class OddPrefixTest extends CronTestBase {

  /**
   * {@inheritdoc}
   */
  protected function getDatabaseConnectionInfo(): array {
    $info = parent::getDatabaseConnectionInfo();
    if ($info['default']['driver'] === 'mysql') {
      $info['default']['prefix'] = "{$info['default']['database']}.{$info['default']['prefix']}A-\$_";
    }
    return $info;
  }

  /**
   * Tests that queues, failures and the lock all go to the prefixed tables.
   */
  public function testPrefix(): void {
    $this->requireMysql();
    $locks = self::calling(fn () => $this->database->query('SELECT [name] FROM {semaphore}')->fetchCol());
    $this->enqueue('a', ['id' => 'good', 'do' => $locks], ['id' => 'bad', 'do' => 'throw']);
    $this->assertTrue($this->cron());
    $this->assertSame([['cron']], $this->stage->notes());
    $this->assertSame(['bad'], array_keys($this->items('a')));
    $this->assertSame(['failing'], $this->database->query('SELECT [state] FROM {drucron_failure}')->fetchCol());
    $this->assertStore('drucron_test:a');
  }

}
