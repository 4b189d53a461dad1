<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Process;
use PHPUnit\Framework\Attributes\DataProvider;

/**
 * The command that runs one item in the foreground.
 */
final class TryOnBackendsTest extends JobCommandTestCase {

  private const QUEUE = 'drucron_test:a';

  /**
   * The queue services, of which the last cannot reach an item by its id.
   */
  public static function backends(): array {
    $all = ['table' => [NULL], 'Redis' => ['queue.platform_redis'], 'other' => ['queue.platform_receipt']];
    return getenv('ALL_CASES') ? $all : array_slice($all, (int) getenv('TEST_SEED') % 3, 1);
  }

  /**
   * A set-aside item of a paused queue stays so until it succeeds.
   *
   * @dataProvider backends
   */
  #[DataProvider('backends')]
  public function testSetAside(?string $service): void {
    if ($service !== NULL) {
      $this->site->install('drucron_platform_test');
      $this->site->addSettings('$settings["queue_service_' . self::QUEUE . "\"] = '$service'");
    }
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]]);
    $step = "{$this->stage->directory}/step.php";
    file_put_contents($step, '<?php throw new LogicException("At first.");');
    $this->site->evaluate('($queue = Drupal::queue($args[0]))->deleteQueue(); $queue->createQueue(); $queue->createItem($args[1])', self::QUEUE, [
      'id' => 'x',
      'secret' => 'hunter2',
      'do' => ['php print "Printed\n"', 'log Logged', "php require '$step'"],
    ]);
    $this->command('run')->wait();
    $this->command('pause')->succeed();
    $found = fn () => json_decode($this->command('failed', '--format=json')->succeed(), TRUE);
    [$item] = $before = $found();
    $this->assertEnds(0, $item['id'], $this->command('find', self::QUEUE, 'HUNTER2'));

    file_put_contents($step, '<?php throw new RuntimeException("Outer.", 0, new LogicException("Inner."));');
    $this->assertEnds(1, 'stays as it was', $failure = $this->try($item['id']));
    $this->assertMatchesRegularExpression('/Printed\n\[Notice\] drucron_test: Logged\nRuntimeException: Outer.\n  at \S+step.php:1\n.*ScriptedWorker->processItem\(\).*Caused by LogicException: Inner/s', $failure->output());
    $this->assertStringNotContainsString('hunter2', $failure->output());
    file_put_contents($step, '');
    $this->assertEnds(0, 'stays in the queue', $this->try($item['id'], '--keep'));
    $after = $found();
    if ($service === 'queue.platform_redis') {
      // It tells the time that is left, which gives an expiry within a second.
      $this->assertEqualsWithDelta($item['expire'], $after[0]['expire'], 1);
      $after[0]['expire'] = $item['expire'];
    }
    $this->assertSame($before, $after);

    file_put_contents($step, '<?php exit(0);');
    $this->assertEnds(1, 'ended the process', $this->try($item['id']));
    $this->assertSame(['aside'], array_column($found(), 'state'));

    file_put_contents($step, '');
    $this->assertEnds(0, 'has been deleted', $this->try("#$item[id]"));
    $this->assertSame([], $found());
    $this->assertSame(0, $this->site->evaluate('return Drupal::queue($args[0])->numberOfItems()', self::QUEUE));
    $this->assertEnds(2, 'has no item', $this->try($item['id']));
  }

  /**
   * Nobody else gets the item, and it is free again once the try is killed.
   */
  public function testHold(): void {
    $this->site->configure(jobs: [self::A => ['concurrency' => 2]], queues: ['a' => 1]);
    $this->site->enqueue('a', 'ahead', ['id' => 'x', 'do' => 'wait never', 'times' => 1]);
    $this->site->enqueue('a', ['id' => 'y', 'do' => 'delay 600']);
    [, $x, $y] = $this->site->column('SELECT item_id FROM queue ORDER BY item_id');
    $this->assertEnds(1, 'DelayedRequeueException', $this->try($y));
    $this->assertSame(['ahead' => 0, 'x' => 0, 'y' => 0], $this->site->items('a'));

    $try = $this->try($x);
    $this->awaitStart('x');
    $this->assertSame($try->pid, $this->deliveries('x')[0]['pid']);
    $this->assertEnds(3, 'in hand', $this->try($x));
    $this->site->cron();
    $this->assertSame(['y', 'x', 'ahead', 'y'], $this->stage->started('queue:'));
    $try->kill();
    $this->command('drain', self::QUEUE)->succeed();
    $this->assertSame(['ahead', 'x'], $this->stage->ended('queue:'));
  }

  /**
   * Starts drucron:try.
   */
  private function try(string ...$arguments): Process {
    return $this->command('try', self::QUEUE, ...$arguments);
  }

}
