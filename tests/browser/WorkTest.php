<?php

declare(strict_types=1);

namespace Drucron\Tests\Browser;

use PHPUnit\Framework\Attributes\DataProvider;

require_once __DIR__ . '/PageTestCase.php';

/**
 * An operator's work, done on the pages alone.
 */
final class WorkTest extends PageTestCase {

  private const SETTINGS = self::JOB . '/settings';

  /**
   * A schedule is chosen without crontab, and the preview is what saving gives.
   */
  public function testSchedule(): void {
    $browser = self::$browser;
    $browser->visit(self::SETTINGS);
    $this->preview(fn () => $browser->choose('kind', 'weekly'), 'Every Monday at 03:00.');
    $this->preview(fn () => $browser->type('time', "25:00\t"), 'Write the time like 06:30.');
    $this->preview(fn () => $browser->type('time', "6:30\t"), 'Every Monday at 06:30.');
    $times = $this->preview(fn () => $browser->choose('timezone', 'Europe/Berlin'), '06:30:00 Europe/Berlin');
    $this->assertCount(5, preg_grep('/^Mon /', array_unique($times)));
    $this->assertSame([], $this->stored());
    $browser->screenshot('settings');
    $browser->press('Save settings');
    $this->assertEquals([self::HOOK => ['schedule' => '30 6 * * 1', 'timezone' => 'Europe/Berlin']], $this->stored());
    $this->assertSame($times, $browser->texts('#drucron-upcoming li'));

    $this->preview(fn () => $browser->choose('kind', 'expression'), 'Every Monday');
    $this->preview(fn () => $browser->type('expression', "0 0 30 2 *\t"), 'never');
    $browser->press('Save settings');
    $this->assertCount(1, $browser->texts('[name=expression].error'));

    // An interval keeps its beat, also when it is cleared and put back.
    $this->site->configure(jobs: [self::HOOK => ['schedule' => '90m']]);
    $this->site->cron();
    $this->site->sql('UPDATE drucron_schedule SET mark = mark - 1000');
    $browser->visit(self::SETTINGS);
    $saved = $browser->texts('#drucron-upcoming li');
    $this->site->configure(jobs: [self::HOOK => ['schedule' => NULL]]);
    $browser->visit(self::SETTINGS);
    $this->preview(fn () => $browser->choose('kind', 'minutes'), 'Every 15 minutes.');
    $this->assertSame($saved, $this->preview(fn () => $browser->type('minutes', "90\t"), 'Every 90 minutes.'));
    $this->assertSame([], $this->preview(fn () => $browser->click('[name=enabled]'), 'The job is off'));
  }

  /**
   * A form that was open while another changed the job undoes nothing.
   */
  public function testStaleForm(): void {
    self::$browser->visit(self::SETTINGS);
    $this->site->configure(jobs: [self::HOOK => ['enabled' => FALSE, 'schedule' => '1h']]);
    self::$browser->type('time_limit', '5m');
    self::$browser->press('Save settings');
    $this->assertEquals([self::HOOK => ['enabled' => FALSE, 'schedule' => '1h', 'time_limit' => '5m']], $this->stored());
    $this->assertShows('Someone else had changed schedule meanwhile. That change stays.');
  }

  /**
   * A double click on Save is no conflict, and after Back the preview is true.
   */
  public function testDoubleClickAndBack(): void {
    $browser = self::$browser;
    $browser->visit(self::SETTINGS);
    $browser->choose('kind', 'daily');
    $browser->type('order', '+05');
    $browser->click('[name=enabled]');
    $browser->run('const form = document.querySelector("#drucron-ui-job"); return fetch(form.action, {method: "POST", body: new FormData(form), redirect: "manual"})');
    $browser->press('Save settings');
    $this->assertShows('The settings have been saved.', 'export it after a change');
    $this->assertSame([], $browser->texts('.messages--warning'));

    $browser->click('[name=enabled]');
    $times = $this->preview(fn () => $browser->choose('kind', 'weekly'), 'Every Monday at 03:00.');
    $browser->press('History');
    $this->assertSame($times, $this->preview($browser->back(...), 'Every Monday at 03:00.'));
    $this->assertSame(['weekly', TRUE], $browser->run('const {kind, day} = document.querySelector("#drucron-ui-job").elements; return [kind.value, day.offsetParent !== null]'));
  }

  /**
   * Jobs that are off are filtered, and sorting keeps the filter and the place.
   */
  public function testFilterAndSort(): void {
    $browser = self::$browser;
    $this->site->configure(jobs: [self::A => ['enabled' => FALSE], self::B => ['enabled' => FALSE]], queues: [
      'a' => 15,
      'b' => 15,
      'backoffice' => 15,
    ]);
    $ids = fn (): array => $browser->texts('#drucron-jobs td .drucron-quiet');
    $browser->visit(self::OVERVIEW);
    $browser->enter('jobs', ' Off ');
    foreach ([[self::A, self::B], [self::B, self::A]] as $order) {
      $browser->leaveBy('#drucron-jobs th a');
      $this->assertSame($order, $ids());
      $this->assertSame('#drucron-filter', $browser->run('return location.hash'));
    }
    $browser->screenshot('sorted');
    $browser->enter('jobs', 'drucron_test:b');
    $this->assertSame([self::B . 'ackoffice', self::B], $ids());
  }

  /**
   * A pause of all jobs shows on top of each of cron's pages, with its remedy.
   */
  public function testPauseShowsEverywhere(): void {
    $browser = self::$browser;
    $this->site->enqueue('a', 'x');
    $this->site->install('drucron_alerts');
    try {
      $this->command('pause')->succeed();
      foreach (['', '/drucron-alerts'] as $path) {
        $this->assertStringContainsString('All jobs are paused. <a', (string) $this->site->admin()->get("/admin/config/system/cron$path")->getBody());
      }
    }
    finally {
      $this->site->uninstall('drucron_alerts');
    }
    foreach ([self::QUEUE . '/item/' . $this->site->value('SELECT item_id FROM queue'), self::SETTINGS] as $path) {
      $browser->visit($path);
      $this->assertStringContainsString('All jobs are paused. Resume', $browser->text('.messages--warning'));
    }
    $browser->screenshot('paused-settings');
    $browser->press('Resume');
    $this->assertStringStartsWith('Settings of', $browser->text('h1'));
    $this->assertSame([], $browser->texts('.messages--warning'));
  }

  /**
   * The field that was changed last is saved, and keeps its focus until then.
   */
  public function testLastField(): void {
    $browser = self::$browser;
    $browser->visit(self::SETTINGS);
    $this->preview(fn () => $browser->choose('kind', 'daily'), 'Every day at 03:00.');
    foreach (['6:30 PM' => '18:30', '7 a.m.' => '07:00', '18.45' => '18:45', '0915' => '09:15', '12:05 am' => '00:05'] as $typed => $time) {
      $this->preview(fn () => $browser->type('time', (string) $typed), "Every day at $time.");
    }
    $this->assertSame('time', $browser->run('return document.activeElement.name'));
    $browser->enter('time', '06:30');
    $this->assertSame($daily = [self::HOOK => ['schedule' => '30 6 * * *']], $this->stored());

    $browser->choose('kind', 'expression');
    foreach (['61 * * * *', ' '] as $wrong) {
      $browser->type('expression', $wrong);
      $browser->press('Save settings');
      $this->assertCount(1, $browser->texts('[name=expression].error'));
      $this->assertSame($daily, $this->stored());
    }
    $this->site->configure(jobs: [self::HOOK => ['timezone' => 'Asia/Tokyo']]);
    foreach ([self::JOB, self::OVERVIEW] as $path) {
      $browser->visit($path);
      $this->assertShows('Every day at 06:30 (Asia/Tokyo)');
    }

    $browser->visit(self::OVERVIEW . '/job/' . self::A . '/settings');
    $browser->click('[name=unique]');
    $browser->click('[name=atomic]');
    $browser->enter('backoff', '10s, 1m');
    $browser->screenshot('queue-settings');
    $this->assertShows('Atomic items: Atomic queues need the module drucron_atomic.');
    $browser->click('[name=atomic]');
    $browser->press('Save settings');
    $this->assertEquals(['backoff' => '10s, 1m', 'unique' => TRUE], $this->stored()[self::A]);
  }

  /**
   * A killed run shows as killed, and its finding has the button to free it.
   */
  public function testKilledAndFailing(): void {
    $browser = self::$browser;
    $this->stage->setHook(self::LATE, 'php Drupal::logger("x")->notice("<em>@a</em> &amp; b", ["@a" => "<i>"]); throw new Exception("a\0b" . str_repeat("é", 2000))');
    $this->site->evaluate('for ($n = 0; $n < 12; $n++) { Drupal::service("cron")->run(); }');
    $this->stage->setHook(self::HOOK, 'wait never');
    $cron = $this->site->startCron();
    $this->awaitStart(self::HOOK, 13);
    $cron->kill();
    $browser->visit(self::OVERVIEW);
    $this->assertShows('Its last 12 runs failed, starting');
    $this->assertStringNotContainsString('Running now', $browser->text());
    $this->assertSame(['killed', 'failed'], array_slice($browser->texts('#drucron-jobs .drucron-badge'), 0, 2));
    $timer = $browser->texts('#drucron-killed td')[1];
    sleep(2);
    $browser->visit(self::OVERVIEW);
    $this->assertSame($timer, $browser->texts('#drucron-killed td')[1]);
    $browser->press('Free its lock and items');
    $this->assertSame([], $this->site->sql('SELECT id FROM drucron_owner'));

    $browser->visit(self::OVERVIEW . '/job/' . self::LATE);
    $this->assertShows('Exception: a\x00béé', 'éé...', '[Notice] x: <i> & b');
  }

  /**
   * The backends that a queue is paused, read and emptied on.
   */
  public static function backends(): array {
    return ['table' => [FALSE], 'Redis' => [TRUE]];
  }

  /**
   * A queue is paused, an item is read, and the queue is emptied.
   *
   * @dataProvider backends
   */
  #[DataProvider('backends')]
  public function testQueue(bool $onRedis): void {
    $browser = self::$browser;
    if ($onRedis) {
      $this->site->install('drucron_platform_test');
      $this->site->addSettings('$settings["queue_default"] = "queue.platform_redis"');
    }
    $add = fn (mixed $payload) => $this->site->evaluate('Drupal::queue("drucron_test:a")->createItem($args[0])', $payload);
    $add(['id' => 'bad', 'do' => 'throw', 'filler' => str_repeat('x', 5000), 'deep' => ['nid' => 4711]]);
    $this->site->cron();
    $browser->visit(self::QUEUE);
    $browser->press('Pause');
    $add('waits');
    $this->site->cron();
    $this->assertSame(['bad'], $this->stage->started('queue:'));
    $this->assertShows('is paused');

    $browser->leaveBy('#drucron-items td a');
    $this->assertShows('Scripted failure of bad.');
    $this->assertMatchesRegularExpression('/deep: \[\n +nid: 4711\n/', $browser->run('return document.querySelector("main").textContent'));
    $browser->screenshot('item');

    $browser->visit(self::QUEUE);
    $browser->press('Empty');
    $this->assertStringContainsString('Delete 2 items', $browser->text('h1'));
    $add('later');
    $browser->press('Empty the queue');
    $this->assertShows('Discarded 2 items.');
    $browser->press('Resume');
    $this->site->cron();
    $this->assertSame(['bad', 'later'], $this->stage->started('queue:'));
  }

  /**
   * After the last item of a queue without a worker, there is still a page.
   */
  public function testQueueWithoutWorker(): void {
    $this->site->enqueue('gone', 'last');
    self::$browser->visit(self::OVERVIEW . '/queue/drucron_test:gone');
    $this->assertShows('This queue has no worker');
    self::$browser->click('#drucron-items td input');
    self::$browser->press('Discard selected');
    self::$browser->press('Discard');
    $this->assertShows('Discarded 1 item.', 'Cron last ran');

    // Of a double click, the browser shows the answer to the second.
    $this->site->enqueue('gone', 'later');
    self::$browser->visit(self::OVERVIEW . '/queue/drucron_test:gone/empty');
    self::$browser->run('const form = document.querySelector("main form"); return fetch(form.action, {method: "POST", body: new FormData(form), redirect: "manual"})');
    self::$browser->press('Empty the queue');
    $this->assertShows('Discarded 1 item.', 'Cron last ran');
  }

  /**
   * The help page explains the words, and uninstalling warns first.
   */
  public function testHelpAndUninstall(): void {
    $this->site->install('help');
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]]);
    $this->site->enqueue('a', ...self::items('bad', 2, 'throw'));
    $this->site->cron();
    $admin = $this->site->admin();
    $this->assertStringContainsString('is kept, but not run again', (string) $admin->get('/admin/help/drucron')->getBody());

    $this->site->evaluate('Drupal::keyValueExpirable("modules_uninstall")->setWithExpire(1, ["drucron_ui", "drucron"], 60)');
    $this->assertStringContainsString('set aside runs again: 2 items.', (string) $admin->get('/admin/modules/uninstall/confirm')->getBody());
  }

  /**
   * Every page fits a phone, and every checkbox has its own id and label.
   */
  public function testPhoneAndScreenReader(): void {
    $browser = self::$browser;
    $this->stage->setHook(self::HOOK, 'throw');
    $this->site->enqueue('a', ...self::items('bad', 3, 'throw'));
    $this->site->cron();
    $browser->onPhone(function () use ($browser): void {
      foreach (['overview' => self::OVERVIEW, 'job' => self::JOB, 'settings' => self::SETTINGS, 'queue' => self::QUEUE] as $name => $path) {
        $browser->visit($path);
        $browser->screenshot("phone-$name");
        $this->assertFitsThePhone();
        if ($name !== 'settings') {
          $this->assertTrue($browser->run('return [...document.querySelectorAll("td .drucron-badge")].every(e => e.offsetParent && e.getBoundingClientRect().right <= 390)'));
        }
      }
    });
    $labels = $browser->run('return [...document.querySelectorAll("#drucron-items td input")].map(box => box.labels.length === 1 && box.labels[0].textContent)');
    $this->assertCount(3, preg_grep('/Item \d+/', array_unique($labels)));
  }

  /**
   * The Status report has names, marks a cut error, and names no command.
   */
  public function testStatusReport(): void {
    $this->stage->setHook(self::HOOK, 'php throw new Exception("First" . PHP_EOL . "Second")');
    $this->site->cron();
    $report = html_entity_decode((string) $this->site->admin()->get('/admin/reports/status')->getBody());
    foreach (['drucron test is failing', 'Exception: First [...].', 'press "Run now"', 'export it after a change'] as $text) {
      $this->assertStringContainsString($text, $report);
    }
    $this->assertStringNotContainsString('drucron:disable', $report);
  }

  /**
   * Findings are in the language of the page, and commands stay in English.
   */
  public function testTranslation(): void {
    $this->site->addSettings('$settings["locale_custom_strings_en"][""]["@job is paused"] = "@job macht Pause"');
    $this->command('pause', self::HOOK)->succeed();
    self::$browser->visit(self::OVERVIEW);
    $this->assertShows('drucron test macht Pause');
    $this->assertEnds(0, self::HOOK . ' is paused', $this->command('status'));
  }

  /**
   * Changes a field, waits for the preview to say something, and gives times.
   */
  private function preview(\Closure $change, string $text): array {
    $change();
    $this->awaitText($text, '#drucron-upcoming');
    return self::$browser->texts('#drucron-upcoming li');
  }

}
