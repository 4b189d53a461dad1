<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;

/**
 * What becomes of an item that needs more than a web request has.
 */
final class WebLimitsTest extends JobCommandTestCase {

  /**
   * Three deaths keep it for the command line, though slow hooks run before it.
   */
  public function testThreeDeaths(): void {
    $this->stage->setHook(self::HOOK, 'sleep 1.05');
    $this->site->enqueue('a', ['id' => 'greedy', 'do' => 'oom'], 'behind');
    $path = $this->site->cronPath();
    $states = [];
    for ($runs = 0; $runs < 4; $runs++) {
      $this->site->http()->getAsync($path)->wait(FALSE);
      $states[] = $this->site->value("SELECT state FROM drucron_failure WHERE item <> ''");
    }
    $this->assertSame(['suspect', 'suspect', 'cli', 'cli'], $states);
    $this->assertSame(['greedy', 'behind', 'greedy', 'greedy'], $this->stage->started('queue:'));
  }

}
