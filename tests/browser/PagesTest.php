<?php

declare(strict_types=1);

namespace Drucron\Tests\Browser;

use Drucron\Tests\System\Support\Wait;

require_once __DIR__ . '/PageTestCase.php';

/**
 * What the pages show, and to whom.
 */
final class PagesTest extends PageTestCase {

  /**
   * A site with no queue and no run, and then one with 200 jobs.
   */
  public function testEmptyAndLargeSite(): void {
    $browser = self::$browser;
    $this->site->configure(queues: []);
    $this->assertSame(200, $browser->visit(self::OVERVIEW));
    $this->assertShows('No run is recorded yet.', 'No module has a queue.');
    $browser->screenshot('empty');
    $hooks = count($browser->texts('#drucron-jobs tbody tr'));
    $browser->leaveBy('#drucron-jobs td a');
    $this->assertShows('No run is recorded.');
    $this->assertSame([404, 404], [$browser->visit(self::JOB . 'x'), $browser->visit(self::QUEUE)]);

    $names = array_map(fn ($n) => "queue_$n", range(1, 200 - $hooks));
    $this->site->configure(queues: array_fill_keys($names, 15));
    foreach ($names as $n => $name) {
      $this->site->enqueue($name, ['id' => $name, 'do' => $n % 20 ? [] : 'throw']);
    }
    $this->site->cron();
    $this->assertSame(200, $browser->visit(self::OVERVIEW));
    $this->assertCount(100, $browser->texts('#drucron-jobs tbody tr'));
    $browser->press('These are the first 100. Show all 200');
    $this->assertCount(200, $browser->texts('#drucron-jobs tbody tr'));
    $this->assertCount(10, $browser->texts('[data-finding=poison-item]'));
    $this->assertShows('194 other jobs', '10 failed');
    $this->assertFitsTheWindow();
    $browser->screenshot('large');
    $this->assertCount(50, $browser->texts('#drucron-queues tbody tr'));
    $browser->leaveBy('a[href$="#drucron-queues"]');
    $this->assertCount(count($names), $browser->texts('#drucron-queues tbody tr'));

    $this->assertSame([...array_fill(0, 10, 'failed'), 'succeeded'], array_slice($browser->texts('#drucron-jobs .drucron-badge'), 0, 11));
    $browser->type('jobs', ' FAILED  queue_2');
    $browser->press('Filter');
    $this->assertSame(['drucron test: Scripted (queue_21)'], $browser->texts('#drucron-jobs td a'));
    $this->assertShows('drucron test: Scripted (queue_21) has 1 item failing');
    $browser->visit(self::OVERVIEW . '?order=Job&sort=desc');
    $this->assertStringStartsWith('System', $browser->texts('#drucron-jobs td')[0]);
  }

  /**
   * Before a release's updates have run, every page says to run them.
   */
  public function testBeforeUpdates(): void {
    $version = $this->site->evaluate('return Drupal::keyValue("system.schema")->get("drucron")');
    $this->site->evaluate('Drupal::keyValue("system.schema")->set("drucron", 8000)');
    try {
      foreach ([self::OVERVIEW, self::JOB . 'system_cron', self::QUEUE] as $path) {
        $this->assertSame(200, self::$browser->visit($path));
        $this->assertShows('Run the database updates');
      }
    }
    finally {
      $this->site->evaluate('Drupal::keyValue("system.schema")->set("drucron", $args[0])', $version);
    }
  }

  /**
   * From the overview to a job, which is run.
   */
  public function testJob(): void {
    $browser = self::$browser;
    $this->stage->setHook(self::HOOK, ['log Indexed 12 pages.', 'sleep 0.3']);
    $this->site->cron();
    $browser->visit(self::OVERVIEW);
    $this->assertStringStartsWith('drucron test', $browser->text('.drucron-legend'));
    $browser->leaveBy('.drucron-legend a');

    $this->runNow('The job ran in');
    $this->awaitText('[Notice] drucron_test: Indexed 12 pages.', '#drucron-history tr:nth-child(2)');
    $this->assertShows('The job ran in', '[Notice] drucron_test: Indexed 12 pages.');
    $this->assertCount(2, $this->stage->ended(self::HOOK));
    $this->assertCount(2, $browser->texts('.drucron-durations span'));
    $this->assertMatchesRegularExpression('/:\d\d [A-Z]{3,}$/', $browser->texts('#drucron-history td')[0]);
    $browser->click('#drucron-history summary');
    $browser->screenshot('job');
  }

  /**
   * A queue's items are paged, retried and discarded.
   */
  public function testQueue(): void {
    $browser = self::$browser;
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]]);
    $this->site->enqueue('a', ...self::items('bad', 4, 'throw'));
    $this->site->cron();
    $this->site->enqueue('a', str_repeat('x', 3000000), ...self::items('good', 55));
    $ids = $this->site->column('SELECT item_id FROM queue ORDER BY item_id');
    $count = fn () => (int) $this->site->value('SELECT COUNT(*) FROM queue');

    $browser->visit(self::OVERVIEW);
    $browser->press('Its items');
    $this->assertCount(50, $browser->texts('#drucron-items tbody tr'));
    $this->assertShows('Scripted failure of bad1', '[id: "bad1", do: "throw"]', 'xxx…');
    $this->assertLessThan(10000, strlen($browser->text()));
    $this->assertFitsTheWindow();
    $browser->screenshot('queue');
    $browser->leaveBy('.pager a[rel=next]');
    $this->assertCount(10, $browser->texts('#drucron-items tbody tr'));

    $browser->leaveBy('a[href$="show=failed"]');
    $browser->click("[name='items[$ids[0]]']");
    $browser->press('Retry selected');
    $this->assertSame('0', $this->site->value('SELECT expire FROM queue WHERE item_id = ?', $ids[0]));
    $this->assertCount(3, $browser->texts('#drucron-items tbody tr'));

    foreach (['Cancel' => 60, 'Discard' => 59] as $answer => $left) {
      $browser->visit(self::QUEUE);
      $browser->click("[name='items[$ids[1]]']");
      $browser->press('Discard selected');
      $this->assertStringContainsString('Delete 1 item of drucron_test:a for good?', $browser->text('h1'));
      $this->assertSame([$ids[1], '[id: "bad2", do: "throw"]', 'RuntimeException: Scripted failure of bad2'], $browser->texts('#drucron-items td'));
      $browser->screenshot('discard');
      $browser->press($answer);
      $this->assertSame($left, $count());
    }

    $browser->run('document.querySelector("[name=form_token]").value = "stale"');
    $browser->press('Retry all failed');
    $this->assertShows('The form has become outdated');
    $browser->visit(self::QUEUE);
    $browser->press('Discard all failed');
    $browser->press('Discard');
    $this->assertShows('Discarded 2 items.');
    $this->assertSame(57, $count());
    $this->assertStringContainsString("Discarded 2 items of the queue drucron_test:a: $ids[2], $ids[3].", $this->site->log('cron'));
  }

  /**
   * Backlogs and groups are shown with their progress.
   */
  public function testBacklogsAndGroups(): void {
    $browser = self::$browser;
    $this->stage->cue('backlogs');
    $this->stage->addToBacklog('a', ['id' => 'x'], ['id' => 'y'], ['id' => 'z', 'fails' => TRUE]);
    $this->site->install('drucron_enqueue');
    try {
      $this->site->evaluate('
        $enqueuer = Drupal::service(Drupal\drucron_enqueue\Enqueuer::class);
        $enqueuer->addAll("drucron_test:a", ["p", "q", "r", "s"], group: $enqueuer->group("Sync <b>"))');
      $this->command('drain', self::A, '--items-limit=3')->succeed();
      $browser->visit(self::OVERVIEW);
      $browser->screenshot('backlogs');
      $this->assertStringContainsString('3 of 4', $browser->text('#drucron-groups'));
      $this->assertSame([0.75, 'Sync <b>'], $browser->run('const bar = document.querySelector("progress"); return [bar.position, bar.ariaLabel]'));
      $this->assertSame('3', $browser->texts('#drucron-backlogs td')[2]);
    }
    finally {
      $this->site->uninstall('drucron_enqueue');
    }
    $browser->leaveBy('#drucron-backlogs td a');
    $this->assertShows('Waiting3');
    $browser->press('Run now');
    $this->awaitText('2 done, 1 failed', '.messages');
    $this->assertShows('Waiting0');
    $browser->screenshot('backlog');
    $browser->press('Settings');
    $this->assertSame([], $browser->texts('[name=max_attempts]'));
    $browser->enter('rate', '5/s');
    $this->assertSame(['backlog:test:a' => ['rate' => '5/s']], $this->stored());

    // The page of help has all that the manual has for one site.
    $browser->visit(self::OVERVIEW . '/help');
    $manual = strstr(file_get_contents(__DIR__ . '/../../docs/troubleshooting.md'), '## One of many sites', TRUE);
    preg_match_all('/^### ([a-z-]+)$/m', $manual, $codes);
    $this->assertSame(['unreadable-status'], array_values(array_diff($codes[1], $browser->run('return [...document.querySelectorAll("main [id]")].map(e => e.id)'))));
  }

  /**
   * Markup and escapes in a name, an error, a message and a payload stay text.
   */
  public function testHostileText(): void {
    $browser = self::$browser;
    $hostile = "<img src=x onerror=window.pwned=1>/../%2F?\"'&amp;\e[31m";
    $shown = str_replace("\e", '\x1B', $hostile);
    $this->site->configure(queues: [$hostile => 15]);
    $this->site->enqueue($hostile, ['id' => $hostile, 'do' => ["log $hostile", 'throw']]);
    $this->site->cron();
    $this->site->enqueue($hostile, ['id' => $hostile, 'do' => 'throw']);

    $steps = [
      'overview' => fn () => $browser->visit(self::OVERVIEW),
      'queue' => fn () => $browser->leaveBy('#drucron-queues td a'),
      'job' => fn () => $browser->leaveBy('.drucron-facts a'),
      'run' => fn () => $this->runNow('did not succeed', 'error'),
    ];
    foreach ($steps as $page => $step) {
      $step();
      $this->assertShows("drucron_test:$shown", "Scripted failure of $shown");
      $this->assertSame([NULL, 0], $browser->run('return [window.pwned, document.querySelectorAll("img[src=x]").length]'), $page);
      $this->assertFitsTheWindow();
      if ($page === 'queue') {
        $this->assertShows("[id: \"$shown\"");
      }
      $browser->screenshot("hostile-$page");
    }
    $this->assertShows("The job did not succeed: RuntimeException: Scripted failure of $shown");
  }

  /**
   * Five ways to break a site: the command and the page name cause and remedy.
   */
  public function testFiveWays(): void {
    $this->site->configure(['slow_after' => '100ms', 'max_deaths' => 1], [self::B => ['budget' => '50ms']]);
    $this->assertDiagnosis('no-trigger', 'Cron has never finished a run. Automated Cron is off', 'Start cron every five minutes');

    $this->stage->setHook(self::HOOK, 'wait ever');
    $cron = $this->site->startCron();
    Wait::until(fn () => str_contains($this->command('status')->succeed(), 'Script::idle'), 'the stack');
    $this->assertDiagnosis('hung-job', "Process $cron->pid on " . gethostname() . ' has been in ' . self::HOOK, "kill -9 $cron->pid", 'Script::idle');

    $cron->kill();
    $this->assertDiagnosis('killed-run', 'was killed or crashed. It was in ' . self::HOOK, [
      'drush drucron:unlock',
      'Free its lock and items',
    ]);

    $this->stage->setHook(self::HOOK, []);
    $this->site->enqueue('a', ['id' => 'poison', 'do' => 'oom']);
    $this->site->startCron()->wait();
    $this->assertDiagnosis('poison-item', 'ended the process once: ', ['drucron:discard', 'can discard it'], 'Allowed memory size');

    for ($run = 0; $run < 3; $run++) {
      // Items are stamped in whole seconds.
      $second = time();
      Wait::until(fn () => time() > $second);
      $this->site->enqueue('b', ...self::items("r$run-", 40, 'sleep 0.01'));
      $this->site->cron();
    }
    $this->assertDiagnosis('growing-backlog', '80 items came and only', 'raise its budget');
  }

  /**
   * Viewing and administering are separate, and payloads need the second.
   */
  public function testAccess(): void {
    $browser = self::$browser;
    $this->site->enqueue('a', 'a secret');
    $item = self::QUEUE . '/item/' . $this->site->value('SELECT item_id FROM queue');
    $browser->visit(self::QUEUE);
    $form = $browser->run('return document.querySelector("#drucron-items form").outerHTML');
    $links = $browser->run('return [...document.querySelectorAll(".drucron-actions a")].map(a => a.getAttribute("href"))');
    $this->assertShows('a secret');
    $this->assertSame(403, $browser->visit(strtok($links[0], '?')));
    $statuses = fn () => array_map($browser->visit(...), [self::OVERVIEW, self::JOB, $item]);
    try {
      $browser->logOut();
      $this->assertSame([403, 403, 403], $statuses());
      $browser->logIn('stranger', self::$password);
      $this->assertSame([403, 403, 403], $statuses());
      $browser->logIn('viewer', self::$password);
      $this->assertSame([200, 200, 200], $statuses());
      $this->assertStringNotContainsString('a secret', $browser->run('return document.documentElement.outerHTML'));

      // As if the permission had been taken away while the page was open.
      $this->assertSame([403, 403, 403], array_map($browser->visit(...), $links));
      $browser->visit(self::QUEUE . '?find=absent');
      $this->assertCount(1, $browser->texts('#drucron-items td a'), 'A search would tell what payloads hold.');
      $this->assertStringNotContainsString('a secret', $browser->text());
      $this->assertSame([], $browser->texts('.drucron input:enabled:not([type=hidden]), .drucron .button'));
      $browser->run('document.querySelector(".drucron").innerHTML = arguments[0]', $form);
      $browser->press('Discard selected');
      $browser->visit(self::JOB . '/settings');
      $browser->run('document.querySelector("#drucron-ui-job").submit()');
      Wait::until(fn () => str_contains($browser->text('h1'), 'Access denied'), 'the refusal');
      $this->assertSame([[], [], ['a secret' => 0]], [$this->stage->started(), $this->stored(), $this->site->items('a')]);
    }
    finally {
      $browser->logIn('operator', self::$password);
    }
  }

  /**
   * Asserts that drucron:status and the overview each say these things.
   *
   * Of a pair, the first is the command's, and the page has only the second.
   */
  private function assertDiagnosis(string $code, string|array ...$texts): void {
    $command = $this->command('status');
    self::$browser->visit(self::OVERVIEW);
    self::$browser->screenshot($code);
    foreach ([$command->succeed(), self::$browser->text("[data-finding=$code], #drucron-processes")] as $onPage => $said) {
      foreach ($texts as $text) {
        $this->assertStringContainsString(is_array($text) ? $text[$onPage] : $text, $said);
        $this->assertSame(!$onPage || !is_array($text), str_contains($said, ((array) $text)[0]));
      }
    }
    self::$browser->leaveBy("[data-finding=$code] a[href$='#$code']");
    $this->assertNotSame('', self::$browser->text("#$code p"));
  }

}
