<?php

declare(strict_types=1);

namespace Drucron\Tools;

use Drupal\drucron_load\Journal;

/**
 * Judges the workers' journal against the faults. Times are nanoseconds.
 */
final class Audit {

  /**
   * The finished work that one fault may repeat, besides the item in flight.
   */
  private const REPEAT_BOUND = 1000000;

  /**
   * The runs of each item and of the hook, in order, by name.
   *
   * A run has its process, its start, its end or NULL, and "after": the time of
   * that process's line before, so the latest that it was checked at.
   */
  private array $runs = [];

  /**
   * The faults done to each process, in order, by Journal::identity().
   */
  private array $faultsOf = [];

  /**
   * When processes were found dead, by pid.
   */
  private array $rescues = [];

  /**
   * Reads the journal.
   *
   * @param string $journal
   *   Its file.
   * @param array $faults
   *   As Soak::$faults has them.
   * @param array $stockProcesses
   *   The processes that a database's fault ends, as keys.
   */
  public function __construct(string $journal, private readonly array $faults = [], private readonly array $stockProcesses = []) {
    $open = $lastLine = [];
    foreach (is_file($journal) ? file($journal, FILE_IGNORE_NEW_LINES) : [] as $line) {
      [$mark, $name, $process, $time] = sscanf($line, '%s %s %d %d');
      if ($mark === 'R') {
        $this->rescues[$name][] = $time;
        continue;
      }
      if ($mark === 'S') {
        $run = (object) ['process' => $process, 'after' => $lastLine[$process] ?? 0, 'start' => $time];
        $run->end = NULL;
        $this->runs[$name][] = $open[$process] = $run;
      }
      else {
        $open[$process]->end = $time;
      }
      $lastLine[$process] = $time;
    }
    foreach ($faults as $fault) {
      $this->faultsOf[$fault['process'] ?? 0][] = $fault;
    }
  }

  /**
   * When each run of something started.
   */
  public function starts(string|int $name): array {
    return array_column($this->runs[$name] ?? [], 'start');
  }

  /**
   * How often something was started.
   */
  public function runsOf(string|int $name): int {
    return count($this->starts($name));
  }

  /**
   * The items that are gone from the queue although no worker finished them.
   */
  public function lost(int $created, array $stillQueued = []): array {
    $unfinished = fn (int $item): bool => !array_filter(array_column($this->runs[$item] ?? [], 'end'));
    return array_values(array_diff(array_filter(range(0, $created - 1), $unfinished), $stillQueued));
  }

  /**
   * What started while a process that was never frozen in it was running it.
   */
  public function overlaps(): array {
    $overlaps = [];
    foreach ($this->runs as $name => $runs) {
      $current = NULL;
      foreach (array_filter($runs, fn (object $run): bool => !$this->wasFrozen($run)) as $run) {
        if ($current !== NULL && $run->start < $this->endOf($current)) {
          $overlaps[] = "$name in $current->process and $run->process";
        }
        $current = $current === NULL || $this->endOf($run) > $this->endOf($current) ? $run : $current;
      }
    }
    return $overlaps;
  }

  /**
   * How many deliveries of items were not the first.
   */
  public function repeats(): int {
    $items = array_diff_key($this->runs, ['hook' => 0]);
    return array_sum(array_map(count(...), $items)) - count($items);
  }

  /**
   * Repeats that no fault explains, or that are too many for the one that does.
   */
  public function excessRepeats(): array {
    $excess = $byFault = [];
    foreach (array_diff_key($this->runs, ['hook' => 0]) as $name => $runs) {
      $explained = 0;
      // Which of two runs is the spare one shows only in which had a fault.
      foreach ($runs as $n => $run) {
        if ($n < count($runs) - 1 && $this->wasCutOff($run)) {
          $explained++;
          continue;
        }
        $fault = $n < count($runs) - 1 || $this->wasFrozen($run) ? $this->faultAfter($run) : NULL;
        if ($fault !== NULL && $explained < count($runs) - 1) {
          $explained++;
          $byFault["$run->process at its {$fault['kind']} ({$fault['from']})"][$run->start] = $run;
          $run->fault = $fault;
        }
      }
      if ($explained < count($runs) - 1) {
        $excess[] = "item $name in " . implode(', ', array_column($runs, 'process'));
      }
    }
    foreach ($byFault as $fault => $runs) {
      ksort($runs);
      // The last is the one in flight.
      $runs = array_slice($runs, 0, -1);
      $durations = array_map(fn (object $run): int => ($run->end ?? $run->start) - $run->start, $runs);
      $finished = array_sum($durations);
      // One delete covers a last item of any length, and under 1 ms before it.
      $lostDelete = $runs && $this->lostConnectionSince($runs[0]) ? max($durations) + self::REPEAT_BOUND : 0;
      if ($finished >= self::REPEAT_BOUND + $lostDelete) {
        $excess[] = sprintf('%.1f ms in process %s', $finished / 1e6, $fault);
      }
    }
    return $excess;
  }

  /**
   * The seconds from a drucron process's death to its item's next start.
   *
   * Later deaths count apart: they include rests, and waits for a retry.
   *
   * @return array<string, list<array<string, float>>>
   *   By the kind of fault, each time as Recovery's parts, the shortest first.
   */
  public function recoveryTimes(): array {
    $items = array_diff_key($this->runs, ['hook' => 0]);
    $retries = array_merge(...array_map(fn (array $runs): array => array_slice($runs, 1), array_values($items)));
    $recovery = new Recovery($this->faults, array_map(fn (object $run): array => [$run->start, $this->endOf($run)], $retries), $this->rescues);
    $times = [];
    foreach ($items as $runs) {
      $deaths = 0;
      foreach (array_slice($runs, 0, -1) as $index => $run) {
        $death = $run->end === NULL && !isset($this->stockProcesses[$run->process]) ? $this->deathOf($run->process) : NULL;
        $restart = $runs[$index + 1]->start;
        if ($death !== NULL && $restart > $death['from']) {
          $kind = ($deaths++ ? 'later ' : 'first ') . $death['kind'] . ($death['supervised'] ? ' under the supervisor' : '');
          $times[$kind][] = $times["{$death['kind']} of any kind"][] = $recovery->parts($death, $restart);
        }
      }
    }
    ksort($times);
    return array_map(fn (array $all): array => usort($all, fn (array $a, array $b): int => array_sum($a) <=> array_sum($b)) ? $all : [], $times);
  }

  /**
   * Whether connections were lost between a run and its process's fault.
   */
  private function lostConnectionSince(object $run): bool {
    $isBetween = fn (array $fault): bool => $fault['until'] > $run->after && $fault['from'] < $run->fault['from'];
    return (bool) array_filter($this->faultsOf[0] ?? [], $isBetween);
  }

  /**
   * Whether a worker can have failed to release its lock after a whole run.
   */
  private function wasCutOff(object $run): bool {
    $isDuring = fn (array $fault): bool => $fault['until'] + 5e7 > $run->start && $fault['from'] < $run->end + 1e8;
    return $run->end - $run->start >= Journal::LOCKED_FROM * 1000 && array_filter($this->faultsOf[0] ?? [], $isDuring);
  }

  /**
   * The fault that ended a process, if one did.
   */
  private function deathOf(int $process): ?array {
    return current(array_filter($this->faultsOf[$process] ?? [], fn (array $fault): bool => $fault['kind'] !== 'freeze')) ?: NULL;
  }

  /**
   * When a run ended, by itself or with its process.
   */
  private function endOf(object $run): int {
    return $run->end ?? $this->deathOf($run->process)['from'] ?? $run->start;
  }

  /**
   * Whether the process was frozen between its last check and the run's end.
   */
  private function wasFrozen(object $run): bool {
    foreach ($this->faultsOf[$run->process] ?? [] as $fault) {
      if ($fault['kind'] === 'freeze' && $fault['until'] > $run->after && $fault['from'] < $this->endOf($run)) {
        return TRUE;
      }
    }
    return FALSE;
  }

  /**
   * The first fault that can have kept the run from being committed.
   */
  private function faultAfter(object $run): ?array {
    foreach ($this->faults as $fault) {
      $hits = $fault['process'] === NULL ? isset($this->stockProcesses[$run->process]) : $fault['process'] === $run->process;
      // A run that was frozen just before it started is the one in flight.
      $since = $fault['kind'] === 'freeze' && $fault['from'] < $run->start ? $run->after : $run->start;
      if ($hits && $fault['until'] + 50000000 * (int) ($fault['kind'] !== 'freeze') > $since) {
        return $fault;
      }
    }
    return NULL;
  }

}
