<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;

/**
 * The module and its submodules keep to what this version of Drupal asks.
 */
final class FitForDrupalTest extends JobCommandTestCase {

  /**
   * The submodules that this test has installed.
   */
  private array $added = [];

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    $this->site->uninstall(...$this->added);
    parent::tearDown();
  }

  /**
   * Installs everything, and tries it.
   */
  public function testEverySubmodule(): void {
    $this->site->addSettings('require_once ' . var_export(__DIR__ . '/Support/note-deprecations.php', TRUE));
    $all = array_map(basename(...), glob(dirname(__DIR__, 2) . '/drupal/modules/*'));
    $this->added = array_values(array_diff($all, $this->site->column("SELECT name FROM key_value WHERE collection = 'system.schema'")));
    $this->assertTrue($this->site->evaluate('require_once "core/includes/install.inc"; return drupal_check_module("drucron")'));
    $this->site->install(...$this->added);
    $this->checkSchemas();

    $this->site->enqueue('a', 'good', ['id' => 'bad', 'do' => 'throw'], ['id' => 'killed', 'do' => 'kill', 'times' => 1]);
    $this->command('run')->wait();
    $this->assertContains('good', $this->stage->ended(), $this->site->describeProcesses());
    $this->assertTrue($this->site->cron());
    foreach ([['status'], ['metrics'], ['log', self::A], ['failed', self::A], ['retry', self::A], ['pause', self::A]] as $words) {
      $this->assertNotSame('', $this->command(...$words)->succeed());
    }
    $admin = $this->site->admin();
    $pages = ['', '/help', '/job/' . self::HOOK, '/job/' . self::A . '/settings', '/queue/drucron_test:a', '-alerts'];
    foreach (['/admin/reports/status', ...preg_filter('/^/', '/admin/config/system/cron/drucron', $pages)] as $path) {
      $this->assertSame(200, $admin->get($path)->getStatusCode(), $path . "\n" . substr($this->site->log('php'), -2000));
    }

    $this->site->evaluate('@trigger_error("A drucron probe.", E_USER_DEPRECATED)');
    $this->assertSame(['A drucron probe.'], array_values(array_unique(file("{$this->stage->directory}/deprecations", FILE_IGNORE_NEW_LINES))));
  }

  /**
   * Each schema is fully validatable, and takes just what the module reads.
   */
  private function checkSchemas(): void {
    $validate = '
      $typed = Drupal::service("config.typed");
      foreach (Drupal::configFactory()->listAll("drucron") as $name) {
        $config = $typed->createFromNameAndData($name, ($args[0][$name] ?? []) + Drupal::config($name)->getRawData());
        $found[$name] = array_key_exists("FullyValidatable", $config->getDataDefinition()->getConstraints()) ? [] : ["not marked"];
        foreach ($config->validate() as $violation) {
          $found[$name][] = $violation->getPropertyPath();
        }
      }
      return array_filter(array_map(fn ($paths) => array_values(array_unique($paths)), $found))';
    $this->assertSame([], $this->site->evaluate($validate, [
      'drucron.jobs' => ['jobs' => [self::A => ['time_limit' => '2 Hours', 'rate' => '100/m', 'schedule' => '@daily']]],
    ]));
    $this->assertEquals([
      'drucron.health' => ['failures_warning'],
      'drucron.jobs' => ['jobs.' . self::A . '.schedule', 'jobs.' . self::A . '.concurrency'],
      'drucron.settings' => ['dead_after', 'hook_schedule'],
      'drucron_alerts.settings' => ['mail', 'url'],
    ], $this->site->evaluate($validate, [
      'drucron.health' => ['failures_warning' => 0],
      'drucron.jobs' => ['jobs' => [self::A => ['schedule' => '61 * * * *', 'concurrency' => 0]]],
      'drucron.settings' => ['dead_after' => '2h', 'hook_schedule' => 'sometimes'],
      'drucron_alerts.settings' => ['mail' => 'nobody', 'url' => 'example.com'],
    ]));
  }

}
