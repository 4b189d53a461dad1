<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\Core\Queue\Memory;
use Drupal\Core\Queue\QueueFactory;
use Drupal\drucron\Availability;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Hook\RequirementsHooks;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Queue\Expire;
use Drupal\drucron\Status\HolderKind;
use Drupal\drucron\Status\Processes;
use Drupal\drucron\Status\QueueSizes;
use Drupal\drucron\Status\Words;
use Drupal\drucron_test\OtherLock;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * The status, and what is found wrong in it.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class FindingsTest extends OperatorTestBase {

  /**
   * Cron is late by the thresholds, by its habit, or for a schedule.
   */
  public function testTrigger(): void {
    $time = $this->freezeTime();
    $this->assertStringContainsString('never finished a run', $this->assertFindings('warning no-trigger'));
    \Drupal::state()->set('system.cron_last', $time->now);
    $this->assertFindings('notice no-trigger');
    $this->cron();
    $this->assertFindings();

    $this->enqueue('a', 'x');
    $time->now += 301;
    $this->assertStringContainsString('Items have waited 5m 1s', $this->assertFindings('notice no-trigger'));
    $this->database->delete('queue')->execute();
    $time->now += 4 * 3600 - 301;
    $this->assertFindings();
    $time->now += 1;
    $this->assertFindings('warning no-trigger');
    $this->config('drucron.health')->set('late_critical', ' 4 Hours')->save();
    $this->assertStringStartsWith('DRUCRON CRITICAL - Nothing starts cron. Cron last ran 4h ago.', $this->command(2, 'health'));
    $this->addProcess(['cron_lock' => 1]);
    $this->assertFindings('critical late');
    $this->database->delete('drucron_owner')->execute();

    for ($run = 0; $run < 10; $run++) {
      $time->now += 300;
      $this->cron();
    }
    $time->now += 900;
    $this->assertSame("DRUCRON OK - cron last ran 15m ago\n", $this->command(0, 'health'));
    $time->now += 1;
    $this->assertStringContainsString('came at least every 5m', $this->assertFindings('warning no-trigger'));

    \Drupal::service(JobSettings::class)->save('drucron_test_cron', ['schedule' => '1m']);
    $this->cron();
    $time->now += 420;
    $this->assertFindings();
    $time->now += 1;
    $this->assertFindings('warning missed-turns');

    $time->now += 8 * 86400;
    $this->cron();
    $this->assertSame([$time->now], $this->read()->recentRuns, 'Old samples are dropped.');
  }

  /**
   * Jobs that fail, hang or die, and a lock that stock cron has.
   */
  public function testJobsAndProcesses(): void {
    $this->stage->setHook('drucron_test_cron', 'throw', 3);
    $this->cron();
    $this->assertStringContainsString('Scripted failure', $this->assertFindings('warning failing-job'));
    $this->cron();
    $this->cron();
    $this->assertStringContainsString('last 3 runs', $this->assertFindings('critical failing-job'));
    $this->cron();
    $this->assertFindings();

    $this->addRun('lengthy', time(), 200);
    $this->cron();
    $this->cron();
    $cases = [
      [[], 'other', 0, 10],
      [['notice hung-job'], 'lengthy', 0, 301],
      [['warning hung-job'], 'lengthy', 0, 401],
      [['notice hung-job'], 'other', 0, 31],
      [['warning hung-job'], 'drucron_test_cron', 0, 100],
      [['warning hung-job'], 'other', 0, 301],
      [['critical hung-job'], 'other', 0, 901],
      [['warning killed-run'], 'other', 61, 61],
      [[], 'system_cron', 0, 7100],
      [['critical hung-job'], 'system_cron', 0, 7300],
    ];
    $this->command(0, 'set', ['job' => 'system_cron', '--time-limit' => '2h']);
    foreach ($cases as [$expected, $job, $silence, $busyFor]) {
      $this->addProcess(['job' => $job], $silence, $busyFor);
      $this->assertFindings(...$expected);
      $this->database->delete('drucron_owner')->execute();
    }

    $this->assertTrue(\Drupal::lock()->acquire('cron', 900));
    $this->assertFindings();
    $this->assertStringContainsString('Lock: held by stock cron', $this->command(0, 'status'));
    \Drupal::lock()->acquire('cron', 500);
    $this->assertFindings('warning stock-lock');
    $this->assertStringContainsString('cannot be seen', $this->command(1, 'unlock'));
    $this->command(0, 'unlock', ['--force' => TRUE]);
    $this->assertFindings();

    $lock = new OtherLock();
    $processes = new Processes(\Drupal::service(Tables::class), \Drupal::service(Availability::class), \Drupal::service(NativeConnection::class), $lock, FALSE);
    $this->assertNull($processes->lockHolder([]));
    $lock->acquire('cron');
    $this->assertSame(HolderKind::Service, $processes->lockHolder([])->kind);

    $this->setQueues(['a' => ['cron' => ['time' => 1], 'broken' => TRUE]]);
    $this->config('drucron.jobs')->set('jobs.system_cron.schedule', '61 * * * *')->save();
    $this->enqueue('a', 'x');
    $this->cron();
    $this->assertFindings('warning wrong-option', 'warning failing-job');
  }

  /**
   * Counts by state, and queues that stall or grow.
   */
  public function testQueues(): void {
    $time = $this->freezeTime();
    $this->setQueues(['a' => 15, 'off' => NULL]);
    $this->cron();
    $this->enqueue('a', 'aside');
    $time->now += 100;
    $this->enqueue('a', 'delayed', 'leased', 'expired', 'ready');
    $this->setExpire('aside', Expire::ASIDE);
    $this->setExpire('delayed', $time->now + 500);
    $this->setExpire('leased', $time->now + 15);
    $this->setExpire('expired', $time->now - 1);
    $this->addProcess(['job' => self::A, 'batch' => $this->idOf('leased') . ',999', 'lease' => $time->now + 15]);
    \Drupal::queue('drupal_batch:1:0')->createItem('step');
    $time->now += 7;
    $queues = $this->read()->queues;
    $this->assertSame([self::A, 'queue:drucron_test:off'], array_keys($queues));
    $this->assertSame(['2', '1', '1', '1', '7s', '-', '?', $this->isMysql() ? 'native' : 'portable'], array_values(Words::queue($queues[self::A])));
    $this->assertFindings('warning poison-item');
    $this->database->delete('drucron_owner')->execute();

    // So many delayed items are counted in another way.
    $this->enqueue('off', ...self::ids('many', 10001));
    $this->database->update('queue')->fields(['expire' => $time->now + 9])->condition('name', 'drucron_test:off')->execute();
    $this->enqueue('off', 'ready');
    $counts = array_map(fn ($queue) => [$queue->ready, $queue->delayed, $queue->aside], $this->read()->queues);
    $this->assertSame([[2, 2, 1], [1, 10001, 0]], array_values($counts));

    $this->reset();
    $this->enqueue('a', ['id' => 'x', 'do' => 'suspend']);
    $this->enqueue('off', 'y');
    $this->enqueue('gone', 'z');
    \Drupal::state()->set('system.cron_last', $time->now);
    $time->now += 1800;
    $this->assertFindings('notice no-trigger', 'notice unworked-queue', 'notice unworked-queue');
    $this->cron();
    $this->assertFindings('warning stalled-queue', 'notice unworked-queue', 'notice unworked-queue');

    // Three runs a minute apart finish 5 each, while 8 or 5 come in between.
    foreach ([8 => ['warning growing-backlog'], 5 => []] as $arrivals => $expected) {
      $this->reset();
      $this->enqueue('a', 'old');
      $time->now += 900;
      for ($run = 0; $run < 3; $run++) {
        $this->enqueue('a', ...self::ids("r$run-", $arrivals));
        $this->addRun(self::A, $time->now, 1, succeeded: 5);
        \Drupal::state()->set('system.cron_last', $time->now);
        $time->now += 60;
      }
      $this->assertFindings(...$expected);
      $figures = Words::queue($this->read()->queues[self::A]);
      $this->assertSame(['5/min', $expected ? 'never' : '3m 12s'], [$figures['rate'], $figures['drain']]);
    }
  }

  /**
   * The last few of many workers' entries are no rate, and remedies come once.
   */
  public function testManyWorkersAndRemedies(): void {
    $time = $this->freezeTime();
    $this->enqueue('a', 'left');
    foreach ([...array_fill(0, 16, [10, 100]), ...array_fill(0, 12, [1, 0])] as [$age, $succeeded]) {
      $this->addRun(self::A, $time->now - $age, 1, succeeded: $succeeded);
    }
    $this->assertEqualsWithDelta(150, $this->read()->queues[self::A]->rate, 15);

    $this->addRun('system_cron', $time->now, 1, 'failed');
    $this->addRun('dblog_cron', $time->now, 1, 'failed');
    $status = $this->command(0, 'status');
    $this->assertSame([1, 1], [substr_count($status, 'Read its messages'), substr_count($status, 'is failing", above.')]);
  }

  /**
   * Of another backend, what is unknown is said, and samples show growth.
   */
  public function testOtherBackends(): void {
    $time = $this->freezeTime();
    $memory = new Memory('a');
    $factory = $this->createStub(QueueFactory::class);
    $factory->method('get')->willReturnCallback(function () use (&$memory) {
      return $memory ?? throw new \RuntimeException('Connection refused');
    });
    $this->container->set('queue', $factory);
    $this->setQueues(['a' => 15]);
    foreach ([10, 20, 30] as $count) {
      array_map($memory->createItem(...), range(1, 10));
      \Drupal::service(QueueSizes::class)->sample($time->now += 300);
      \Drupal::state()->set('system.cron_last', $time->now);
      $this->assertFindings(...($count < 30 ? [] : ['warning growing-backlog']));
    }
    $this->assertMatchesRegularExpression('/^drucron_test:a +30 +\? +\? +0 +\? +- +never +portable$/m', $text = $this->command(0, 'status'));
    $this->assertStringContainsString('The queue is a Drupal\Core\Queue\Memory.', $text);
    $this->assertStringNotContainsString('state="leased"', $this->command(0, 'metrics'));

    $memory->deleteQueue();
    $memory->createItem(['id' => 'bad', 'do' => 'throw']);
    $this->cron();
    $this->assertStringContainsString('Scripted failure of bad', $this->command(0, 'failed'));
    $refusal = $this->command(1, 'discard', ['target' => ['drucron_test:a'], '--yes' => TRUE]);
    $this->assertStringContainsString('only once it is set aside', $refusal);
    $this->assertStringContainsString('Retried 1 item.', $this->command(0, 'retry', ['target' => ['drucron_test:a']]));
    $this->assertSame(1, $memory->numberOfItems());

    $memory = NULL;
    $this->assertStringContainsString('Connection refused', $this->assertFindings('critical unreadable-queue'));
  }

  /**
   * The Status report has the findings of health, and those of the set-up.
   */
  public function testStatusReport(): void {
    $this->setQueues(['<b>' => 15]);
    $this->enqueue('<b>', ['id' => '<script>', 'do' => 'throw']);
    $this->cron();
    \Drupal::state()->set(Availability::PROBLEM_KEYS['web'], 'It is not loaded.');
    $this->config('drucron.health')->set('stuck_after', 'soon')->save();
    $this->config('drucron.settings')->set('native', FALSE)->save();

    $entries = array_values(\Drupal::service(RequirementsHooks::class)->runtime());
    $this->assertSame([
      '1 drucron test: Scripted has 1 item failing',
      '1 The extension is missing from the web&#039;s PHP',
      '1 The setting stuck_after is ignored',
      '-1 drucron test: Scripted uses the portable store',
    ], array_map(fn ($entry) => ($entry['severity']->value ?? $entry['severity']) . " $entry[value]", array_slice($entries, 1)));
    $html = (string) \Drupal::service('renderer')->renderInIsolation($entries[1]['description']);
    $this->assertStringContainsString('Scripted failure of &lt;script&gt;', $html);
    $this->assertStringContainsString('<code>drush drucron:failed &#039;queue:drucron_test:&lt;b&gt;&#039;</code>', $html);
    $this->assertStringContainsString('href="/admin/config/system/cron"', $html);
  }

}
