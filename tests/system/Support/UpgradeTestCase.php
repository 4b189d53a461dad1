<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

use PHPUnit\Framework\TestCase;

/**
 * A test on a site that starts with an earlier release's module and extension.
 */
abstract class UpgradeTestCase extends TestCase {

  /**
   * The site.
   */
  protected Site $site;

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    $this->site = new Site(getenv('DRUCRON_SITE'));
  }

  /**
   * Upgrades to this checkout as the changelog says, and checks the result.
   */
  protected function upgrade(): void {
    unlink($link = "{$this->site->directory}/web/modules/contrib/drucron");
    symlink(dirname(__DIR__, 3) . '/drupal', $link);
    file_put_contents("{$this->site->directory}/php.d/drucron.ini", 'extension = "' . getenv('DRUCRON_NEW_EXTENSION') . '"');
    $this->assertSame(4, ($early = $this->command('run'))->wait(), $early->describe());
    $this->assertStringContainsString('Run the database updates', $early->errors() . $early->output());
    $this->runUpdates();

    $this->assertTablesAreAsNew();
    $this->assertSame([], $this->site->evaluate('
      $validate = fn ($name) => iterator_to_array(Drupal::service("config.typed")->get($name)->validate());
      return array_map(strval(...), array_merge(...array_map($validate, Drupal::configFactory()->listAll("drucron"))))'));
    foreach (['status', 'metrics'] as $name) {
      $this->command($name)->succeed();
    }
  }

  /**
   * With Drush where the code base has it.
   */
  private function runUpdates(): void {
    if (is_dir("{$this->site->directory}/vendor/drush/drush")) {
      $this->site->start('drush', 'updatedb', '--yes')->succeed(300);
      return;
    }
    $this->site->forgetContainers();
    $this->site->evaluate('
      $registry = Drupal::service("update.update_hook_registry");
      foreach (preg_grep("/^drucron/", array_keys(Drupal::moduleHandler()->getModuleList())) as $module) {
        Drupal::moduleHandler()->loadInclude($module, "install");
        for ($number = max($registry->getInstalledVersion($module), 10000) + 1; function_exists("{$module}_update_$number"); $number++) {
          "{$module}_update_$number"();
          $registry->setInstalledVersion($module, $number);
        }
      }
      drupal_flush_all_caches()');
  }

  /**
   * On MySQL, each table has the columns and keys that a new site gets.
   */
  private function assertTablesAreAsNew(): void {
    $tables = $this->site->env['DB_KIND'] !== 'mariadb' ? [] : $this->site->evaluate('
      $tables = [];
      foreach (preg_grep("/^drucron/", array_keys(Drupal::moduleHandler()->getModuleList())) as $module) {
        Drupal::moduleHandler()->loadInclude($module, "install");
        $tables += function_exists("{$module}_schema") ? "{$module}_schema"() : [];
      }
      foreach ($tables as $name => $table) {
        Drupal::database()->schema()->createTable("new_$name", $table);
      }
      return array_keys($tables)');
    $lines = fn (string $table) => preg_filter('/^  (.*?)( COMMENT .*|,)?$/', '$1', explode("\n", $this->site->sql("SHOW CREATE TABLE $table")[0]['Create Table']));
    foreach ($tables as $table) {
      $this->assertEqualsCanonicalizing(array_values($lines("new_$table")), array_values($lines($table)), $table);
    }
  }

  /**
   * Starts drucron:NAME, of the release that the site has now.
   */
  protected function command(string $name, string ...$arguments): Process {
    $root = "{$this->site->directory}/web";
    return $this->site->start('php', "$root/modules/contrib/drucron/bin/drucron", "--root=$root", "drucron:$name", ...$arguments);
  }

}
