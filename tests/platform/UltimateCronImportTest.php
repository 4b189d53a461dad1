<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Process;

/**
 * The command that carries Ultimate Cron's jobs over, without its code.
 */
final class UltimateCronImportTest extends JobCommandTestCase {

  private const PREFIX = 'ultimate_cron.job.';

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->site->install('drucron_ultimate_cron');
  }

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    $this->site->evaluate('Drupal::service("config.storage")->deleteAll("ultimate_cron.")');
    array_map(unlink(...), glob("{$this->site->directory}/config/ultimate_cron.*"));
    parent::tearDown();
  }

  /**
   * Tests a dry run, the import, and a cron run that follows the result.
   */
  public function testImport(): void {
    $this->store([
      'system_cron' => ['callback' => 'system#cron'],
      'dblog_cron' => ['callback' => 'dblog_cron', 'weight' => -3, 'scheduler' => ['id' => 'crontab']],
      'drucron_test_cron' => ['callback' => 'drucron_test#cron', 'status' => FALSE] + self::rules('* * * * *'),
      'drucron_test_late_cron' => ['callback' => 'drucron_test_late#cron'] + self::rules('* * * * *'),
      'ultimate_cron_cron' => ['callback' => 'ultimate_cron#cron'],
      'ultimate_cron_queue_drucron_test__a' => ['weight' => 10] + self::rules('0 6 29 feb *', '0 18 29 feb *'),
      'retired' => ['callback' => 'old_function', 'status' => FALSE],
    ]);
    $dry = $this->import('--dry-run');
    $this->assertMatchesRegularExpression('/system_cron.*6,21,36,51 \* \* \* \*/', $dry->succeed());
    $this->assertSame([], $this->options());

    $expected = [
      'dblog_cron' => ['order' => -3, 'schedule' => '12 0-21/3 * * *'],
      'drucron_test_cron' => ['enabled' => FALSE, 'schedule' => '* * * * *'],
      'drucron_test_late_cron' => ['schedule' => '* * * * *'],
      'queue:drucron_test:a' => ['schedule' => '0 6,18 29 2 *'],
      'system_cron' => ['schedule' => '6,21,36,51 * * * *'],
    ];
    foreach (['first', 'again'] as $time) {
      $this->assertSame($dry->output(), $this->import()->succeed(), $time);
      $this->assertEquals($expected, $this->options(), $time);
    }

    $this->site->enqueue('a', 'not due');
    $this->site->enqueue('b', 'due');
    $this->assertTrue($this->site->cron());
    $this->assertSame(['drucron_test_late_cron', 'due'], $this->stage->started());
  }

  /**
   * Tests that what cannot be carried is named, and the rest is carried.
   */
  public function testProblems(): void {
    $this->site->configure(jobs: ['system_cron' => ['schedule' => '2h']]);
    $this->site->addSettings('$config["ultimate_cron.job.dblog_cron"]["status"] = FALSE');
    $this->store([
      'system_cron' => ['callback' => 'system#cron', 'weight' => 4],
      'dblog_cron' => ['callback' => 'dblog#cron', 'launcher' => ['id' => 'threads']] + self::rules('5 4 * * *'),
      'drucron_test_cron' => ['callback' => 'drucron_test#cron'] + self::rules('0 6 * * *', '30 18 * * *'),
      'drucron_test_late_cron' => ['callback' => 'drucron_test_late#cron', 'scheduler' => ['id' => 'moon']],
      'newsletter' => ['callback' => "mailer:send\e[2J"],
    ]);
    $import = $this->import();
    $this->assertSame(1, $import->wait());
    $errors = preg_replace('/\s+/', ' ', $import->errors());
    foreach ([
      'system_cron keeps the option "schedule"',
      'dblog_cron: The launcher "threads"',
      'dblog_cron: The override in settings.php',
      'drucron_test_cron: No single expression covers',
      'drucron_test_late_cron: The scheduler "moon"',
      'newsletter: Its callback "mailer:send',
    ] as $problem) {
      $this->assertStringContainsString($problem, $errors);
    }
    $this->assertStringNotContainsString("\e", $errors);
    $this->assertEquals([
      'system_cron' => ['schedule' => '2h', 'order' => 4],
      'dblog_cron' => ['schedule' => '5 4 * * *'],
      'drucron_test_cron' => ['enabled' => FALSE],
      'drucron_test_late_cron' => ['enabled' => FALSE],
    ], $this->options());
  }

  /**
   * Tests jobs that replace a hook, absent modules, and dropped settings.
   */
  public function testStrangers(): void {
    $logger = ['logger' => ['id' => 'database', 'configuration' => ['retain' => 1000]]];
    $this->store([
      'dblog_cron' => ['callback' => 'my_own_pruning', 'status' => FALSE],
      'absent_cron' => ['callback' => 'absent#cron'],
      'system_cron' => ['callback' => 'system#cron'] + $logger + self::rules('5 4 * * *'),
    ]);
    $this->assertEnds(0, 'It had replaced the hook dblog_cron, which is therefore off', $import = $this->import());
    $this->assertStringContainsString('The module absent is not installed', $import->errors());
    $this->assertStringContainsString('dropped: logger.retain = 1000', $import->errors());

    $this->store(['drucron_test_cron' => ['callback' => 'mine'] + self::rules('0+3 6 * * mon')]);
    $this->assertEnds(1, 'a service job with the schedule "3 6 * * 1"', $this->import());
    $this->assertEquals([
      'dblog_cron' => ['enabled' => FALSE],
      'drucron_test_cron' => ['enabled' => FALSE],
      'system_cron' => ['schedule' => '5 4 * * *'],
    ], $this->options());
  }

  /**
   * Tests that the delay between items becomes each queue's rate.
   */
  public function testItemDelay(): void {
    $this->store(['ultimate_cron_queue_drucron_test__a' => self::rules('0 6 * * *')]);
    $settings = ['queue' => ['enabled' => TRUE, 'delays' => ['item_delay' => 0.5]]];
    $this->site->evaluate('Drupal::service("config.storage")->write("ultimate_cron.settings", $args[0])', $settings);
    $this->import()->succeed();
    $this->assertEquals(['queue:drucron_test:a' => ['order' => -10, 'schedule' => '0 6 * * *', 'rate' => '1/0.5s']], $this->options());
  }

  /**
   * Tests an export, which is all that is left once the module is uninstalled.
   */
  public function testExport(): void {
    foreach ([[], ['--source=nowhere']] as $arguments) {
      $this->assertSame(2, $this->import(...$arguments)->wait());
    }
    $folder = "{$this->site->directory}/config";
    file_put_contents("$folder/ultimate_cron.settings.yml", "queue:\n  enabled: false\n");
    file_put_contents("$folder/" . self::PREFIX . 'ultimate_cron_queue_drucron_test__a.yml', "status: false\n");
    file_put_contents("$folder/" . self::PREFIX . 'system_cron.yml', "status: false\ncallback: 'system#cron'\n");
    file_put_contents("$folder/" . self::PREFIX . 'broken.yml', "status: [\n");
    touch("$folder/" . self::PREFIX . 'dblog_cron.yml');

    $named = $this->import("--source=$folder", '--dry-run', '--format=json');
    $this->assertSame(1, $named->wait());
    $empty = 'Its file is empty or names no callback, so nothing was taken from it.';
    $this->assertSame([self::PREFIX . 'broken.yml is not valid configuration.', $empty], array_merge(...array_column(json_decode($named->output(), TRUE), 'problems')));
    $this->assertSame(1, $this->import()->wait());
    $this->assertEquals(['system_cron' => ['enabled' => FALSE, 'schedule' => '6,21,36,51 * * * *']], $this->options());
  }

  /**
   * The part of a job that has these rules.
   */
  private static function rules(string ...$rules): array {
    return ['scheduler' => ['id' => 'crontab', 'configuration' => ['rules' => $rules, 'catch_up' => 0]]];
  }

  /**
   * Puts jobs in the site's active configuration.
   */
  private function store(array $jobs): void {
    $defaults = ['status' => TRUE, 'weight' => 0, 'scheduler' => ['id' => 'simple'], 'launcher' => ['id' => 'serial']];
    $this->site->evaluate('
      foreach ($args[0] as $id => $job) {
        Drupal::service("config.storage")->write($args[1] . $id, $job + ["id" => $id] + $args[2]);
      }', $jobs, self::PREFIX, $defaults);
  }

  /**
   * Starts the command.
   */
  private function import(string ...$arguments): Process {
    return $this->command('import-ultimate-cron', ...$arguments);
  }

  /**
   * The options that drucron has saved, by job.
   */
  private function options(): array {
    return $this->site->evaluate('return Drupal::config("drucron.jobs")->get("jobs")');
  }

}
