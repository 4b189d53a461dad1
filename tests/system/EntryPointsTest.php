<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\SurvivalTrait;
use Drucron\Tests\System\Support\SystemTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Every way of starting cron goes through the extension, if there is one.
 */
final class EntryPointsTest extends SystemTestCase {

  use SurvivalTrait;

  /**
   * Tests "drush cron".
   */
  public function testDrush(): void {
    $this->requireCommand('drush');
    $this->assertRunsCron(fn () => $this->site->start('drush', 'cron')->succeed());
  }

  /**
   * Tests "dr cron".
   */
  public function testDr(): void {
    $this->requireCommand('dr');
    $this->assertRunsCron(fn () => $this->site->start('dr', 'cron')->succeed());
  }

  /**
   * Tests /cron/KEY, a client that hangs up on it, and the Run cron button.
   */
  public function testWeb(): void {
    $path = $this->site->cronPath();
    $this->assertRunsCron(fn () => $this->assertSame(204, $this->site->http()->get($path)->getStatusCode()));
    $this->assertRunsCron(fn () => $this->hangUpOn($path));

    $admin = $this->site->admin();
    $this->assertRunsCron(function () use ($admin): void {
      $page = (string) $admin->get('/admin/config/system/cron')->getBody();
      preg_match_all('/name="(form_\w+)" value="([^"]*)"/', $page, $hidden);
      $fields = ['op' => 'Run cron'] + array_combine($hidden[1], $hidden[2]);
      $page = (string) $admin->post('/admin/config/system/cron', ['form_params' => $fields])->getBody();
      $this->assertStringContainsString('Cron ran successfully.', $page);
    });
    $this->assertStringNotContainsString(basename($path), $this->site->log());
  }

  /**
   * Core drops its cache of state when a key is missed after one was set.
   */
  public function testStateStaysCached(): void {
    // Drupal 10 has it only on request.
    if ($this->site->evaluate('return (int) Drupal::VERSION') === 10) {
      $this->site->addSettings('$settings["state_cache"] = TRUE');
    }
    $this->site->cron();
    $this->site->cron();
    $this->assertCount(2, $this->site->sql("SELECT id FROM drucron_history WHERE job = 'drucron_test_cron'"), 'Both went through the extension.');
    $this->assertTrue($this->site->evaluate('return isset(Drupal::cache("bootstrap")->get("state")->data["system.cron_last"])'));
  }

  /**
   * Tests Automated Cron, also with a hook that ends every request.
   */
  public function testAutomatedCron(): void {
    // On for the web alone: older Drupal also runs it at the end of a script.
    $this->site->evaluate('
      Drupal::service("module_installer")->install(["automated_cron"]);
      Drupal::configFactory()->getEditable("automated_cron.settings")->set("interval", 0)->save()');
    $turnOn = fn () => $this->site->addSettings('$config["automated_cron.settings"]["interval"] = PHP_SAPI === "cli" ? 0 : 3600');
    try {
      $this->assertRunsCron(fn () => $turnOn() ?? $this->hangUpOn(self::uncachedPage()));

      foreach (['exit', 'oom', 'kill'] as $step) {
        $this->site->reset();
        $turnOn();
        $this->stage->setHook('drucron_test_cron', $step);
        $this->site->enqueue('a', 'item');
        for ($request = 1; $request <= 2; $request++) {
          $this->assertSame(200, $this->site->http()->get(self::uncachedPage())->getStatusCode());
          $this->awaitStart('drucron_test_cron', $request);
          $pid = array_column($this->stage->journal(), 'pid', 'id')['drucron_test_cron'];
          Wait::until(fn () => $step === 'kill' ? !posix_kill($pid, 0) : !$this->site->sql('SELECT id FROM drucron_owner'));
        }
        $this->assertSame(['drucron_test_cron', 'drucron_test_late_cron', 'item', 'drucron_test_cron'], $this->stage->started(), $step);
        $this->assertNotNull($this->site->cronLast(), 'So later requests leave cron alone.');
        $this->assertStringContainsString('The job drucron_test_cron ended its process', $this->site->log('cron'));
      }
    }
    finally {
      $this->site->uninstall('automated_cron');
    }
  }

  /**
   * Tests that core's cron takes over, and that the Status report says why.
   */
  public function testWithoutFittingExtension(): void {
    $code = '$returned = Drupal::service("cron")->run();
      $entries = array_filter(Drupal::service("system.manager")->listRequirements(), fn ($key) => str_starts_with($key, "drucron"), ARRAY_FILTER_USE_KEY);
      echo json_encode([$returned, $entries], JSON_UNESCAPED_SLASHES)';
    $this->site->enqueue('a', 'no extension');
    $script = [$this->site->env['SITE_PHP'], dirname(__DIR__, 2) . '/tools/lib/php/script.php', '-r', $code];
    $output = (new Process($script, ['PHP_INI_SCAN_DIR' => ':']))->succeed();
    $this->assertStringStartsWith('[true,', $output);
    $this->assertStringContainsString('The drucron extension is not loaded', $output);

    // The module of a later release.
    $source = file_get_contents(dirname(__DIR__, 2) . '/drupal/src/Availability.php');
    file_put_contents($later = $this->stage->directory . '/Availability.php', preg_replace('/const API_VERSION = \d+/', 'const API_VERSION = 999', $source));
    $this->site->addSettings("require_once '$later'");
    $this->site->enqueue('a', 'other version');
    $output = $this->site->start('script', '-r', $code)->succeed();
    $this->assertStringStartsWith('[true,', $output);
    $this->assertStringContainsString('but the module needs API 999', $output);

    $this->assertSame(['no extension', 'other version'], $this->stage->ended('queue:'));
    $this->assertSame([], $this->site->items('a'));
    $this->assertSame([], $this->site->sql('SELECT * FROM drucron_history'));
  }

  /**
   * A page that the page cache does not have: its hits may start no cron.
   */
  private static function uncachedPage(): string {
    return '/user/login?' . hrtime(TRUE);
  }

  /**
   * Asks for a page, and closes the connection while the hook is running.
   */
  private function hangUpOn(string $path): void {
    $this->stage->setHook('drucron_test_cron', ['wait gone', 'php echo str_repeat(" ", 100000); flush()']);
    $address = substr($this->site->env['SITE_URL'], strlen('http://'));
    $socket = stream_socket_client("tcp://$address");
    fwrite($socket, "GET $path HTTP/1.1\r\nHost: $address\r\n\r\n");
    $this->awaitStart('drucron_test_cron');
    fclose($socket);
    $this->stage->cue('gone');
    Wait::until(fn () => str_contains($this->site->log('cron'), 'Cron run completed.'));
  }

  /**
   * Asserts that something runs hooks and queues through the extension.
   */
  private function assertRunsCron(\Closure $start): void {
    $this->stage->clear();
    $this->site->sql('DELETE FROM drucron_history');
    $this->site->sql('DELETE FROM watchdog');
    $this->site->enqueue('a', 'one', ['id' => 'two', 'do' => 'php return (int) Drupal::currentUser()->id()']);
    $start();
    $this->assertSame(['drucron_test_cron', 'drucron_test_late_cron', 'one', 'two'], $this->stage->ended());
    $this->assertSame([0], $this->stage->notes());
    $this->assertSame([], $this->site->items('a'));
    $this->assertNotNull($this->site->cronLast());
    $this->assertStringEndsWith("Cron run completed.\n", $this->site->log('cron'));
    $this->assertUnlocked();
    $this->assertStore('a');
  }

}
