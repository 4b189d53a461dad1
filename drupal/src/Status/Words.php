<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Duration;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Text;

/**
 * The status in plain text, the same in a terminal and on a page.
 */
final class Words {

  public function __construct(private readonly Status $status) {}

  /**
   * Such as "1 item" or "2,000 items".
   */
  public static function items(int $count): string {
    return Text::formatPlural($count, '1 item', '@count items');
  }

  /**
   * A span that need not be finer than a second.
   */
  public static function span(float $seconds): string {
    return Duration::format(round($seconds));
  }

  /**
   * An error's first line, cut to fit in a sentence. A cut is marked.
   */
  public static function brief(?string $error, int $width = 300): string {
    $lines = explode("\n", trim(mb_scrub((string) $error)), 2);
    return mb_strimwidth(rtrim($lines[0], ".\r") . (isset($lines[1]) ? ' [...]' : ''), 0, $width, '...');
  }

  /**
   * Such as "5m ago" or "in 2h".
   */
  public static function relative(float $time, int $now): string {
    return $time >= $now + 1 ? Text::t('in @span', ['@span' => self::span($time - $now)]) : Text::t('@span ago', ['@span' => self::span(max($now - $time, 0))]);
  }

  /**
   * Bytes as megabytes.
   */
  public static function memory(int $bytes): string {
    return $bytes === 0 ? '-' : round($bytes / 1048576, 1) . ' MB';
  }

  /**
   * Such as "2 done, 1 failed", from counts by their names.
   *
   * @phpstan-param array<string, int> $counts
   */
  public static function counts(array $counts): string {
    $counts = array_filter($counts);
    return implode(', ', array_map(fn (string $what, int $count): string => number_format($count) . " $what", array_keys($counts), $counts));
  }

  /**
   * What came of the items in a run.
   */
  public static function itemsOf(Entry $run): string {
    return self::counts(['done' => $run->succeeded, 'failed' => $run->failed, 'postponed' => $run->postponed]) ?: '-';
  }

  /**
   * Why the queues have their stores: a line for each reason. Then footnotes.
   *
   * @phpstan-return list<string>
   */
  public function stores(): array {
    $names = [];
    $queues = array_filter($this->status->queues, fn (QueueStatus $queue): bool => Job::isQueue($queue->id));
    foreach ($queues as $queue) {
      $names[$queue->store->value ?? 'unknown'][$queue->storeReason][] = $queue->name;
    }
    $lines = [];
    foreach ($names as $store => $reasons) {
      foreach ($reasons as $reason => $alike) {
        $lines[] = "Store $store" . (count($reasons) > 1 ? ' (' . implode(', ', $alike) . ')' : '') . ": $reason";
      }
    }
    if (in_array(NULL, array_column($queues, 'leased'), TRUE)) {
      $lines[] = "A question mark is what the queue's backend does not tell.";
    }
    return [...$lines, ...(array) $this->counted($queues)];
  }

  /**
   * How old the counts of some queues are, or NULL if they are of this moment.
   *
   * @phpstan-param array<\Drupal\drucron\Status\QueueStatus> $queues
   */
  public function counted(array $queues): ?string {
    $times = array_filter(array_column($queues, 'counted'));
    return !$times ? NULL : Text::t('The table of the queues is large, and was last counted in full @when. A count with ~ is an estimate.', ['@when' => self::relative(min($times), $this->status->now)]);
  }

  /**
   * When cron last ran.
   */
  public function cronLast(): string {
    return $this->status->cronLast === NULL ? Text::t('never') : self::relative($this->status->cronLast, $this->status->now);
  }

  /**
   * Who has the lock "cron".
   */
  public function lock(): string {
    $lock = $this->status->lock;
    if ($lock === NULL) {
      return Text::t('free');
    }
    $holders = array_map(
      fn (Process $process): string => sprintf('%s for %s (%s)', $process->name(), self::span($process->age), self::pulse($process)),
      array_filter($this->status->processes, fn (Process $process): bool => $process->holdsLock),
    );
    $expires = self::relative((float) $lock->expires, $this->status->now);
    return match (TRUE) {
      $lock->kind === HolderKind::Service => "held outside drucron; the site's lock service does not say by whom",
      $lock->kind === HolderKind::Stock => "held by stock cron, whose host and process are unknown; expires $expires",
      $holders === [] => "held by no process that is known; the next run through drucron takes it, or it expires $expires",
      default => 'held by ' . implode(', and ', $holders),
    };
  }

  /**
   * Whether a process lives, and its last heartbeat.
   */
  public static function pulse(Process $process): string {
    return "{$process->state->value}, last heartbeat " . self::span($process->silence) . ' ago';
  }

  /**
   * A job's schedule, last run and next run.
   *
   * @phpstan-return array{schedule: string, outcome: string, last: string, took: string, next: string}
   */
  public function job(JobStatus $job): array {
    $processes = $this->status->processesOf($job->id);
    $running = array_filter($processes, fn (Process $process): bool => $process->isLive());
    // Its entry is written by whoever cleans up after it.
    $killed = current(array_diff_key($processes, $running));
    $waitsForRate = $job->nextItem > max((int) $job->due, $this->status->now + 1);
    return [
      'schedule' => self::schedule($job),
      'outcome' => $killed ? 'killed' : $job->last?->verdict() ?? '-',
      'last' => $killed || $job->last ? self::relative($killed ? $this->status->now - $killed->jobAge : $job->last->started, $this->status->now) : '-',
      'took' => $killed || $job->last ? Duration::format($killed ? $killed->jobTime : $job->last->seconds) : '-',
      'next' => match (TRUE) {
        $running !== [] => Text::t('running'),
        !$job->enabled => Text::t('off'),
        $job->paused => Text::t('paused'),
        isset($job->problems[Job::MISTAKE]) => Text::t('never: mistake in its file'),
        $job->hasBrokenSchedule() => Text::t('never: wrong schedule'),
        $job->suspendedUntil > (int) $job->due => Text::t('suspended for @span', ['@span' => self::span($job->suspendedUntil - $this->status->now)]),
        $waitsForRate => Text::t('next item @when', ['@when' => self::relative((int) $job->nextItem, $this->status->now)]),
        $job->due === NULL => Text::t('with cron'),
        $job->due <= $this->status->now => Text::t('due now'),
        default => self::relative($job->due, $this->status->now),
      },
    ];
  }

  /**
   * A job's schedule, as typed or in other words, with its zone and its limit.
   */
  public static function schedule(JobStatus $job, ?string $words = NULL): string {
    return ($words ?? ($job->schedule ?: $job->pace ?? Text::t('every run')))
      . ($job->timezone === NULL ? '' : " ($job->timezone)")
      . ($job->rate === '' ? '' : ', ' . Text::t('at most @rate', ['@rate' => $job->rate]));
  }

  /**
   * A queue's figures. A question mark is what its backend does not tell.
   *
   * @phpstan-return array<'ready'|'leased'|'delayed'|'aside'|'oldest'|'rate'|'drain'|'store', string>
   */
  public static function queue(QueueStatus $queue): array {
    $count = fn (?int $items): string => $items === NULL ? '?' : ($queue->isEstimate && $items > 0 ? '~' : '') . number_format($items);
    return [
      'ready' => $count($queue->ready),
      'leased' => ltrim($count($queue->leased), '~'),
      'delayed' => $count($queue->delayed),
      'aside' => $count($queue->failed + $queue->aside),
      'oldest' => $queue->oldestAge === NULL ? ($queue->leased === NULL ? '?' : '-') : self::span($queue->oldestAge),
      'rate' => $queue->rate === NULL ? '-' : self::rate($queue->rate),
      'drain' => match (TRUE) {
        $queue->growth !== NULL => Text::t('never'),
        $queue->secondsToDrain !== NULL => self::span(ceil(min($queue->secondsToDrain, 1e9))),
        default => $queue->ready === 0 ? '-' : '?',
      },
      'store' => $queue->store->value ?? (Job::isQueue($queue->id) ? '?' : 'own'),
    ];
  }

  /**
   * Items per second, in the unit that suits.
   */
  private static function rate(float $perSecond): string {
    [$rate, $unit] = match (TRUE) {
      $perSecond >= 1 => [$perSecond, 's'],
      $perSecond >= 1 / 60 => [$perSecond * 60, 'min'],
      default => [$perSecond * 3600, 'h'],
    };
    return ($rate < 10 ? round($rate, 1) : number_format($rate)) . "/$unit";
  }

}
