<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * The workloads of drucron:work. Each runs once, and returns rows of results.
 */
final class SupervisorWorkloads {

  /**
   * Where the workers write.
   */
  private readonly string $journal;

  public function __construct(private readonly Site $site, private readonly CronWorkloads $cron) {
    $this->journal = "$site->dir/journal";
  }

  /**
   * From createItem() to the worker's start, on an idle supervisor.
   */
  public function latency(): array {
    $supervisor = $this->startWithJournal(4);
    [$created, $costs] = json_decode($this->site->run(["{$this->site->dir}/script", __DIR__ . '/trickle.php', '200']));
    $this->awaitBacklog(0);
    $supervisor->stop();
    $audit = new Audit($this->journal);
    $waits = array_map(fn (int $time, int $item): float => ($audit->starts($item)[0] - $time) / 1e6, $created, array_keys($created));
    sort($waits);
    sort($costs);
    return [
      'From `createItem()` to the worker\'s start' => sprintf('median %.0f ms, 99%% within %.0f ms', $waits[99], $waits[197]),
      'What waking adds to `createItem()`' => sprintf('median %.0f µs', $costs[99] / 1e3),
    ];
  }

  /**
   * What an idle supervisor costs, cron hooks included.
   */
  public function resting(): array {
    $this->site->configure(array_fill(0, 50, 3600));
    $supervisor = $this->start(4);
    $read = fn (): array => [$this->site->statements(), array_sum($supervisor->tree())];
    $before = $read();
    sleep(20);
    $after = $read();
    $size = sprintf('%.0f MB in %d processes', $supervisor->megabytes(), count($supervisor->tree()));
    $supervisor->stop();
    return ['Idle, with 50 queues and 4 workers' => sprintf('%.1f statements a second, %.2f%% of a core, %s', ($after[0] - $before[0] - 1) / 20, ($after[1] - $before[1]) / 20, $size)];
  }

  /**
   * What a turn costs: a job process that boots, works one item and ends.
   */
  public function turn(): array {
    $this->site->configure(array_fill(0, 101, 3600));
    $each = function (): float {
      $seconds = [];
      foreach ([1, 101] as $queues) {
        $this->site->query("INSERT INTO queue (name, data, expire, created) SELECT CONCAT('load:q', seq - 1), 'N;', 0, 0 FROM seq_1_to_$queues");
        $command = $this->site->command('drucron:run', '--format=json', ...array_map(fn (int $n): string => "load:q$n", range(0, 100)));
        $seconds[] = json_decode($this->site->run($command))->seconds;
      }
      return ($seconds[1] - $seconds[0]) * 10;
    };
    $anew = array_map(function (): float {
      $this->site->enqueue([NULL]);
      $started = hrtime(TRUE);
      $this->cron->time('queue:run');
      return (hrtime(TRUE) - $started) / 1e6;
    }, range(1, 9));
    $forked = CronWorkloads::median(array_map(fn (): float => $each(), range(1, 3)));
    $new = CronWorkloads::median($anew);
    return ['One turn: a fresh Drupal that boots, works one item and ends' => sprintf('%.1f ms, %.0f%% of a new `php` (%.0f ms)', $forked, 100 * $forked / $new, $new)];
  }

  /**
   * Calls of 100 ms in 64 processes, beside as many of each peer.
   */
  public function parallel(): array {
    $url = $this->cron->slowUrl();
    $one = 40 / $this->cron->once('drucron', $url, 40)['seconds'];
    [$rates['drucron'], $cost] = $this->supervisedRate($url, 64, 12000);

    $this->cron->fill($url, 12000);
    $rates['queue:run'] = $this->crowdRate(["{$this->site->dir}/script", __DIR__ . '/contender.php', 'queue:run'], 'queue');
    if (getenv('DRUCRON_BENCH_MESSENGER')) {
      $messenger = [PHP_BINARY, __DIR__ . '/messenger.php', json_encode([12000, $url])];
      $this->site->run([...$messenger, 'fill']);
      $rates['messenger'] = $this->crowdRate([...$messenger, 'work'], 'messenger_messages');
    }
    $parts = array_map(fn (string $name, float $rate): string => sprintf('%s %.0f/s (%.1fx)', $name, $rate, $rate / $one), array_keys($rates), $rates);
    return ['64 workers and their peers' => sprintf('one worker %.1f/s; 64 of %s; drucron took %s', $one, implode(', ', $parts), $cost)];
  }

  /**
   * Node saves on two workers, beside two bare loops.
   */
  public function cores(): array {
    $this->cron->installNodes();
    $this->site->configure([3600], ['queue:load:q0' => ['concurrency' => 2]]);
    $rates = $shares = [];
    for ($round = 0; $round < $this->cron->rounds; $round++) {
      $this->cron->fill('node', 4000);
      $rates[] = $rate = 4000 / json_decode($this->site->run($this->site->command('drucron:run', 'load:q0', '--workers=2', '--format=json')))->seconds;
      $started = hrtime(TRUE);
      $bare = ["{$this->site->dir}/script", __DIR__ . '/contender.php', 'bare', '[2000, "node"]'];
      for ($loops = [$this->site->start($bare), $this->site->start($bare)]; $loops[0]->isRunning() || $loops[1]->isRunning();) {
        usleep(20000);
      }
      $shares[] = 100 * $rate / (4000 / (hrtime(TRUE) - $started) * 1e9);
    }
    return ['Node saves, on 2 workers' => sprintf('%.0f a second: %.0f%% of two bare loops', CronWorkloads::median($rates), CronWorkloads::median($shares))];
  }

  /**
   * Calls of 100 ms on very many workers, and what those take.
   */
  public function crowd(int $workers): array {
    $url = $this->cron->slowUrl();
    // A bare loop, as a short run's hooks would make one worker look slow.
    $one = 20 / $this->cron->once('bare', $url, 20)['seconds'];
    [$rate, $cost] = $this->supervisedRate($url, $workers, 300 * $workers);
    return ["HTTP calls of 100 ms, on $workers workers" => sprintf('%s a second, %.0f times one worker, in %s', number_format($rate), $rate / $one, $cost)];
  }

  /**
   * Two new items a second behind 100,000 delayed ones.
   */
  public function buried(): array {
    $this->cron->fill(NULL, 0, 100000);
    $supervisor = $this->start(2);
    $server = (int) file_get_contents($this->site->query('SELECT @@pid_file')->fetchColumn());
    $ticks = fn (): int => (int) array_sum(array_slice(explode(' ', file_get_contents("/proc/$server/stat")), 13, 2));
    $before = $ticks();
    for ($item = 0; $item < 40; $item++, usleep(500000)) {
      $this->site->enqueue([NULL]);
    }
    $used = ($ticks() - $before) / 20;
    $this->awaitBacklog(100000);
    $supervisor->stop();
    $this->site->query('TRUNCATE queue');
    return ['Two new items a second behind 100,000 delayed ones' => sprintf('%.1f%% of a database core', $used)];
  }

  /**
   * The supervisor's and its worker's memory over a million items.
   */
  public function endurance(): array {
    $this->cron->fill(NULL, 1000000);
    $supervisor = $this->site->startCommand('drucron:work', '--workers=1');
    $samples = [];
    foreach ([900000, 500000, 0] as $left) {
      while ((int) $this->site->query('SELECT COALESCE(MAX(item_id) - MIN(item_id) + 1, 0) FROM queue')->fetchColumn() > $left) {
        $supervisor->isRunning() ? usleep(100000) : throw new \RuntimeException('The supervisor has ended.');
      }
      $samples[] = $supervisor->megabytes();
    }
    $supervisor->stop();
    return ['Memory over 1,000,000 items' => vsprintf('%.0f MB after 100,000 items, %.0f MB after 500,000, %.0f MB after 1,000,000', $samples)];
  }

  /**
   * Three supervisors, of which one is killed with its workers.
   */
  public function failover(): array {
    $jobs = ['queue:load:q0' => ['concurrency' => 6], 'drucron_load_cron' => ['schedule' => '2s']];
    $this->site->configure([3600], $jobs);
    $supervisors = [$this->startWithJournal(3), $this->startWithJournal(3, FALSE), $this->startWithJournal(3, FALSE)];
    $this->site->enqueue(array_map(fn (int $item): array => [$item, 20000], range(0, 5999)));
    $this->awaitBacklog(4000);
    foreach (array_keys($supervisors[0]->tree()) as $pid) {
      posix_kill($pid, SIGKILL);
    }
    $this->awaitBacklog(0);
    array_map(fn (Process $supervisor) => $supervisor->stop(), $supervisors);

    $audit = new Audit($this->journal);
    $starts = $audit->starts('hook');
    $gaps = array_map(fn (int $one, int $next): float => ($next - $one) / 1e9, array_slice($starts, 0, -1), array_slice($starts, 1));
    $result = sprintf(
      'a job every 2 s ran %d times in %.0f s, %.1f to %.1f s apart; 6,000 items, %d lost, %d repeats',
      count($starts), array_sum($gaps), min($gaps), max($gaps), count($audit->lost(6000)), $audit->repeats(),
    );
    return ['Three supervisors, one killed with its workers' => $result];
  }

  /**
   * Starts a supervisor, and gives it time to settle.
   */
  private function start(int $workers): Process {
    $supervisor = $this->site->startCommand('drucron:work', "--workers=$workers");
    sleep(3);
    return $supervisor->isRunning() ? $supervisor : throw new \RuntimeException(file_get_contents("{$this->site->dir}/load.log"));
  }

  /**
   * Starts one whose workers keep the journal, by default a new one.
   */
  private function startWithJournal(int $workers, bool $new = TRUE): Process {
    file_put_contents($this->journal, '', $new ? 0 : FILE_APPEND);
    putenv("DRUCRON_LOAD_JOURNAL=$this->journal");
    $supervisor = $this->start($workers);
    putenv('DRUCRON_LOAD_JOURNAL');
    return $supervisor;
  }

  /**
   * The steady rate of a supervisor's workers, and what they take as text.
   */
  private function supervisedRate(string $url, int $workers, int $items): array {
    $this->site->query('SET GLOBAL max_connections = ' . (151 + 4 * $workers));
    $this->site->configure([3600], ['queue:load:q0' => ['concurrency' => $workers]]);
    $this->cron->fill($url, $items);
    $supervisor = $this->site->startCommand('drucron:work', "--workers=$workers");
    $cost = '';
    $rate = $this->steadyRate('queue', $items, function () use ($supervisor, &$cost): void {
      $connections = $this->site->query("SHOW GLOBAL STATUS LIKE 'Threads_connected'")->fetch()[1];
      $cost = sprintf('%s MB and %d database connections', number_format($supervisor->megabytes()), $connections - 1);
    });
    $supervisor->stop();
    return [$rate, $cost];
  }

  /**
   * The steady rate of 64 processes with that command line.
   */
  private function crowdRate(array $command, string $table): float {
    $crowd = array_map(fn (): Process => $this->site->start($command), range(1, 64));
    $rate = $this->steadyRate($table, 12000);
    array_map(fn (Process $process) => $process->stop(0), $crowd);
    return $rate;
  }

  /**
   * Items a second from half of a table to a tenth, when all have long booted.
   */
  private function steadyRate(string $table, int $items, ?\Closure $atEnd = NULL): float {
    $marks = [];
    foreach ([$items / 2, $items / 10] as $most) {
      for ($until = time() + 120; ($left = $this->site->query("SELECT COUNT(*) FROM $table")->fetchColumn()) > $most; usleep(500000)) {
        if (time() >= $until) {
          throw new \RuntimeException("$table is not being worked.");
        }
      }
      $marks[] = [$left, hrtime(TRUE) / 1e9];
    }
    $atEnd?->__invoke();
    return ($marks[0][0] - $marks[1][0]) / ($marks[1][1] - $marks[0][1]);
  }

  /**
   * Waits until no more than so many items are left.
   */
  private function awaitBacklog(int $items): void {
    for ($until = time() + 120; $this->site->backlog() > $items; usleep(50000)) {
      if (time() > $until) {
        throw new \RuntimeException('The queue is not being worked.');
      }
    }
  }

}
