<?php

declare(strict_types=1);

namespace Drucron\Tools;

use Drupal\drucron_load\Journal;
use Random\Engine\Mt19937;
use Random\Randomizer;

/**
 * Keeps consumers running on a queue while it does them harm.
 */
final class Soak {

  /**
   * The queue's cron time, which the slowest items outlast.
   */
  private const LEASE = 2;

  /**
   * The setting dead_after, shortened to fit more faults into an hour.
   */
  private const DEAD_AFTER = 4;

  /**
   * Faults between two bursts of items.
   */
  private const BURST = 10;

  /**
   * The kinds of fault, by their share in twentieths.
   */
  private const FAULTS = [
    'kill' => 6,
    'lost host' => 3,
    'freeze' => 3,
    'dropped connection' => 3,
    'silent connection' => 2,
    'table lock' => 1,
    'restart' => 1,
    'server crash' => 1,
  ];

  /**
   * What was done: the kind, the process if it was to one, from and until when.
   *
   * @var list<array{kind: string, process: ?int, from: int, until: int, supervised: bool}>
   */
  public array $faults = [];

  /**
   * The processes that were stock consumers, as keys.
   */
  public array $stockProcesses = [];

  /**
   * How many items there have been. They are named by their number.
   */
  public int $created = 0;

  /**
   * How many were set aside.
   */
  public int $setAside = 0;

  /**
   * The source of all choices but which of the running processes is hit.
   */
  private readonly Randomizer $random;

  /**
   * The current process of each consumer.
   *
   * @var array<string, \Drucron\Tools\Process>
   */
  private array $consumers = [];

  /**
   * When each consumer was last started.
   */
  private array $startedAt = [];

  /**
   * The index in $faults of each frozen process's freeze.
   */
  private array $frozen = [];

  public function __construct(private readonly Site $site, private readonly Server $server, private readonly Items $items, int $seed, private readonly bool $onCore, private readonly bool $atomic, private readonly bool $onlyKills) {
    $this->random = new Randomizer(new Mt19937($seed));
  }

  /**
   * Runs half of the items and faults under each isolation level.
   */
  public function run(int $items, int $faults): void {
    $this->site->configure(
      [self::LEASE],
      ['queue:load:q0' => ['concurrency' => 4, 'atomic' => $this->atomic], 'drucron_load_cron' => ['schedule' => '1s']],
      [
        'dead_after' => self::DEAD_AFTER . 's',
        // Without a heartbeat, only the lock's timeout tells of a lost host.
        'lock_timeout' => $this->server->isPgsql() ? '16s' : '15m',
      ],
    );
    foreach (['READ COMMITTED', 'REPEATABLE READ'] as $half => $isolation) {
      putenv("DRUCRON_LOAD_ISOLATION=$isolation");
      $this->torment(intdiv($items + $half, 2), intdiv($faults + $half, 2));
      $this->finish();
      fwrite(STDERR, "$isolation: done after " . count($this->faults) . " faults.\n");
    }
  }

  /**
   * Adds items in bursts, with faults between.
   */
  private function torment(int $items, int $faults): void {
    $kinds = array_merge(...array_map(fn ($kind, $share) => array_fill(0, $share, $kind), array_keys(self::FAULTS), self::FAULTS));
    $deck = [];
    $bursts = max((int) ceil($faults / self::BURST), 1);
    for ($burst = 0; $burst < $bursts; $burst++) {
      $this->produce(intdiv($items * ($burst + 1), $bursts) - intdiv($items * $burst, $bursts));
      for ($n = $burst * self::BURST; $n < min($faults, ($burst + 1) * self::BURST); $n++) {
        $deck = $deck ?: $this->random->shuffleArray($this->onlyKills ? ['kill'] : $kinds);
        // Kills alone come as often as they would among the other faults.
        $this->pass($this->random->getInt(100, 900) / 1000 * ($this->onlyKills ? 6 : 1));
        $this->inflict(array_pop($deck), $this->random->getInt(300, 2000 * self::DEAD_AFTER) / 1000);
      }
    }
  }

  /**
   * Adds instant items, mixed ones, and like ones, whose batches are steady.
   */
  private function produce(int $count): void {
    $payloads = [];
    $like = $this->random->getInt(4000, 30000);
    for ($n = 0; $n < $count; $n++) {
      $draw = $n < $count / 3 ? PHP_INT_MAX : $this->random->getInt(0, 499);
      $microseconds = match (TRUE) {
        $n === $count - 1 => 3000000 * self::LEASE,
        $n > $count * 2 / 3 => $like,
        $draw < 8 => $this->random->getInt(100000, 900000),
        $draw < 100 => $this->random->getInt(200, 20000),
        default => 0,
      };
      $payloads[] = [$this->created++, $microseconds];
    }
    $this->items->add($payloads);
  }

  /**
   * Lets the consumers empty the queue in peace, then stops them.
   */
  private function finish(): void {
    $backlog = NULL;
    $stalledSince = microtime(TRUE);
    while (($backlog !== 0 || $this->frozen) && microtime(TRUE) - $stalledSince < 60) {
      $this->pass(0.3);
      $this->setAside += $this->items->retry();
      [$before, $backlog] = [$backlog, $this->items->count()];
      $stalledSince = $backlog === $before ? $stalledSince : microtime(TRUE);
    }
    foreach ($this->consumers as $process) {
      $process->stop(0);
    }
    $this->consumers = $this->startedAt = [];
    $this->site->run(["{$this->site->dir}/script", __DIR__ . '/consumer.php', 'rescue']);
  }

  /**
   * Lets time pass, replacing consumers that end and thawing those due.
   */
  private function pass(float $seconds): void {
    for ($until = microtime(TRUE) + $seconds; microtime(TRUE) < $until; usleep(20000)) {
      foreach ($this->frozen as $pid => $fault) {
        if (hrtime(TRUE) >= $this->faults[$fault]['until']) {
          $this->faults[$fault]['until'] = hrtime(TRUE);
          posix_kill($pid, SIGCONT);
          unset($this->frozen[$pid]);
        }
      }
      $roles = ['cron', 'cron 2', 'drain', 'supervisor', ...$this->atomic ? [] : ['stock']];
      foreach ($this->onCore ? ['core', 'stock', 'stock 2'] : $roles as $role) {
        if (!($this->consumers[$role] ?? NULL)?->isRunning() && microtime(TRUE) - ($this->startedAt[$role] ?? 0) > 1.5) {
          $this->consumers[$role] = $this->start(strtok($role, ' '));
          $this->startedAt[$role] = microtime(TRUE);
        }
      }
    }
  }

  /**
   * Starts a consumer.
   */
  private function start(string $kind): Process {
    // A stock consumer cannot renew a lease, so beside drucron it is given one
    // that outlasts every item. On core it has its default, as cron does.
    $lease = $this->onCore ? self::LEASE : 40;
    // Nothing would free the locks of a stock consumer that is killed.
    putenv('DRUCRON_LOAD_LOCKS=' . (int) ($kind !== 'stock' && $kind !== 'core'));
    if ($kind === 'supervisor') {
      return $this->site->startCommand('drucron:work', '--workers=2');
    }
    $process = $this->site->start(["{$this->site->dir}/script", __DIR__ . '/consumer.php', $kind, (string) $lease]);
    if ($kind === 'stock' || $kind === 'core') {
      $this->stockProcesses[Journal::identity($process->pid)] = TRUE;
    }
    return $process;
  }

  /**
   * Does one piece of harm.
   */
  private function inflict(string $kind, float $seconds): void {
    $pid = in_array($kind, ['kill', 'lost host', 'freeze'], TRUE) ? $this->victim($kind === 'kill') : NULL;
    $supervisor = $this->consumers['supervisor'] ?? NULL;
    $supervised = $pid !== $supervisor?->pid && isset($supervisor?->tree()[$pid ?? 0]);
    $process = $pid === NULL ? NULL : Journal::identity($pid);
    $from = hrtime(TRUE);
    match ($kind) {
      'kill' => posix_kill($pid, SIGKILL),
      'freeze' => posix_kill($pid, SIGSTOP),
      'lost host' => $this->loseHost($pid),
      'dropped connection' => $this->server->dropConnections(),
      'silent connection' => $this->server->silenceConnections($seconds),
      'table lock' => $this->server->lockTables(fn () => $this->pass($seconds)),
      'restart' => $this->site->server('restart'),
      'server crash' => array_map($this->site->server(...), ['kill', 'up']),
    };
    if ($kind === 'freeze') {
      $this->frozen[$pid] = count($this->faults);
    }
    $until = hrtime(TRUE) + ($kind === 'freeze' || $kind === 'silent connection' ? (int) ($seconds * 1e9) : 0);
    $this->faults[] = compact('kind', 'process', 'from', 'until', 'supervised');
  }

  /**
   * One of our unfrozen processes; where possible, one that is in a job.
   */
  private function victim(bool $mayBeAny): int {
    while (!$pids = array_diff(array_merge(...array_map(fn (Process $process) => array_keys($process->tree()), array_values($this->consumers))), array_keys($this->frozen))) {
      $this->pass(0.1);
    }
    $busy = array_intersect($pids, $this->site->query('SELECT pid FROM drucron_owner WHERE job IS NOT NULL')->fetchAll(\PDO::FETCH_COLUMN));
    $pids = !$busy || ($mayBeAny && random_int(0, 3) === 0) ? $pids : $busy;
    return $pids[array_rand($pids)];
  }

  /**
   * Kills a process so that only its silence tells, as from another host.
   */
  private function loseHost(int $pid): void {
    posix_kill($pid, SIGSTOP);
    foreach (glob("/proc/$pid/fd/*") as $descriptor) {
      if (str_starts_with($file = (string) @readlink($descriptor), '/dev/shm/drucron-')) {
        @unlink($file);
      }
    }
    posix_kill($pid, SIGKILL);
  }

}
