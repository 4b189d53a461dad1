<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * One run, and one supervisor, for many copies of the site.
 */
final class SitesWorkloads {

  /**
   * The runs from which the time of a loop of core's cron is worked out.
   */
  private const SAMPLE = 10;

  public function __construct(private readonly Site $site, private readonly CronWorkloads $cron) {
    $site->query('TRUNCATE queue');
  }

  /**
   * One run over idle sites, against loops of core's "drush cron".
   */
  public function hundred(int $count): array {
    $drush = fn (int $site, string ...$arguments): array => [
      "{$this->site->dir}/drush", "--uri=http://site$site.test", '--quiet', ...$arguments,
    ];
    $this->copy($count + 2);
    try {
      $ours = 'site' . implode(',site', range(1, $count));
      $times = [];
      foreach ([$this->site->command('drucron:run'), $drush(1, 'drucron:run')] as $command) {
        $run = fn (): float => self::seconds(fn () => $this->site->run([...$command, "--sites=$ours"]));
        $times[] = CronWorkloads::median(array_slice(array_map($run, range(0, $this->cron->rounds)), 1));
      }
      $loops = [];
      foreach ([$count + 1, $count + 2] as $site) {
        $this->site->run($drush($site, 'php:eval', 'Drupal::service("module_installer")->uninstall(["drucron"])'));
        $this->site->run($drush($site, 'cron'));
        $loops[] = str_repeat(implode(' ', array_map(escapeshellarg(...), $drush($site, 'cron'))) . ' && ', self::SAMPLE) . 'true';
      }
      $one = self::seconds(fn () => $this->site->run(['sh', '-c', $loops[0]])) * $count / self::SAMPLE;
      $two = self::seconds(fn () => $this->site->run(['sh', '-c', "$loops[0] & $loops[1] && wait $!"])) * $count / self::SAMPLE / 2;
    }
    finally {
      $this->copy(0);
    }
    $cell = fn (float $time): string => sprintf("%.1f s: %.1f times a loop of core's `drush cron`, and %.1f times two", $time, $one / $time, $two / $time);
    return [
      "One run over $count idle sites, on two workers" => $cell($times[0]),
      'The same under Drush' => $cell($times[1]),
    ];
  }

  /**
   * A supervisor of idle sites, and how soon it starts their items.
   */
  public function thousand(int $count): array {
    $this->copy($count);
    $database = fn (int $site): string => "{$this->site->env['DB_NAME']}_site$site";
    try {
      // Without the rounds, which cost what one run does in each interval.
      $supervisor = $this->site->startCommand('drucron:work', '--sites=site*', '--no-hooks');
      $used = fn (): int => array_sum($supervisor->tree());
      // Until all sites have had their first survey.
      do {
        $before = $used();
        sleep(3);
      } while ($supervisor->isRunning() && ($used() - $before > 60 || count($supervisor->tree()) > 3));
      $before = $used();
      $connections = 0;
      $seconds = self::seconds(function () use (&$connections): void {
        for ($sample = 0; $sample < 600; $sample++) {
          usleep(100000);
          $connections = max($connections, $this->site->query("SELECT COUNT(*) FROM information_schema.processlist WHERE db LIKE '%\\_site%'")->fetchColumn());
        }
      });
      $idle = sprintf('%.0f MB, %.1f%% of a core, and at most %d connections', $supervisor->megabytes(), ($used() - $before) / $seconds, $connections);

      $isEmpty = fn (int $site): bool => !$this->site->query("SELECT 1 FROM {$database($site)}.queue")->fetch();
      $wait = function (int $site) use ($isEmpty, $supervisor): void {
        while (!$isEmpty($site)) {
          $supervisor->isRunning() ? usleep(2000) : throw new \RuntimeException('The supervisor has ended.');
        }
      };
      $some = array_map(fn (int $n): int => 1 + intdiv($n * $count, self::SAMPLE), range(0, self::SAMPLE - 1));
      $near = array_map(function (int $site) use ($wait): float {
        putenv("DRUCRON_URI=http://site$site.test/");
        $code = 'Drupal::queue("load:q0")->createItem(NULL); echo microtime(TRUE); Drucron\Process::end(0);';
        $queued = (float) $this->site->run(["{$this->site->dir}/script", '-r', $code]);
        putenv('DRUCRON_URI');
        $wait($site);
        return 1000 * (microtime(TRUE) - $queued);
      }, $some);
      $others = array_map(fn (int $site): int => $site % $count + 1, $some);
      $far = self::seconds(function () use ($others, $database, $wait): void {
        array_map(fn (int $site) => $this->site->query("INSERT INTO {$database($site)}.queue (name, data, created) VALUES ('load:q0', 'N;', UNIX_TIMESTAMP())"), $others);
        array_map($wait, $others);
      });
      $supervisor->stop();
      // Health warns of sites whose hooks have not run.
      $ask = fn (string $name): float => self::seconds(fn () => $this->site->run($this->site->command("drucron:$name", '--sites=site*'), 1));
      $asked = sprintf('%.1f s and %.1f s', $ask('status'), $ask('health'));
    }
    finally {
      $this->site->stopProcesses();
      $this->copy(0);
    }
    return [
      '`drucron:work` on ' . number_format($count) . ' idle sites' => $idle,
      'An item that is queued on the same host is done' => sprintf('after %.0f ms at the median, and %.0f ms at most', CronWorkloads::median($near), max($near)),
      'An item from another host is done' => sprintf('after %.0f s at most', $far),
      '`drucron:status` and `drucron:health` over all of them' => $asked,
    ];
  }

  /**
   * Gives the site so many copies.
   */
  private function copy(int $count): void {
    $this->site->run([dirname(__DIR__, 2) . '/site', 'copy', $this->site->dir, (string) $count]);
  }

  /**
   * How long a function takes.
   */
  private static function seconds(\Closure $work): float {
    $started = hrtime(TRUE);
    $work();
    return (hrtime(TRUE) - $started) / 1e9;
  }

}
