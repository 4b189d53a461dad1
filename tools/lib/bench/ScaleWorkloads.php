<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * The workloads of a very large site. Each runs once, and returns its results.
 */
final class ScaleWorkloads {

  public function __construct(private readonly Site $site, private readonly CronWorkloads $cron) {}

  /**
   * A run and the status with 500 queues, 300 other jobs and 2,000,000 items.
   */
  public function scale(): string {
    $tag = ['name' => 'drucron.job', 'method' => 'count', 'schedule' => '1s'];
    $ids = array_map(fn (int $n): string => "job$n", range(1, 300));
    $services = array_fill_keys($ids, ['class' => 'ArrayObject', 'tags' => [$tag]]);
    file_put_contents($file = "{$this->site->dir}/jobs.yml", json_encode(['services' => $services]));
    $settings = "{$this->site->dir}/web/sites/default/settings.load.php";
    $usual = file_get_contents($settings);
    $this->site->configure(array_fill(0, 500, 3600));
    $this->site->query('TRUNCATE queue');
    $this->site->query("INSERT INTO queue (name, data, expire, created) SELECT CONCAT('load:q', seq % 500), 'N;', UNIX_TIMESTAMP() + 86400, UNIX_TIMESTAMP() FROM seq_1_to_2000000");
    $this->site->query('ANALYZE TABLE queue')->fetchAll();

    // Core would not run the 300, so they come after the race.
    $runs = array_map(fn (string $contender): float => $this->cron->time($contender)['seconds'], ['core', 'drucron']);
    $this->site->run(["{$this->site->dir}/script", '-r', 'Drupal::state()->delete("drucron.housekeeping_last")']);
    $runs[] = $this->cron->time('drucron')['seconds'];
    file_put_contents($settings, "$usual\$settings['container_yamls'][] = '$file';");
    $this->cron->time('drucron');
    $views = array_map(fn (string $view): float => $this->seconds("drucron:$view"), ['status', 'health', 'metrics']);
    file_put_contents($settings, $usual);
    $this->site->query('TRUNCATE queue');
    $seconds = [...$runs, ...$views];
    return vsprintf('all delayed: core %.1f s, drucron %.1f s, %.1f s when it also samples the backlogs; status %.1f s, health %.1f s, metrics %.1f s', $seconds);
  }

  /**
   * Retrying and discarding many set-aside items.
   */
  public function triage(): string {
    $seconds = [];
    foreach ([[100000, 'drucron:retry'], [10000, 'drucron:discard', '--yes']] as $case) {
      $this->cron->fill(NULL, array_shift($case));
      $this->site->query('UPDATE queue SET expire = 253402300799');
      $this->cron->recordFailures('aside');
      $seconds[] = $this->seconds(...$case, ...['load:q0']);
      $this->site->query('SELECT 1 FROM queue WHERE expire > 0')->fetch() && throw new \RuntimeException('Items are left.');
    }
    return vsprintf('retry of 100,000 %.1f s, discard of 10,000 %.1f s', $seconds);
  }

  /**
   * How long a command takes, PHP's start included.
   */
  private function seconds(string ...$arguments): float {
    $started = hrtime(TRUE);
    $this->site->run($this->site->command(...$arguments));
    return (hrtime(TRUE) - $started) / 1e9;
  }

}
