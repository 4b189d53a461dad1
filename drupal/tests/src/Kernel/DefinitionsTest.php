<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drucron\Settings;
use Drupal\drucron\Thresholds;
use Drupal\Tests\SchemaCheckTestTrait;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * What is defined in two places is the same in both.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class DefinitionsTest extends CronTestBase {

  use SchemaCheckTestTrait;

  /**
   * Tests the thresholds' schema, their defaults and wrong values.
   */
  public function testThresholds(): void {
    $thresholds = \Drupal::service(Thresholds::class);
    $installed = array_diff_key($this->config('drucron.settings')->get(), ['_core' => 0, 'langcode' => 0]);
    $this->assertConfigSchemaByName('drucron.settings');
    $this->assertConfigSchemaByName('drucron.jobs');
    $class = new \ReflectionClass(Thresholds::class);
    $names = array_keys(array_diff_key($class->getConstant('SETTINGS') + $class->getConstant('HEALTH'), ['native' => 0]));
    $this->assertSame([], array_diff($names, array_keys($installed + $this->config('drucron.health')->get())));

    $read = fn (): array => array_combine($names, array_map($thresholds->seconds(...), $names));
    $defaults = $read();
    $this->assertSame([], $thresholds->problems());
    $this->config('drucron.settings')->delete();
    $this->config('drucron.health')->delete();
    $this->assertSame($defaults, $read(), "The code's defaults are those that are installed.");
    $this->assertTrue($thresholds->allowsNative());
    $shared = array_intersect_key(array_combine(
      array_map(fn ($name) => strtolower(preg_replace('/[A-Z]/', '_$0', $name)), array_keys(get_object_vars(new Settings()))),
      get_object_vars(new Settings()),
    ), $defaults);
    // Without Drupal there is no history unless it is asked for.
    unset($shared['history_count']);
    $this->assertCount(9, $shared);
    $this->assertEquals(array_intersect_key($defaults, $shared), $shared, "The extension's defaults.");

    foreach (['soon', -1, '1e30', [], '1 month or so'] as $wrong) {
      foreach ($names as $name) {
        $GLOBALS['config'][Thresholds::configOf($name)][$name] = $wrong;
      }
      \Drupal::configFactory()->reset();
      $this->assertSame($defaults, $read(), json_encode($wrong));
      $this->assertSame($names, array_keys($thresholds->problems()), json_encode($wrong));
    }
    $this->assertTrue($this->cron());
    unset($GLOBALS['config']['drucron.health']);

    // The extension takes whatever the module does.
    foreach ([1 => 'least', 2 => 'most'] as $column => $end) {
      $this->override(array_map(fn ($limits) => $limits[$column], $class->getConstant('SETTINGS')));
      $this->assertSame([], $thresholds->problems(), $end);
      $this->assertTrue($this->cron(), $end);
    }

    $this->override(['dead_after' => ' 2 Minutes ', 'max_deaths' => ' 7']);
    $this->assertSame([120.0, 7], [$thresholds->seconds('dead_after'), $thresholds->count('max_deaths')]);
    foreach ([FALSE, 0, '0', 'false', ' Off', 'NO'] as $off) {
      $this->override(['native' => $off]);
      $this->assertFalse($thresholds->allowsNative(), json_encode($off));
    }
    $this->override(['native' => 'perhaps']);
    $this->assertTrue($thresholds->allowsNative());
    $this->assertSame(['native'], array_keys($thresholds->problems()));
  }

  /**
   * Tests schema.sql against the tables that core and the module make.
   */
  public function testSchemaFile(): void {
    $this->requireMysql('schema.sql is written for them');
    preg_match_all('/^CREATE TABLE IF NOT EXISTS (\w+) (.*?);$/ms', file_get_contents(dirname(__DIR__, 4) . '/schema.sql'), $tables, PREG_SET_ORDER);
    $this->assertSame('queue semaphore drucron_owner drucron_failure drucron_pace drucron_distinct drucron_witness drucron_rotation drucron_history', implode(' ', array_column($tables, 1)));
    foreach ($tables as [, $name, $definition]) {
      $this->database->query("CREATE TABLE {plain_$name} $definition");
      $this->assertSame($this->describe($name), $this->describe("plain_$name"), $name);
    }
  }

  /**
   * Overrides drucron.settings as settings.php does, which nothing checks.
   */
  private function override(array $values): void {
    $GLOBALS['config']['drucron.settings'] = $values;
    \Drupal::configFactory()->reset();
  }

  /**
   * A table's columns and keys.
   */
  private function describe(string $table): array {
    $parts = [];
    foreach ($this->database->query("SHOW COLUMNS FROM {{$table}}") as $column) {
      // The size of a number or of a long text is a matter of taste.
      $type = preg_replace(['/^\w*int\b.*/', '/^\w*text/'], ['int', 'text'], $column->Type);
      $parts[] = "column $column->Field $type, null: $column->Null";
    }
    foreach ($this->database->query("SHOW INDEX FROM {{$table}}") as $key) {
      $parts[] = "key $key->Key_name $key->Seq_in_index $key->Column_name, repeats: $key->Non_unique";
    }
    sort($parts);
    return $parts;
  }

}
