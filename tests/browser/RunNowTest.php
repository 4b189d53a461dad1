<?php

declare(strict_types=1);

namespace Drucron\Tests\Browser;

use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;

require_once __DIR__ . '/PageTestCase.php';

/**
 * Run now, and Run cron, say what has happened.
 */
final class RunNowTest extends PageTestCase {

  /**
   * However a job ends in the web's PHP, there is a page that says so.
   */
  public function testEndings(): void {
    $browser = self::$browser;
    $this->site->configure(jobs: [self::LATE => ['time_limit' => '200ms']]);
    $silent = stream_socket_server('tcp://127.0.0.1:0');
    $endings = [
      [self::HOOK, 'exit', 'The job ended its process: exit()'],
      [self::HOOK, 'oom', 'Allowed memory size'],
      [self::HOOK, 'kill', 'The job ended its process'],
      ...($this->isNative() ? [[self::LATE, 'curl http://' . stream_socket_get_name($silent, FALSE), 'time limit']] : []),
    ];
    foreach ($endings as [$job, $step, $text]) {
      $this->stage->setHook($job, ['php print "noise"', $step]);
      $browser->visit(self::OVERVIEW . "/job/$job");
      $this->runNow($text, 'error');
    }
    $this->stage->setHook(self::LATE, []);
    foreach (['exit' => 'A job ended the request', 'log Fine' => 'Cron ran successfully.'] as $step => $text) {
      $this->stage->setHook(self::HOOK, $step);
      $this->site->evaluate('Drupal::state()->set("system.cron_last", time() + 7200)');
      $browser->visit(self::OVERVIEW);
      $browser->press('Run cron');
      $this->awaitText($text, '.messages');
    }
    $this->site->sql("DELETE FROM watchdog WHERE type = 'php'");
  }

  /**
   * Of a queue, it tells what was done as well as what was not.
   */
  public function testQueue(): void {
    $this->site->enqueue('a', ...self::items('good', 3), ...self::items('bad', 1, 'throw'));
    self::$browser->visit(self::QUEUE);
    $this->runNow('Items: 3 done, 1 failed.', 'error');
    self::$browser->screenshot('run-now');

    $this->site->enqueue('a', [
      'id' => 'down',
      'do' => 'php throw new Drupal\Core\Queue\SuspendQueueException("The API is away.")',
    ]);
    $this->runNow('The API is away', 'warning');
    $this->assertStringContainsString('The API is away', $this->site->value('SELECT error FROM drucron_history ORDER BY id DESC'));
    $this->site->sql('UPDATE queue SET expire = ?', time() + 600);
    $this->runNow('No item was ready', 'warning');
  }

  /**
   * A supervisor that lives runs the job, and the page follows it in place.
   */
  public function testSupervisor(): void {
    $browser = self::$browser;
    $this->stage->setHook(self::HOOK, 'log Earlier');
    $this->site->cron();
    $this->site->configure(jobs: [self::HOOK => ['enabled' => FALSE]]);
    $this->stage->setHook(self::HOOK, 'wait go');
    $supervisor = $this->command('work');
    Wait::until(fn () => $this->site->value("SELECT value FROM key_value WHERE name = 'drucron.supervisor_seen'"), $supervisor->describe(...));
    $browser->visit(self::JOB);
    $browser->press('Run now');
    $browser->click('#drucron-history summary');
    $browser->run('getSelection().selectAllChildren(document.querySelector("#drucron-history pre"))');
    $this->awaitText('It has been running for');
    $this->awaitStart(self::HOOK, 2);
    $this->assertContains($this->deliveries(self::HOOK)[1]['pid'], Process::descendants($supervisor->pid));
    $this->stage->cue('go');
    $this->awaitText('The job ran in');
    $this->assertSame(['succeeded', 'succeeded'], $browser->texts('#drucron-history .drucron-badge'));
    $this->assertSame(['SUMMARY', TRUE, '[Notice] drucron_test: Earlier'], $browser->run('return [document.activeElement.tagName, document.querySelector("#drucron-history details").open, getSelection().toString().trim()]'));

    // One that was killed a moment ago has had no time to say so.
    $supervisor->killAll();
    $this->runNow('The job ran in');
    $this->assertCount(3, $this->stage->started(self::HOOK));
  }

  /**
   * Pauses, limits and a queue that is off are in plain sight.
   */
  public function testPausedOffAndLimited(): void {
    $browser = self::$browser;
    $this->site->configure(jobs: [self::A => ['rate' => '1/h'], self::B => ['enabled' => FALSE]]);
    $this->site->enqueue('a', ...self::items('x', 49));
    $this->site->cron();
    $browser->visit(self::QUEUE);
    $this->assertShows('at most 1/h', 'Drained in2d', 'Next runnext item in ');
    $browser->visit(self::OVERVIEW . '/queue/drucron_test:b');
    $this->assertShows('Next runoff');

    $this->command('pause')->succeed();
    $admin = $this->site->admin();
    preg_match('~/admin/reports/status/run-cron\?[^"]+~', (string) $admin->get('/admin/reports/status')->getBody(), $link);
    $form = (string) $admin->get('/admin/config/system/cron')->getBody();
    preg_match_all('/name="(form_\w+)" value="([^"]+)"/', $form, $fields);
    $answers = [
      $admin->get(html_entity_decode($link[0])),
      $admin->post('/admin/config/system/cron', ['form_params' => array_combine($fields[1], $fields[2]) + ['op' => 'Run cron']]),
    ];
    foreach ($answers as $answer) {
      $this->assertStringContainsString('Nothing was run, because all jobs are paused.', (string) $answer->getBody());
      $this->assertStringNotContainsString('Cron ran successfully', (string) $answer->getBody());
    }
    foreach ([self::JOB, self::QUEUE] as $path) {
      $browser->visit($path);
      $this->assertShows('All jobs are paused', 'Next runpaused');
    }
    $browser->screenshot('paused');
    $browser->press('Resume');
    $this->assertSame([], $browser->texts('[data-finding=paused]'));
  }

  /**
   * The web needs no extension for as long as the command line does the work.
   */
  public function testWithoutExtension(): void {
    $browser = self::$browser;
    $this->site->configure(jobs: [self::HOOK => ['enabled' => FALSE], self::LATE => ['schedule' => '@yearly']]);
    $this->site->enqueue('a', ['id' => 'bad', 'do' => 'throw']);
    $this->site->cron();
    $exec = 'putenv("PHP_INI_SCAN_DIR"); chdir($argv[1]); pcntl_exec(PHP_BINARY, ["-S", "127.0.0.1:0"]);';
    $server = $this->site->start('php', '-r', $exec, "{$this->site->directory}/web");
    $base = Wait::until(fn () => preg_match('~http://127[\d.:]+~', $server->errors(), $match) ? $match[0] : NULL, $server->describe(...));

    $browser->visit(self::OVERVIEW, $base);
    $this->assertShows('has 1 item failing');
    $this->assertStringNotContainsString('extension is missing', $browser->text() . $this->command('status')->succeed());
    $browser->visit(self::QUEUE, $base);
    $browser->press('Retry all failed');
    $this->assertSame(['bad' => 0], $this->site->items('a'));

    foreach ([self::HOOK => $this->site->cron(...), self::LATE => fn () => $this->command('run')->wait()] as $job => $nextRun) {
      $before = count($this->stage->started($job));
      $browser->visit(self::OVERVIEW . "/job/$job", $base);
      $browser->press('Run now');
      $this->assertShows('It waits for the next cron run.');
      $nextRun();
      $this->awaitText('The job ran in');
      $nextRun();
      $this->assertCount($before + 1, $this->stage->started($job));
    }

    // The last run was core's, an hour after the last one through drucron.
    $this->site->sql('UPDATE drucron_backlog SET sampled = sampled - 3600');
    $browser->visit(self::OVERVIEW, $base);
    $this->assertShows("The extension is missing from the web's PHP");
    $this->assertEnds(0, "The extension is missing from the web's PHP", $this->command('status'));
  }

}
