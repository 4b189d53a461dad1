<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

use Drupal\drucron_test\Stage;
use PHPUnit\Framework\TestCase;

/**
 * A test that starts from a freshly reset site.
 */
abstract class SystemTestCase extends TestCase {

  /**
   * The site.
   */
  protected Site $site;

  /**
   * Directs the scripted hooks and workers, and tells what they did.
   */
  protected Stage $stage;

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    $this->site = new Site(getenv('DRUCRON_SITE'));
    $this->stage = $this->site->stage;
    $this->site->reset();
  }

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    $this->site->stopProcesses();
    $this->stage->clear();
  }

  /**
   * Waits until an item or a hook has been delivered so many times.
   */
  protected function awaitStart(string $id, int $times = 1): void {
    Wait::until(
      fn () => count(array_keys($this->stage->started(), $id, TRUE)) >= $times,
      fn () => "delivery $times of $id\n" . $this->site->describeProcesses(),
    );
  }

  /**
   * Calls a function while new processes of the site lack the extension.
   */
  protected function withoutExtension(\Closure $work): void {
    $ini = "{$this->site->directory}/php.d/drucron.ini";
    rename($ini, "$ini.off");
    try {
      $work();
    }
    finally {
      rename("$ini.off", $ini);
    }
  }

  /**
   * Whether the site's queues go through the native store.
   */
  protected function isNative(): bool {
    return $this->site->env['DB_KIND'] === 'mariadb';
  }

  /**
   * Skips the test on SQLite and PostgreSQL.
   */
  protected function requireMysql(string $why = 'it is about the native store'): void {
    if (!$this->isNative()) {
      $this->markTestSkipped("Needs MySQL or MariaDB: $why.");
    }
  }

  /**
   * Skips the test on a code base that lacks "drush" or "dr".
   */
  protected function requireCommand(string $command): void {
    $path = $command === 'drush' ? 'vendor/drush/drush' : $command;
    if (!file_exists("{$this->site->directory}/$path")) {
      $this->markTestSkipped("This code base has no $command.");
    }
  }

  /**
   * Skips the test on a code base that lacks one of these contributed modules.
   */
  protected function requireContrib(string ...$modules): void {
    $missing = array_filter($modules, fn (string $module) => !is_dir("{$this->site->directory}/web/modules/contrib/$module"));
    if ($missing) {
      $this->markTestSkipped('Needs DRUCRON_CONTRIB, a folder with: ' . implode(', ', $missing) . '.');
    }
  }

  /**
   * Installs a module, or skips the test.
   */
  protected function installContrib(string $module): void {
    $this->requireContrib($module);
    if ($this->site->evaluate('return Drupal::service("extension.list.module")->checkIncompatibility($args[0])', $module)) {
      $this->markTestSkipped("This release of $module is for another Drupal.");
    }
    $this->site->install($module);
  }

}
