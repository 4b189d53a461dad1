<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * Whole commands with nothing to do, beside core's "drush cron".
 */
final class CommandWorkloads {

  /**
   * The runs of each command in one round.
   */
  private const RUNS = 5;

  public function __construct(private readonly Site $site, private readonly CronWorkloads $cron) {
    if (!is_dir("$site->dir/vendor/drush/drush")) {
      throw new \RuntimeException('It needs a DRUPAL_ROOT with Drush.');
    }
  }

  /**
   * With the site's own hooks, and with 40.
   */
  public function command(): array {
    $this->site->query('TRUNCATE queue');
    $rows = ["The site's own hooks" => $this->race()];
    $hooks = (int) $this->evaluate('echo count(Drupal::service(Drupal\drucron\Job\JobRepository::class)->hooks())');
    $modules = var_export(array_map($this->writeModule(...), range($hooks + 1, 40)), TRUE);
    $this->evaluate("Drupal::service('module_installer')->install($modules)");
    try {
      return $rows + ['40 hooks' => $this->race()];
    }
    finally {
      $this->evaluate("Drupal::service('module_installer')->uninstall($modules)");
    }
  }

  /**
   * Writes a module whose hook does nothing, and gives its name.
   */
  private function writeModule(int $number): string {
    $folder = "{$this->site->dir}/web/modules/" . $name = "idle$number";
    is_dir($folder) || mkdir($folder);
    file_put_contents("$folder/$name.info.yml", "name: $name\ntype: module\ncore_version_requirement: '>=10'\n");
    file_put_contents("$folder/$name.module", "<?php function {$name}_cron() {}");
    return $name;
  }

  /**
   * The median milliseconds of every command, as cells.
   */
  private function race(): string {
    $drush = ["{$this->site->dir}/drush", '--uri=http://localhost', '--quiet'];
    $commands = [[...$drush, 'cron'], [...$drush, 'drucron:run'], $this->site->command('drucron:run', '--quiet')];
    $modules = $this->evaluate('var_export(array_values(preg_grep("/^drucron(?!_load)/", array_keys(Drupal::moduleHandler()->getModuleList()))))');
    $core = $times = [];
    for ($round = 0; $round < $this->cron->rounds; $round++) {
      foreach ($commands as $column => $command) {
        $times[$column] = [...$times[$column] ?? [], ...$this->times($command)];
      }
      $this->evaluate("Drupal::service('module_installer')->uninstall($modules)");
      try {
        $core = [...$core, ...$this->times($commands[0])];
      }
      finally {
        $this->evaluate("Drupal::service('module_installer')->install($modules)");
      }
    }
    $core = CronWorkloads::median($core);
    $cell = fn (float $time): string => sprintf('%.0f (%.2f×)', $time, $time / $core);
    return implode(' | ', [round($core), ...array_map($cell, array_map(CronWorkloads::median(...), $times))]);
  }

  /**
   * The milliseconds of some runs, after one that fills the caches.
   */
  private function times(array $command): array {
    return array_slice(array_map(function () use ($command): float {
      $started = hrtime(TRUE);
      $this->site->run($command);
      return (hrtime(TRUE) - $started) / 1e6;
    }, range(0, self::RUNS)), 1);
  }

  /**
   * Runs PHP code on the booted site, and gives its output.
   */
  private function evaluate(string $code): string {
    return $this->site->run(["{$this->site->dir}/script", '-r', $code]);
  }

}
