<?php

declare(strict_types=1);

namespace Drucron\Tests\Contrib;

use Drucron\Tests\System\Support\AdapterTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * The adapters of drucron_backlogs, against the modules that they are for.
 */
final class AdaptersTest extends AdapterTestCase {

  /**
   * Each backlog wakes the supervisor, and each item is done once.
   */
  public function testSupervisor(): void {
    $this->site->configure(jobs: [
      self::JOBS => ['concurrency' => 4],
      self::MAILS => ['enabled' => TRUE, 'concurrency' => 4],
    ]);
    $work = $this->idleSupervisor();
    $this->work('jobs', self::items('j', 400));
    $issue = $this->work('newsletter', 300);
    $this->work('tags', 350);
    $this->work('articles', 60);
    $node = $this->work('article', 'due', ['status' => 0, 'publish_on' => time() + 3]);
    $this->awaitEnd('j400', 'r300@example.test', 't350', 'index n60');
    Wait::until(fn () => $this->site->value('SELECT status FROM node_field_data WHERE nid = ?', $node), fn () => $work->describe(), 30);
    Wait::until(fn () => $this->work('newsletterState', $issue) === [300, TRUE], fn () => json_encode($this->work('newsletterState', $issue)));
    Wait::until(fn () => !array_filter($this->backlogs('ready')), fn () => json_encode($this->backlogs('ready')));

    $this->assertEachOnce(400, $this->stage->started('advancedqueue'));
    $this->assertEachOnce(300, $this->stage->started('mail'));
    $this->assertEachOnce(350, preg_grep('/^t\d+$/', $this->stage->started('purge')));
    $this->assertContains("node:$node", $this->stage->started('purge'));
    $this->assertSame(100, max(array_count_values(array_column($this->stage->journal('start', 'purge'), 'pid'))), "Purge's capacity.");
    $this->assertSame([], $this->site->column('SELECT message FROM watchdog WHERE severity <= 4'));
  }

  /**
   * A hook leaves alone a backlog whose job is on, and works one that is off.
   */
  public function testHooksAndSettings(): void {
    $this->work('jobs', [['id' => 'good'], ['id' => 'bad', 'do' => 'throw']]);
    $issue = $this->work('newsletter', 45);
    $this->work('article', 'due', ['status' => 0, 'publish_on' => time() - 5]);
    $waiting = $this->backlogs('ready');
    $this->assertSame([2, 1, 45, 1], [
      $waiting[self::JOBS],
      $waiting[self::SCHEDULER],
      $waiting[self::MAILS],
      $waiting[self::INDEX],
    ]);

    $hooks = ['advancedqueue_cron', 'purge_processor_cron_cron', 'scheduler_cron', 'search_api_cron', 'simplenews_cron'];
    $this->report(0, 'run', ...$hooks);
    $this->assertEachOnce(20, $this->stage->started(), "Only mails, at the hook's pace.");
    $this->assertSame(1, $this->backlogs('ready')[self::SCHEDULER]);

    $off = array_fill_keys([self::JOBS, self::PURGE, self::SCHEDULER, self::INDEX], ['enabled' => FALSE]);
    $this->site->configure(jobs: [self::MAILS => ['enabled' => TRUE]] + $off);
    $this->report(0, 'run', ...$hooks);
    $this->report(0, 'run', 'search_api_cron');
    $this->assertSame([0, 0, 25, 0], array_values(array_diff_key($this->backlogs('ready'), [self::PURGE => 0])));
    $this->assertNotEmpty($this->stage->started('purge'));
    $this->assertSame(1, $this->backlogs('failed')[self::JOBS]);
    $this->assertSame(25, $this->report(0, 'drain', 'simplenews')[self::MAILS]['succeeded']);
    $this->assertSame([45, TRUE], $this->work('newsletterState', $issue));

    // Run by hand, a backlog that is off keeps out of its hook's way.
    $this->work('jobs', [['id' => 'slow', 'do' => 'wait go'], ['id' => 'next']]);
    $hook = $this->command('run', 'advancedqueue_cron');
    $this->awaitStart('slow');
    $this->assertEnds(1, 'has items left', $this->command('drain', self::JOBS));
    $this->stage->cue('go');
    $hook->succeed();

    $this->site->reset();
    $this->site->addSettings('
      $config["search_api.index.articles"]["options"]["cron_limit"] = 0;
      $config["advancedqueue.advancedqueue_queue.default"]["processor"] = "daemon";
      $config["simplenews.settings"]["mail"]["use_cron"] = FALSE');
    $this->assertSame([self::JOBS => FALSE, self::SCHEDULER => TRUE, self::INDEX => FALSE, self::PURGE => TRUE], $this->backlogs('enabled', 'jobs'));
    $this->site->addSettings('$config["search_api.index.articles"]["read_only"] = TRUE');
    $this->assertArrayNotHasKey(self::INDEX, $this->backlogs('ready'));
  }

  /**
   * What a killed process held is freed, but for a mail that may have gone.
   */
  public function testKills(): void {
    $this->site->configure(jobs: [self::MAILS => ['enabled' => TRUE]]);
    $work = $this->idleSupervisor();
    foreach (['r7@example.test', 't7', 'index n7'] as $id) {
      $this->stage->setHook($id, 'kill', 1);
    }
    $this->work('jobs', [
      ['id' => 'once', 'do' => 'kill', 'times' => 1],
      ['id' => 'always', 'do' => 'kill'],
      ['id' => 'last'],
    ]);
    $issue = $this->work('newsletter', 30);
    $this->work('tags', 20);
    $this->work('articles', 10);
    // Well before any of the modules' own locks and leases ends.
    $missing = fn () => array_diff(['once', 'last', 't7', 't20', 'index n7', 'index n10'], $this->stage->ended());
    Wait::until(fn () => !$missing() && count($this->stage->ended('mail')) === 29, fn () => json_encode($missing()) . $work->describe(), 40);
    Wait::until(fn () => $this->work('newsletterState', $issue)[0] === 29, 'the count of the mails');
    $this->assertEachOnce(30, $this->stage->started('mail'));
    $this->assertCount(2, $this->deliveries('always'));
    $this->assertSame('1', $this->site->value('SELECT COUNT(*) FROM simplenews_mail_spool WHERE status = 3'));
  }

  /**
   * A time limit fails no job for good, and a pause waits for one batch only.
   */
  public function testTimeLimitAndPause(): void {
    $this->site->configure(['hook_schedule' => '2s'], [self::JOBS => ['time_limit' => '1s']]);
    $this->work('jobs', [['id' => 'slow', 'do' => 'spin 30', 'times' => 1], ['id' => 'next']]);
    $this->command('work');
    $this->awaitEnd('slow', 'next');
    $this->work('jobs', self::items('j', 500, 'sleep 0.1'));
    $this->awaitEnd('j5');
    $this->command('pause', '--wait')->succeed();
    $this->assertSame(['queued', 'success'], $this->site->column('SELECT DISTINCT state FROM advancedqueue ORDER BY state'));
  }

  /**
   * A node that is saved while it is being indexed is indexed again.
   */
  public function testSaveDuringIndexing(): void {
    $this->stage->setHook('index old', 'wait saved');
    $this->stage->setHook('index restless', 'php Drupal\Core\Cache\Cache::invalidateTags(["node:" . Drupal::state()->get("restless")])');
    $node = $this->work('article', 'old');
    $this->site->evaluate('Drupal::state()->set("restless", $args[0])', $this->work('article', 'restless'));
    $drain = $this->command('drain', self::INDEX);
    $this->awaitStart('index old');
    $this->site->evaluate('Drupal\node\Entity\Node::load($args[0])->setTitle("new")->save()', $node);
    $this->stage->cue('saved');
    $drain->succeed();
    $this->assertSame(['new', 'restless'], array_keys($this->work('results')['indexed']));

    // The same where the whole batch falls within the save's transaction.
    $this->site->sql('UPDATE search_api_item SET status = 1');
    $save = $this->site->startCode('
      $transaction = Drupal::database()->startTransaction();
      Drupal\node\Entity\Node::load($args[0])->setTitle("newer")->save();
      (new Drupal\drucron_test\Script(Drupal\drucron_test\Stage::current(), "save", "save"))->play(["do" => "wait indexed"])', $node);
    $this->awaitStart('save');
    $drain = $this->command('drain', self::INDEX);
    $this->awaitStart('index new', 2);
    $this->stage->cue('indexed');
    $save->succeed();
    $drain->succeed();
    $this->report(0, 'drain', self::INDEX);
    $this->assertSame(['newer', 'restless'], array_keys($this->work('results')['indexed']));
  }

  /**
   * Under a rate, an address that is refused twice fails and holds up no other.
   */
  public function testRefusedMail(): void {
    $this->site->configure(jobs: [self::MAILS => ['rate' => '100/s']]);
    array_map(fn (int $number) => $this->stage->cue("refuse r$number@example.test"), [1, 4, 5]);
    $issue = $this->work('newsletter', 8);
    // Refused mails go behind the others by the second.
    $this->site->sql('UPDATE simplenews_mail_spool SET timestamp = msid');
    $report = $this->report(1, 'drain', self::MAILS)[self::MAILS];
    $this->assertSame([5, 3, 0], [$report['succeeded'], $report['failed'], $this->backlogs('failed')[self::MAILS]]);
    $this->assertEachOnce(8, $this->stage->started('mail'));
    $this->assertSame([3, 3], [
      $this->report(1, 'drain', self::MAILS)[self::MAILS]['failed'],
      $this->backlogs('failed')[self::MAILS],
    ]);
    $this->assertSame([5, TRUE], $this->work('newsletterState', $issue));
    $this->assertCount(11, $this->stage->started('mail'));
  }

  /**
   * Status suggests the submodule.
   */
  public function testSuggestion(): void {
    $this->site->uninstall('drucron_backlogs');
    $this->assertStringContainsString('Install the module drucron_backlogs', $this->command('status')->succeed());
  }

}
