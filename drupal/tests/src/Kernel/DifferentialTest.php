<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\drucron\Job\Pauses;
use Drupal\drucron_test\FrozenTime;
use Drupal\drucron_test\StockCron;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use Random\Engine\Mt19937;
use Random\Randomizer;

/**
 * Feeds the same random work to core's cron and to drucron.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class DifferentialTest extends CronTestBase {

  /**
   * From an item's fourth failure on, drucron delays it and core does not.
   */
  private const RUNS = 3;

  /**
   * Tests deliveries, what workers see, the rows left and the log.
   *
   * DRUCRON_SEEDS gives more seeds than the usual few.
   */
  public function testSameAsCore(): void {
    $this->makePortable('other');
    $time = $this->freezeTime();
    $this->config('system.cron')->set('logging', TRUE)->save();
    $steps = $this->steps();
    $deliveries = 0;

    foreach (range(1, (int) getenv('DRUCRON_SEEDS') ?: ($this->isMysql() ? 6 : 2)) as $seed) {
      $expected = $this->play($seed, $steps, $time, StockCron::run(...));
      $this->assertHookRuns(0);
      $this->assertSame($expected, $this->play($seed, $steps, $time, $this->cron(...)), "Seed $seed.");
      $this->assertStore('drucron_test:a');
      $this->assertStore('drucron_test:other', 'portable');
      $deliveries += count($this->stage->started());
    }
    $this->assertGreaterThan(100, $deliveries);
  }

  /**
   * What a worker may do, and on how many deliveries at most.
   */
  private function steps(): array {
    $own = fn (string $id) => \Drupal::queue('drucron_test:' . strtok($id, '-'));
    $claim = function (string $id) use ($own): array {
      return [$own($id), $own($id)->claimItem(40)];
    };
    return [
      ['throw', 1],
      ['throw LogicException', NULL],
      ['requeue', 1],
      ['requeue', 3],
      ['delay 0', 1],
      ['delay 7', 2],
      ['delay 100', NULL],
      ['suspend', 1],
      ['suspend 0', 2],
      ['suspend 45', 1],
      ['sleep 0.002', NULL],
      ['log Something happened.', NULL],
      ['php return Drupal::currentUser()->id()', NULL],
      [self::calling(fn ($id) => $own($id)->numberOfItems()), NULL],
      [self::calling(fn ($id) => (bool) $own($id)->createItem("$id-child")), NULL],
      [self::calling(fn ($id) => (bool) \Drupal::queue('drucron_test:b')->createItem("b-from-$id")), NULL],
      [self::calling(fn ($id) => $claim($id)[1]->data ?? FALSE), NULL],
      [self::calling(fn ($id) => ([$queue, $item] = $claim($id)) && $item && $queue->deleteItem($item)), NULL],
      [self::calling(fn ($id) => ([$queue, $item] = $claim($id)) && $item && $queue->releaseItem($item)), NULL],
    ];
  }

  /**
   * Sets up one seed's work, runs cron a few times, and tells what was seen.
   */
  private function play(int $seed, array $steps, FrozenTime $time, \Closure $cron): array {
    $random = new Randomizer(new Mt19937($seed));
    $time->now = 1800000000;
    $queues = ['a' => $random->getInt(20, 30), 'other' => 20, 'b' => $random->getInt(20, 90), 'manual' => NULL];
    $this->reset($queues);
    $this->stage->setHook('drucron_test_cron', ['log Hook.', 'throw'], $random->getInt(0, 2));

    foreach (array_keys($queues) as $queue) {
      $payloads = [];
      foreach (self::ids("$queue-", $random->getInt(5, $queue === 'a' ? 150 : 25)) as $id) {
        [$step, $times] = $steps[$random->getInt(0, 4 * count($steps))] ?? [[], NULL];
        $payloads[] = ['id' => $id, 'do' => $step, 'times' => $times];
      }
      // So that the order of "created" is not that of the ids.
      foreach (array_chunk($payloads, 20) as $chunk) {
        $time->now = 1800000000 - $random->getInt(0, 3);
        $this->enqueue($queue, ...$chunk);
      }
    }

    $seen = [];
    for ($run = 1; $run <= self::RUNS; $run++) {
      $time->now += $random->getInt(4, 60);
      // Core forgets a suspension with its run, and drucron on request.
      \Drupal::service(Pauses::class)->resume(NULL);
      $seen[$run] = [
        'returned' => $cron(),
        'cron_last' => \Drupal::state()->get('system.cron_last'),
        'deliveries' => $this->stage->started(),
        'notes' => $this->stage->notes(),
        'rows' => array_map($this->items(...), array_keys($queues)),
        'log' => $this->entries(),
      ];
    }
    return $seen;
  }

  /**
   * The log, but for durations and traces.
   */
  private function entries(): array {
    $entries = [];
    foreach ($this->database->query('SELECT [type], [severity], [uid], [message], [variables] FROM {watchdog} ORDER BY [wid]') as $row) {
      $variables = unserialize($row->variables, ['allowed_classes' => FALSE]);
      $variables = array_replace($variables, array_intersect_key(['@time' => '', '@backtrace_string' => ''], $variables));
      ksort($variables);
      $entries[] = "$row->type $row->severity $row->uid $row->message " . json_encode($variables);
    }
    return $entries;
  }

}
