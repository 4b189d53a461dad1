<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\RunRequest;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * Tests the discovery of jobs, their options and their schedules.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class JobsTest extends CronTestBase {

  private const HOOK = 'drucron_test_cron';
  private const LATE = 'drucron_test_late_cron';
  private const QUEUE = 'queue:drucron_test:a';

  /**
   * Hooks, declared jobs and queues are found, and can be set one by one.
   */
  public function testDiscovery(): void {
    $this->enableModules(['drucron_jobs_test']);
    $time = $this->freezeTime();
    $this->setQueues(['a' => 5, 'manual' => NULL]);
    $jobs = \Drupal::service(JobRepository::class)->all();
    $two = version_compare(\Drupal::VERSION, '11.1', '>=') ? ['first', 'second'] : [];
    $twoIds = array_map(fn ($method) => "drucron_jobs_test_cron:TwoHooks::$method", $two);
    $this->assertEqualsCanonicalizing([
      'system_cron',
      'dblog_cron',
      self::HOOK,
      self::LATE,
      ...$twoIds,
      'drucron_jobs_test.reports:send',
      'tidy_reports',
      self::QUEUE,
      'queue:drucron_test:manual',
    ], array_keys($jobs));
    $this->assertSame('drucron_jobs_test', $jobs['tidy_reports']->provider);
    $this->assertSame(5.0, $jobs[self::QUEUE]->options->budget);

    $this->enqueue('manual', 'by hand');
    $this->assertEqualsCanonicalizing([self::HOOK, self::LATE, ...$two, 'tidy'], $this->ran());
    $time->now += 86400;
    $this->set('queue:drucron_test:manual', enabled: 'yes');
    $this->set($twoIds[0] ?? 'none', enabled: FALSE);
    $this->assertEqualsCanonicalizing([self::HOOK, self::LATE, ...array_slice($two, 1), 'tidy', 'send', 'by hand'], $this->ran());

    // An id with a dot, and no schedule in place of the module's.
    $this->set('drucron_jobs_test.reports:send', schedule: '');
    $this->assertContains('send', $this->ran());
  }

  /**
   * Each option has its effect, and a wrong one changes nothing.
   */
  public function testOptions(): void {
    $this->set(self::LATE, order: '-1');
    $this->set('queue:drucron_test:b', order: -1);
    $this->enqueue('a', 'a1');
    $this->enqueue('b', 'b1');
    $this->assertSame([self::LATE, self::HOOK, 'b1', 'a1'], $this->ran());

    $this->set(self::HOOK, time_limit: '100 ms');
    $this->stage->setHook(self::HOOK, 'sleep 20', 2);
    $this->set(self::LATE, enabled: 'Off');
    $this->set(self::QUEUE, budget: '0.2s', max_attempts: 1, time_limit: '30s', commit_each: 'true');
    $this->enqueue('a', ['id' => 'bad', 'do' => 'throw'], ['id' => 'slow', 'do' => 'sleep 0.25'], 'left');
    $this->assertSame([], array_diff($this->ran(), [self::HOOK, 'bad', 'slow']));
    $this->assertStringContainsString('drucron_test_cron ran for longer than its time limit of 0.1 s', $this->log());
    $this->assertGreaterThan(time() + 86400, $this->items('a')['bad']);
    $this->assertSame(0, $this->items('a')['left']);

    $before = $this->config('drucron.jobs')->getRawData();
    $wrong = [
      'schedule: "0 0 30 2 *" can never fire' => [self::HOOK, 'order' => 5, 'schedule' => '0 0 30 2 *'],
      'budget: Only queues' => [self::HOOK, 'budget' => '5s'],
      'budget: It must be more than 0' => [self::QUEUE, 'budget' => '0'],
      'concurrency: It must be a whole number from 1' => [self::QUEUE, 'concurrency' => '0'],
      'timezone: "Mars" is not' => [self::HOOK, 'timezone' => 'Mars'],
      'enabled: It must be' => [self::HOOK, 'enabled' => ' '],
      'time_limit: It must be' => [self::HOOK, 'time_limit' => '0.1ms'],
      'colour: There is no such option' => [self::HOOK, 'colour' => 'red'],
    ];
    foreach ($wrong as $cause => $arguments) {
      try {
        $this->set(...$arguments);
        $this->fail("Saved in spite of $cause");
      }
      catch (InvalidValueException $e) {
        $this->assertStringStartsWith($cause, $e->getMessage());
      }
    }
    $this->assertSame($before, $this->config('drucron.jobs')->getRawData());
  }

  /**
   * Jobs run when due in their zone, and once after any downtime.
   */
  public function testSchedules(): void {
    $time = $this->freezeTime();
    $ranAt = function (string $when) use ($time): array {
      $time->now = strtotime("2027-01-$when UTC");
      return $this->ran();
    };
    $GLOBALS['config']['system.date']['timezone']['default'] = 'Asia/Tokyo';
    \Drupal::configFactory()->reset();
    $this->set(self::HOOK, schedule: '0 3 * * *');
    $this->set(self::LATE, schedule: '0 3 * * *', timezone: 'america/new york');
    $this->set(self::QUEUE, schedule: '2 days');

    $this->assertSame([], $ranAt('10 07:00'));
    $this->enqueue('a', 'waits');
    $this->assertSame([], $ranAt('10 07:59'));
    $this->assertSame([self::LATE], $ranAt('10 08:00'));
    $this->assertSame([], $ranAt('10 08:00:30'));
    $this->assertSame([self::HOOK], $ranAt('10 18:07'));
    $this->assertSame([self::HOOK, self::LATE, 'waits'], $ranAt('20 01:00'));
    $this->assertSame([], $ranAt('20 01:01'));

    // A run by name leaves the next turn where it was.
    \Drupal::service(JobRunner::class)->run(new RunRequest(jobs: [self::LATE], force: TRUE));
    $this->assertSame(self::LATE, array_slice($this->stage->started(), -1)[0]);
    $this->set(self::HOOK, enabled: FALSE);
    $this->assertSame([self::LATE], $ranAt('20 19:00'));
    $this->set(self::HOOK, enabled: NULL);
    $this->assertSame([], $ranAt('20 19:01'));
  }

  /**
   * Wrong configuration, as an import can bring it, stops no other job.
   */
  public function testImportedMistakes(): void {
    $this->container->get('config.storage')->write('drucron.jobs', [
      'jobs' => [
        self::HOOK => ['schedule' => '61 * * * *'],
        self::LATE => ['order' => 'first', 'time_limit' => ['1s'], 'colour' => 'red'],
        'dblog_cron' => 'off',
        'gone_cron' => ['schedule' => '@daily'],
        self::QUEUE => ['concurrency' => -3, 'budget' => 'lots'],
        'queue:drucron_test:b' => ['schedule' => '1h', 'timezone' => 'Nowhere/Land'],
      ],
    ]);
    \Drupal::configFactory()->reset();
    $this->enqueue('a', 'a1');
    $this->enqueue('b', 'b1');
    $this->assertSame([self::LATE, 'a1'], $this->ran());
    $this->assertHookRuns(1, 'dblog_cron');
    $this->assertStringContainsString('drucron_test_cron does not run, because its schedule is wrong: "61" is not a valid minute.', $this->log());
    $this->assertStringContainsString('"Nowhere/Land" is not a time zone', $this->log());
    $this->assertSame(['order', 'time_limit', 'colour'], array_keys(\Drupal::service(JobRepository::class)->all()[self::LATE]->problems));
  }

  /**
   * YAML reads waits in brackets as a list.
   */
  public function testBackoffAsList(): void {
    $backoffOf = function (array $waits): array {
      $this->config('drucron.jobs')->set('jobs', [self::QUEUE => ['backoff' => $waits]])->save();
      $job = \Drupal::service(JobRepository::class)->all()[self::QUEUE];
      return [$job->options->backoff, array_keys($job->problems)];
    };
    $this->assertSame(['10s, 90, 1h', []], $backoffOf(['10s', 90, ' 1h']));
    $this->assertSame(['', ['backoff']], $backoffOf([['10s']]));
    $this->assertSame(['', ['backoff']], $backoffOf(['delay' => 10, 'multiplier' => 2]));

    // An unclear one that was stored earlier leaves the usual waits in force.
    $this->assertSame(['', ['backoff']], $backoffOf([1, 5, '15 minutes']));
    \Drupal::queue('drucron_test:a')->createItem(['id' => 'bad', 'do' => 'throw']);
    \Drupal::queue('drucron_test:a')->createItem('good');
    $this->cron();
    $this->assertSame([['good'], ['bad']], [$this->stage->ended(self::QUEUE), array_keys($this->items('a'))]);
  }

  /**
   * Leases and delays end on time without System's hook, on either store.
   */
  public function testExpiryWithoutSystem(): void {
    $this->makePortable('b');
    $time = $this->freezeTime();
    $this->set('system_cron', enabled: FALSE);
    foreach (['a', 'b'] as $queue) {
      $this->enqueue($queue, "$queue leased", ['id' => "$queue delayed", 'do' => 'delay 100', 'times' => 1]);
      \Drupal::queue("drucron_test:$queue")->claimItem(50);
    }
    $items = fn () => array_values(array_diff($this->ran(), [self::HOOK, self::LATE]));
    $this->assertSame(['a delayed', 'b delayed'], $items());
    $time->now += 50;
    $this->assertSame([], $items());
    $time->now += 1;
    $this->assertSame(['a leased', 'b leased'], $items());
    $time->now += 50;
    $this->assertSame(['a delayed', 'b delayed'], $items());
    $this->assertHookRuns(0);
  }

  /**
   * Saves options of a job.
   */
  private function set(string $job, mixed ...$options): void {
    \Drupal::service(JobSettings::class)->save($job, $options);
  }

  /**
   * Runs cron, and gives what that delivered.
   */
  private function ran(): array {
    $before = count($this->stage->started());
    $this->assertTrue($this->cron());
    return array_slice($this->stage->started(), $before);
  }

}
