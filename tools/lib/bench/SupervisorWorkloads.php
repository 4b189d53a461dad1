<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * The workloads of drucron:work. Each runs once, and returns its results.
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
  public function latency(): string {
    $supervisor = $this->startWithJournal(4);
    $created = json_decode($this->site->run(["{$this->site->dir}/script", __DIR__ . '/trickle.php', '200']));
    $this->awaitBacklog(0);
    $supervisor->stop();
    $audit = new Audit($this->journal);
    $waits = array_map(fn (int $time, int $item): float => ($audit->starts($item)[0] - $time) / 1e6, $created, array_keys($created));
    sort($waits);
    return sprintf('200 items: median %.0f ms, 99%% within %.0f ms, longest %.0f ms', $waits[99], $waits[197], $waits[199]);
  }

  /**
   * What an idle supervisor costs, cron hooks included.
   */
  public function resting(): string {
    $this->site->configure(array_fill(0, 50, 3600));
    $supervisor = $this->start(4);
    $read = fn (): array => [
      (int) $this->site->query("SHOW GLOBAL STATUS LIKE 'Questions'")->fetch()[1],
      array_sum(array_column($supervisor->tree(), 'ticks')),
    ];
    $before = $read();
    sleep(60);
    $after = $read();
    $supervisor->stop();
    return sprintf('50 queues, 4 workers, 60 s: %.1f statements a second, %.2f%% of a core', ($after[0] - $before[0] - 1) / 60, ($after[1] - $before[1]) / 60);
  }

  /**
   * Slow items on many workers.
   */
  public function parallel(): string {
    $core = 200 / $this->cron->once('core', 20000, 200)['seconds'];
    $this->site->configure([3600], ['queue:load:q0' => ['concurrency' => 16]]);
    $supervisor = $this->startWithJournal(16);
    $started = hrtime(TRUE);
    $this->site->enqueue(array_map(fn (int $item): array => [$item, 20000], range(0, 7999)));
    $this->awaitBacklog(0);
    $rate = 8000 / (hrtime(TRUE) - $started) * 1e9;
    $supervisor->stop();
    $audit = new Audit($this->journal);
    return sprintf('20 ms items: core %.0f/s, 16 workers %.0f/s (%.1fx), %d repeats, %d lost', $core, $rate, $rate / $core, $audit->repeats(), count($audit->lost(8000)));
  }

  /**
   * The supervisor's and its worker's memory over a million items.
   */
  public function endurance(): string {
    $this->cron->fill(NULL, 1000000);
    $supervisor = $this->site->startCommand('drucron:work', '--workers=1');
    $samples = $pids = [];
    foreach ([900000, 500000, 0] as $left) {
      while ((int) $this->site->query('SELECT COALESCE(MAX(item_id) - MIN(item_id) + 1, 0) FROM queue')->fetchColumn() > $left) {
        $supervisor->isRunning() ? usleep(100000) : throw new \RuntimeException('The supervisor has ended.');
      }
      $tree = $supervisor->tree();
      $pids += $tree;
      $samples[] = array_sum(array_column($tree, 'rss')) / 2 ** 20;
    }
    $supervisor->stop();
    return vsprintf('%.1f MB after 100,000 items, %.1f MB after 500,000, %.1f MB after 1,000,000', $samples) . ', in ' . count($pids) . ' processes';
  }

  /**
   * Three supervisors, of which one is killed with its workers.
   */
  public function failover(): string {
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
    return sprintf(
      'a job every 2 s ran %d times in %.0f s, %.1f to %.1f s apart; 6,000 items, %d lost, %d repeats',
      count($starts), array_sum($gaps), min($gaps), max($gaps), count($audit->lost(6000)), $audit->repeats(),
    );
  }

  /**
   * Starts a supervisor, and gives it time to settle.
   */
  private function start(int $workers): Process {
    $supervisor = $this->site->startCommand('drucron:work', "--workers=$workers");
    sleep(3 + intdiv($workers, 4));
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
