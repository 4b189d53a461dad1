<?php

declare(strict_types=1);

namespace Drucron\Tests\Contrib;

use Drucron\Tests\System\Support\AdapterTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Outages, quotas and bad items cost the five modules no more than under cron.
 */
final class FailuresTest extends AdapterTestCase {

  /**
   * Jobs with three retries outlast an outage, and healthy ones go on.
   */
  public function testAdvancedQueueOutage(): void {
    $this->idleSupervisor();
    $this->work('jobs', array_map(fn (array $job) => $job + ['refused' => TRUE], self::items('j', 30)));
    Wait::until(fn () => count($this->failedItems()) === 30, 'their records');
    // The module's own delay is none, so they are ahead of this one.
    $this->work('jobs', [['id' => 'healthy']]);
    $this->awaitEnd('healthy');
    $this->assertEachOnce(31, $this->stage->started('advancedqueue'));
    $this->assertSame(['1'], $this->site->column("SELECT DISTINCT num_retries FROM advancedqueue WHERE state <> 'success'"));
    $this->assertSame('The service has refused.', current($this->failedItems())['error']);

    $this->stage->cue('mended');
    $this->assertEnds(0, 'Retried 30 items', $this->command('retry', 'advancedqueue:default'));
    Wait::until(fn () => $this->site->column('SELECT DISTINCT state FROM advancedqueue') === ['success'], 'the retries');
    $this->assertCount(61, $this->stage->started('advancedqueue'));
  }

  /**
   * No mail is given up on for a server that refuses for a while.
   */
  public function testMailOutage(): void {
    $this->site->configure(jobs: [self::MAILS => ['enabled' => TRUE]]);
    // Simplenews's own hook would lose 5 and 15 of the second range.
    foreach ([[1, 40], [16, 55]] as $calls) {
      $this->stage->clear();
      $this->stage->setHook('refused mails', array_map(strval(...), $calls));
      $issue = $this->work('newsletter', 100);
      foreach ([20, 40, 40] as $refused) {
        $this->command('run', self::MAILS)->wait();
        $this->assertCount($refused, $this->stage->started('refused'));
      }
      $this->assertSame([[100, TRUE], 0], [
        $this->work('newsletterState', $issue),
        $this->backlogs('failed')[self::MAILS],
      ]);
    }
  }

  /**
   * A refused mail is kept if its batch is cut short, as Simplenews keeps it.
   */
  public function testMailThatThrows(): void {
    $this->stage->cue('refuse r2@example.test');
    $this->stage->setHook('r4@example.test', 'throw');
    $this->work('newsletter', 6);
    $this->assertSame(4, $this->report(1, 'drain', self::MAILS)[self::MAILS]['succeeded']);
    $this->report(1, 'drain', self::MAILS);
    $this->assertSame([2, 0], [count($this->failedItems()), $this->backlogs('failed')[self::MAILS]]);
  }

  /**
   * Saves bring no further try of a node that a module refuses to publish.
   */
  public function testRefusedPublication(): void {
    $this->stage->cue('refuse publish refused');
    $this->stage->setHook('publish throws', 'throw');
    $due = fn (string $title) => $this->work('article', $title, ['status' => 0, 'publish_on' => time() - 5]);
    $nodes = array_map($due, ['refused', 'throws', 'early']);
    $this->idleSupervisor();
    foreach (['a', 'b', 'c'] as $title) {
      $due($title);
      $this->awaitEnd("publish $title");
    }
    $this->assertEachOnce(5, $this->stage->started('publish'));
    $failed = $this->failedItems();
    $this->assertSame(["node/$nodes[0]", "node/$nodes[1]"], array_keys($failed));
    $this->assertStringEndsWith("/node/$nodes[0]", $failed["node/$nodes[0]"]['link']);

    $this->site->stopProcesses();
    $this->stage->cue('mended');
    $this->stage->setHook('publish throws', []);
    // The supervisor's waits are over.
    $this->site->sql('UPDATE drucron_failure SET due = due - 900');
    $this->site->cron();
    $this->assertSame([[], []], [$this->work('results')['still scheduled'], $this->failedItems()]);
  }

  /**
   * A CDN that refuses gets two more calls, whatever is queued after that.
   */
  public function testQuota(): void {
    $this->idleSupervisor();
    $this->stage->cue('refuse purge');
    $this->work('tags', 30);
    Wait::until(fn () => $this->rest(self::PURGE) > 30, 'the rest');
    $this->work('articles', 3);
    $this->awaitEnd('index n3');
    $this->assertSame(['30', '1', '1'], $this->stage->started('call to the CDN'));
  }

  /**
   * A rate of batches sends full calls, and one of items fills them.
   */
  public function testRates(): void {
    $this->work('tags', 250);
    foreach (['1 batch/h' => '100', '3/2s' => '3', '120 per minute' => '20'] as $rate => $size) {
      $this->site->sql('DELETE FROM drucron_pace');
      $this->stage->clear();
      $this->site->configure(jobs: [self::PURGE => ['rate' => $rate, 'budget' => '1s']]);
      $this->report(0, 'run', self::PURGE);
      $this->assertSame([$size], $this->stage->started('call to the CDN'));
    }
  }

  /**
   * A tag that makes its whole call fail is found, though each takes capacity.
   */
  public function testBadTag(): void {
    $this->stage->cue('refuse t17');
    $this->work('tags', 130);
    $this->report(1, 'run', self::PURGE);
    $this->assertEachOnce(129, $this->stage->ended('purge'));
    $this->assertLessThan(15, count($this->stage->started('call to the CDN')));
    $this->assertSame(['A purger has failed on the tag t17'], array_column($this->failedItems(), 'error'));
  }

  /**
   * A node that cannot be indexed keeps no other out, under any trigger.
   */
  public function testBadNode(): void {
    $triggers = [
      'throw Drupal\search_api\SearchApiException' => fn () => $this->site->cron(),
      'throw TypeError' => fn () => $this->command('run')->wait(),
      'kill' => fn () => $this->site->startCronCommand()->wait(),
      'spin 30' => $this->idleSupervisor(...),
    ];
    $this->work('articles', 60);
    $node = $this->site->value("SELECT nid FROM node_field_data WHERE title = 'n3'");
    foreach ($triggers as $failure => $trigger) {
      $this->site->configure(jobs: [
        self::INDEX => ['budget' => '1m', 'time_limit' => $failure === 'spin 30' ? '2s' : '1m'],
      ]);
      array_map($this->site->sql(...), ['UPDATE search_api_item SET status = 1', 'DELETE FROM drucron_failure']);
      $this->stage->setHook('index n3', $failure);
      $trigger();
      Wait::until(fn () => $this->site->value('SELECT SUM(status) FROM search_api_item') === '1' && $this->failedItems(), "the others after $failure");
      $this->assertSame(["entity:node/$node:en" => "https://example.test/sub/node/$node"], array_column($this->failedItems(), 'link', 'id'), $failure);
    }
    $this->assertStringContainsString("entity:node/$node:en (https://example.test/sub/node/$node) failed once", $this->command('status')->succeed());

    // It has left the backlog by another way.
    $this->site->sql('UPDATE search_api_item SET status = 0');
    $this->assertSame([], $this->failedItems());
  }

}
