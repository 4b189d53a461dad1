<?php

declare(strict_types=1);

namespace Drucron\Tests\Contrib;

use Drucron\Tests\System\Support\AdapterTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * The adapters beside people, hooks and the modules' own commands.
 */
final class CompanyTest extends AdapterTestCase {

  /**
   * Indexing by hand waits for the batch in hand, and then has the index.
   */
  public function testIndexingByHand(): void {
    $this->requireCommand('drush');
    $this->work('articles', 70);
    $this->stage->setHook('index', 'wait asked');
    $this->idleSupervisor();
    Wait::until(fn () => $this->stage->started('index'), 'the first batch');
    $command = $this->site->start('drush', 'search-api:index');
    Wait::until(fn () => $this->site->value("SELECT COUNT(*) FROM key_value_expire WHERE collection = 'drucron_backlogs.indexers'"), $command->describe(...));
    $this->stage->cue('asked');
    $this->assertEnds(0, 'Successfully indexed 20 items', $command);
    $this->assertEachOnce(70, $this->stage->started('index'));

    $this->site->start('drush', 'search-api:reset-tracker')->succeed();
    $this->site->start('drush', 'search-api:index')->succeed();
    $this->assertSame('0', $this->site->value('SELECT SUM(status) FROM search_api_item'));
    $this->assertCount(140, $this->stage->started('index'));
  }

  /**
   * The button "Index now" works while the backlog does the last items.
   */
  public function testIndexNow(): void {
    $this->work('articles', 5);
    $this->stage->setHook('index n3', 'sleep 3');
    $browser = $this->site->admin();
    $page = (string) $browser->get($path = '/admin/config/search/search-api/index/articles')->getBody();
    preg_match_all('/name="(form_\w+)" value="([^"]+)"/', $page, $hidden);
    $this->idleSupervisor();
    $this->awaitStart('index n3');
    $form = array_combine($hidden[1], $hidden[2]) + ['limit' => 'all', 'batch_size' => 50, 'index_now' => 'Index now'];
    $page = (string) $browser->post($path, ['form_params' => $form, 'allow_redirects' => TRUE])->getBody();
    while (preg_match('/http-equiv="Refresh" content="0; URL=([^"]+)"/', $page, $next)) {
      $page = (string) $browser->get(html_entity_decode($next[1]), ['allow_redirects' => TRUE])->getBody();
    }
    $this->assertStringContainsString('No item was left to index.', $page);
    $this->assertEachOnce(5, $this->stage->started('index'));
  }

  /**
   * What a request is about to index itself is left to it.
   */
  public function testIndexDirectly(): void {
    $this->site->addSettings('$config["search_api.index.articles"]["options"]["index_directly"] = TRUE');
    $save = $this->site->startCode('
      Drupal\drucron_contrib_test\Work::article("direct");
      (new Drupal\drucron_test\Script(Drupal\drucron_test\Stage::current(), "save", "save"))->play(["do" => "wait looked"]);
      Drupal::service("search_api.post_request_indexing")->destruct()');
    $this->awaitStart('save');
    $this->command('drain', self::INDEX)->wait();
    $this->assertSame([], $this->stage->started('index'));
    $this->stage->cue('looked');
    $save->succeed();
    $this->assertSame(['index direct'], $this->stage->started('index'));
    $this->site->sql('UPDATE search_api_item SET status = 1');
    $this->assertSame(1, $this->report(0, 'drain', self::INDEX)[self::INDEX]['succeeded']);
  }

  /**
   * Scheduler's own cron does not publish what the backlog is publishing.
   */
  public function testSchedulersOwnCron(): void {
    $this->stage->setHook('publish due', 'wait both');
    $this->work('article', 'due', ['status' => 0, 'publish_on' => time() - 5]);
    $drain = $this->command('drain', self::SCHEDULER);
    $this->awaitStart('publish due');
    $own = $this->site->startCode('Drupal::service("scheduler.manager")->runLightweightCron()');
    Wait::until(fn () => str_contains($this->site->log('scheduler'), 'activated'), $own->describe(...));
    // Time enough to publish it, if it would.
    usleep(700000);
    $this->stage->cue('both');
    $own->succeed();
    $drain->succeed();
    $this->assertSame(['publish due'], $this->stage->started('publish'));
  }

  /**
   * What a hook adds waits until the hook has ended.
   */
  public function testHooksWork(): void {
    $this->site->configure(jobs: [self::MAILS => ['enabled' => TRUE]]);
    $work = 'php Drupal\drucron_contrib_test\Work::';
    $this->stage->setHook(self::HOOK, [
      "{$work}jobs([['id' => 'job']])",
      "{$work}newsletter(1)",
      "{$work}article('due', ['status' => 0, 'publish_on' => 1])",
      'php Drupal\drucron_test\Stage::current()->cue("added")',
      'wait looked',
    ]);
    $hook = $this->command('run', self::HOOK);
    Wait::until(fn () => $this->stage->isCued('added'), $hook->describe(...));
    $queues = [self::JOBS, self::MAILS, self::SCHEDULER, self::INDEX, self::PURGE];
    $this->command('work', '--workers=4', '--queues=' . implode(',', $queues));
    $this->work('tags', 1);
    $this->awaitEnd('t1');
    $this->assertSame([], array_intersect($added = ['job', 'r1@example.test', 'publish due', 'index due'], $this->stage->started()));
    $this->stage->cue('looked');
    $this->awaitEnd(...$added);
  }

  /**
   * A job that outlasts its lease stays its process's, whoever tidies up.
   */
  public function testLease(): void {
    $this->site->addSettings('$config["advancedqueue.advancedqueue_queue.default"]["backend_configuration"]["lease_time"] = 1');
    $this->site->configure(jobs: [self::JOBS => ['concurrency' => 2]]);
    $this->idleSupervisor();
    $this->work('jobs', [['id' => 'slow', 'do' => ['wait tidied', 'kill'], 'times' => 1]]);
    $this->awaitStart('slow');
    Wait::until(fn () => $this->site->value('SELECT expires FROM advancedqueue') < time(), 'the end of the lease');
    $this->report(0, 'run', 'advancedqueue_cron');
    $this->work('jobs', [['id' => 'next']]);
    $this->awaitEnd('next');
    $this->assertCount(1, $this->deliveries('slow'));
    $this->stage->cue('tidied');
    Wait::until(fn () => in_array('slow', $this->stage->ended(), TRUE), 'its return after the kill', 30);
  }

  /**
   * A turn leaves the cache of state alone, and Purge's file to its hook.
   */
  public function testSharedThings(): void {
    $this->site->addSettings('$settings["state_cache"] = TRUE');
    $this->assertTrue($this->site->evaluate('
      Drupal::cache("bootstrap")->set("state", []);
      $backlog = Drupal::service(Drupal\drucron\Backlog\Backlogs::class)->find($args[0]);
      $backlog->work(new Drupal\drucron\Backlog\Batch(1, "owner"));
      return Drupal::cache("bootstrap")->get("state") !== FALSE', self::JOBS));

    $this->site->addSettings('$config["purge.plugins"]["queue"] = "file"');
    $this->assertArrayNotHasKey(self::PURGE, $this->backlogs('ready'));
    $this->work('tags', 3);
    $this->report(0, 'run');
    $this->assertSame(['t1', 't2', 't3'], array_values(preg_grep('/^t\d/', $this->stage->ended('purge'))));
  }

}
