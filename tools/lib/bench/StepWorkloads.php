<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * The workloads of drucron_commands.
 */
final class StepWorkloads {

  public function __construct(private readonly Site $site, private readonly CronWorkloads $cron) {}

  /**
   * How long after the step before it a step has begun its work.
   */
  public function steps(): array {
    $dir = $this->site->dir;
    $stamp = "date +%s.%N >> $dir/stamps";
    $code = "'file_put_contents(\"$dir/stamps\", microtime(TRUE) . PHP_EOL, FILE_APPEND);'";
    $kinds = ['shell' => [$stamp, 'sh -c ' . escapeshellarg($stamp)]];
    $kinds += is_file("$dir/drush") ? ['drush' => ["php:eval $code", "$dir/drush php:eval $code"]] : [];
    return $this->withModule(function () use ($kinds, $stamp): array {
      $rows = [];
      foreach ($kinds as $kind => [$step, $line]) {
        $steps = array_merge(...array_fill(0, 4, [['shell' => $stamp], [$kind => $step]]));
        $this->define(['pairs' => ['enabled' => FALSE, 'steps' => $steps]]);
        $gaps = [[], []];
        for ($round = 0; $round < $this->cron->rounds; $round++) {
          array_push($gaps[0], ...$this->gaps($this->site->command('drucron:run', 'pairs')));
          array_push($gaps[1], ...$this->gaps(['sh', '-c', str_repeat("$stamp; $line;", 4)]));
        }
        $rows['From the end of a step to the work of ' . ($kind === 'shell' ? 'a shell step' : 'a Drush step')] = vsprintf('%.0f ms, against %.0f ms in a shell script', array_map(CronWorkloads::median(...), $gaps));
      }
      return $rows;
    });
  }

  /**
   * What commands that are not due add to a run's choice of its jobs.
   */
  public function dormant(): array {
    $without = $this->choosingTime();
    $with = $this->withModule(function (): float {
      $month = (date('n') + 5) % 12 + 1;
      $command = fn (int $n): array => [
        'schedule' => $n % 60 . " 2 1 $month *",
        'steps' => [['drush' => "migrate:import m$n"], ['shell' => 'true']],
      ];
      $this->define(array_combine(preg_replace('/^/', 'c', range(1, 200)), array_map($command, range(1, 200))));
      return $this->choosingTime();
    });
    return ['200 commands that are not due add to a run' => sprintf('%.1f ms', $with - $without)];
  }

  /**
   * The milliseconds in which a fresh process finds out what is due.
   */
  private function choosingTime(): float {
    $code = '$started = hrtime(TRUE);
      $selection = Drupal::service(Drupal\drucron\Run\Selection::class);
      $request = new Drupal\drucron\Run\RunRequest(scope: Drupal\drucron\Run\Scope::Cron);
      [$selection->hasDueCommand($request), $selection->due($request), $selection->broken($request)];
      echo (hrtime(TRUE) - $started) / 1e6';
    return CronWorkloads::median(array_map(fn (): float => (float) $this->script($code), range(0, 10 * $this->cron->rounds)));
  }

  /**
   * Runs a command, and gives the milliseconds within each pair of its stamps.
   */
  private function gaps(array $command): array {
    $this->site->run($command);
    $stamps = array_map(floatval(...), file("{$this->site->dir}/stamps"));
    unlink("{$this->site->dir}/stamps");
    return array_map(fn (array $pair): float => ($pair[1] - $pair[0]) * 1e3, array_chunk($stamps, 2));
  }

  /**
   * Writes drucron.yml.
   */
  private function define(array $commands): void {
    $this->script('file_put_contents("../drucron.yml", Symfony\Component\Yaml\Yaml::dump(' . var_export(['commands' => $commands], TRUE) . ', 9))');
  }

  /**
   * Calls a workload with the module, which the others are measured without.
   */
  private function withModule(\Closure $workload): mixed {
    $this->script("Drupal::service('module_installer')->install(['drucron_commands'])");
    try {
      return $workload();
    }
    finally {
      $this->script("Drupal::service('module_installer')->uninstall(['drucron_commands']); unlink('../drucron.yml')");
    }
  }

  /**
   * Runs code on the booted site, and gives its output.
   */
  private function script(string $code): string {
    return $this->site->run(["{$this->site->dir}/script", '-r', $code]);
  }

}
