<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\Core\Cron;
use Drupal\Core\DependencyInjection\ContainerBuilder;
use Drupal\Core\DependencyInjection\ServiceModifierInterface;
use Drupal\drucron\Availability;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron_test\OtherCron;
use Drupal\Tests\user\Traits\UserCreationTrait;
use Drupal\workspaces\Entity\Workspace;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * The cron service among other modules and on odd sites.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class CronServiceTest extends CronTestBase implements ServiceModifierInterface {

  use UserCreationTrait;

  /**
   * When another module takes the service: "before" drucron, "after" or never.
   */
  private ?string $taken = NULL;

  /**
   * {@inheritdoc}
   */
  public function register(ContainerBuilder $container): void {
    parent::register($container);
    if ($this->taken === 'before') {
      $container->getDefinition('cron')->setClass(OtherCron::class)->setLazy(FALSE);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function alter(ContainerBuilder $container): void {
    if ($this->taken === 'after') {
      $container->getDefinition('cron')->setClass(OtherCron::class);
    }
  }

  /**
   * Tests that another module's cron service is left to it.
   */
  public function testOtherOwner(): void {
    $this->assertInstanceOf(Cron::class, \Drupal::service('cron'));
    $this->assertNull(\Drupal::service(Availability::class)->cronOwner());
    foreach (['before', 'after'] as $this->taken) {
      $this->container->get('kernel')->rebuildContainer();
      $this->reset();
      $this->enqueue('a', 'item');
      $this->assertSame(OtherCron::class, \Drupal::service('cron')::class);
      $this->assertSame(OtherCron::class, \Drupal::service(Availability::class)->cronOwner());
      $this->assertTrue($this->cron());
      $this->assertSame(['item'], $this->stage->ended('queue:'));
      $this->assertHookRuns(0);
    }
  }

  /**
   * Tests missing tables, odd queue names, and "native" turned off.
   */
  public function testOddSite(): void {
    array_map($this->database->schema()->dropTable(...), ['queue', 'semaphore', ...array_keys(drucron_schema())]);
    $this->assertTrue($this->cron());
    $this->assertHookRuns(1);
    $this->assertSame("Cron run completed.\n", $this->log());

    // The table of the queues comes with the first item, here during the run.
    $this->stage->setHook('drucron_test_cron', 'php Drupal::queue("drucron_test:a")->createItem("first")');
    $this->assertTrue($this->cron());
    $this->assertSame(['first'], $this->stage->ended('queue:'));
    $this->assertStore('drucron_test:a');

    $names = ["it's", 'a"b`c', 'back\\slash\\', '%s%n_', '? {queue} {now} [x] :y', 'a.b;--', '7', str_repeat('n', 242)];
    foreach ([TRUE, FALSE] as $native) {
      $this->config('drucron.settings')->set('native', $native)->save();
      $this->reset(array_fill_keys($names, 15));
      foreach ($names as $name) {
        $this->enqueue($name, "$name ok", ['id' => "$name bad", 'do' => 'throw']);
      }
      $this->assertTrue($this->cron());
      $this->assertSame(array_map(fn ($name) => "$name ok", $names), $this->stage->ended('queue:'));
      foreach ($names as $name) {
        $this->assertSame(["$name bad"], array_keys($this->items($name)));
        $this->assertStore("drucron_test:$name", $native ? NULL : 'portable');
      }
    }
  }

  /**
   * Tests that jobs run as the anonymous user, outside any workspace.
   */
  public function testUserAndWorkspace(): void {
    $this->enableModules(['user', 'workspaces']);
    $this->installEntitySchema('user');
    $this->installEntitySchema('workspace');
    \Drupal::moduleHandler()->loadInclude('workspaces', 'install');
    $this->installSchema('workspaces', array_keys(workspaces_schema()));
    $user = $this->setUpCurrentUser(admin: TRUE);
    ($workspace = Workspace::create(['id' => 'stage', 'label' => 'Stage']))->save();
    $workspaces = \Drupal::service('workspaces.manager');
    $workspaces->setActiveWorkspace($workspace);

    $context = fn () => [(int) \Drupal::currentUser()->id(), $workspaces->hasActiveWorkspace()];
    foreach ([$this->cron(...), fn () => \Drupal::service(JobRunner::class)->run(new RunRequest())] as $run) {
      $this->reset();
      $this->stage->setHook('drucron_test_cron', self::calling($context));
      $this->enqueue('a', ['id' => 'item', 'do' => self::calling($context)]);
      $run();
      $this->assertSame([[0, FALSE], [0, FALSE]], $this->stage->notes(), $this->log());
      $this->assertSame([(int) $user->id(), TRUE], $context());
      $this->assertStore('drucron_test:a');
    }
  }

}
