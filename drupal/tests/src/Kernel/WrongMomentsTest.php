<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\Core\Database\Event\StatementExecutionEndEvent;
use Drupal\Core\Database\Event\StatementExecutionStartEvent;
use Drupal\Core\DependencyInjection\ContainerBuilder;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron\Availability;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\StoredItem;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\Triage;
use Drupal\drucron_test\InstantRunner;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * Tests what happens at the wrong time: by a wrong clock, late, or too soon.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class WrongMomentsTest extends OperatorTestBase {

  /**
   * {@inheritdoc}
   */
  public function register(ContainerBuilder $container): void {
    parent::register($container);
    // As on Drupal 11.0 to 11.2.
    $container->removeAlias(KeyValueFactoryInterface::class);
    // Drupal 11.5 takes the queues first; what it does with them is its own.
    $runner = 'Drupal\Core\Queue\InstantQueueRunner';
    if (!class_exists($runner)) {
      class_alias(InstantRunner::class, $runner);
    }
    $container->register('instant_runner', $runner)->setAutowired(TRUE)->setPublic(TRUE);
  }

  /**
   * An item does not keep a day's lease whose answer was lost.
   */
  public function testLongLeaseWithoutAnswer(): void {
    $this->makePortable('a');
    $this->enqueue('a', 'one');
    $expire = fn (): int => (int) $this->database->query('SELECT [expire] FROM {queue}')->fetchField();
    $lost = 0;
    $this->database->enableEvents([StatementExecutionStartEvent::class, StatementExecutionEndEvent::class]);
    \Drupal::service('event_dispatcher')->addListener(StatementExecutionEndEvent::class, function (StatementExecutionEndEvent $event) use ($expire, &$lost): void {
      if (preg_match('/^UPDATE \S*queue/', $event->queryString) && $expire() > time() + 80000 && $lost++ === 0) {
        throw new \RuntimeException('No answer.');
      }
    });
    $this->cron();
    $this->assertSame([1, 0], [$lost, $expire()]);
  }

  /**
   * Nor one that arrives after its process has been found dead.
   */
  public function testLongLeaseAfterRescue(): void {
    $this->enqueue('a', 'one');
    $access = \Drupal::service(ItemAccess::class);
    $items = $access->of('drucron_test:a');
    $id = $items->claimUnread(time() + 15)->id;
    $claimed = $items->find([$id])[$id];
    $access->giveBack('drucron_test:a', new StoredItem($id, $claimed->fingerprint, time() + 86400));
    $items->setExpire([$claimed], time() + 86400);
    $this->assertEqualsWithDelta($claimed->expire, $items->find([$id])[$id]->expire, 1);
  }

  /**
   * Scheduled jobs go on after one run with the clock ahead.
   */
  public function testClockAhead(): void {
    $time = $this->freezeTime();
    \Drupal::service(JobSettings::class)->save('drucron_test_cron', ['schedule' => '1h']);
    \Drupal::service(JobSettings::class)->save('drucron_test_late_cron', ['schedule' => '*/5 * * * *']);
    $this->cron();
    $time->now += 30 * 86400;
    $this->cron();
    $time->now -= 30 * 86400 - 3600;
    $this->assertFindings('warning wrong-clock');

    $this->stage->clear();
    $this->cron();
    $time->now += 300;
    $this->cron();
    $this->assertSame(['drucron_test_cron', 'drucron_test_late_cron'], array_values(array_unique($this->stage->started())));
    $this->assertFindings();
  }

  /**
   * A discard that is confirmed after a retry deletes nothing.
   */
  public function testLateConfirmation(): void {
    $this->enqueue('a', ['id' => 'x', 'do' => 'throw'], ['id' => 'y', 'do' => 'throw']);
    $this->cron();
    $inspector = \Drupal::service(ItemInspector::class);
    $chosen = $inspector->choose('drucron_test:a', $inspector->failedIds('drucron_test:a'));
    $this->command(0, 'retry', ['target' => [$this->idOf('x')]]);
    $result = \Drupal::service(Triage::class)->discard('drucron_test:a', $chosen);
    $this->assertSame('Discarded 1 item. Left 1 item that had been retried or replaced meanwhile.', $result->summary());
    $this->assertSame(['x' => 0], $this->items('a'));
  }

  /**
   * Core's instant runner finds no items in a queue that has to wait.
   */
  public function testInstantRunner(): void {
    $limits = ['off' => ['enabled' => FALSE], 'scheduled' => ['schedule' => '@daily']];
    $limits += ['rate' => ['rate' => '1/m'], 'concurrency' => ['concurrency' => 1], 'unique' => ['unique' => TRUE]];
    $names = [...array_keys($limits), 'paused', 'suspended', 'busy', 'on'];
    $this->setQueues(array_fill_keys($names, 15) + ['keyless' => NULL]);
    foreach ($limits as $name => $options) {
      \Drupal::service(JobSettings::class)->save("queue:drucron_test:$name", $options);
    }
    \Drupal::service(Pauses::class)->pause('queue:drucron_test:paused');
    $this->enqueue('suspended', ['id' => 'down', 'do' => 'suspend 120']);
    $queues = (fn () => $this->queueFactory)->call(\Drupal::service('instant_runner'));
    $claim = fn (string $name) => $queues->get("drucron_test:$name")->claimItem()->data ?? NULL;
    $this->enqueue('busy', ['id' => 'first', 'do' => self::calling(fn () => [$claim('busy')])], 'second');
    $this->cron();
    $this->assertSame([[NULL]], $this->stage->notes());
    array_map(fn (string $name) => $this->enqueue($name, $name), $names = [...$names, 'keyless']);
    $this->assertSame(['busy', 'on', 'keyless'], array_values(array_filter(array_map($claim, $names))));
  }

  /**
   * New code in a container of the first release runs nothing, and says why.
   */
  public function testOldContainer(): void {
    $cron = \Drupal::service('cron');
    $cron->setRunner(new Availability(''), fn () => $this->fail('Its services do not fit.'));
    $this->assertFalse($cron->run());
    $this->assertStringContainsString('Run the database updates', $this->log());
  }

}
