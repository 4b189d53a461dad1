<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Duration;
use Drupal\drucron\Text;

/**
 * Where a queue is heading, from its recent runs and its samples.
 */
final class Trend {

  /**
   * Constructs a trend.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Entry> $runs
   * @phpstan-param array<int, int> $samples
   */
  public function __construct(
    // The newest first.
    private readonly array $runs,
    // Ready items by Unix time, the oldest first.
    private readonly array $samples,
  ) {}

  /**
   * When the latest run that finished an item ended.
   */
  public function lastSuccess(): ?int {
    foreach ($this->runs as $run) {
      if ($run->succeeded > 0) {
        return (int) ceil($run->started + $run->seconds);
      }
    }
    return NULL;
  }

  /**
   * Items finished per second by the runs since a time, pauses included.
   */
  public function rate(int $since, float $now): ?float {
    $runs = array_values(array_filter($this->runs, fn (Entry $run): bool => $run->started >= $since));
    if (!$runs) {
      return NULL;
    }
    $count = count($runs);
    $first = $runs[$count - 1];
    // The newest run is owed a pause as long as the others had.
    $span = $count > 1 ? ($runs[0]->started - $first->started) * $count / ($count - 1) : $first->seconds;
    return array_sum(array_column($runs, 'succeeded')) / max($span, $now - $first->started, 0.001);
  }

  /**
   * The evidence that the queue only grows, or NULL.
   *
   * $waitingSince is when its first ready item was created.
   */
  public function growth(QueueSize $size, ?int $waitingSince): ?string {
    return $size->ready() > 0 ? $this->outpaced($size, $waitingSince) ?? $this->risingFloor((int) $size->ready()) : NULL;
  }

  /**
   * More came than went, both times between the last three runs.
   *
   * While an older item is ready, all that came since is still in the table.
   */
  private function outpaced(QueueSize $size, ?int $waitingSince): ?string {
    if (count($this->runs) < 3 || $size->items === NULL || $waitingSince === NULL || $waitingSince > $this->runs[2]->started) {
      return NULL;
    }
    $came = $went = 0;
    foreach ([0, 1] as $later) {
      $arrivals = $size->countCreated((int) $this->runs[$later + 1]->started, (int) $this->runs[$later]->started);
      if ($arrivals <= $this->runs[$later]->succeeded) {
        return NULL;
      }
      $came += $arrivals;
      $went += $this->runs[$later]->succeeded;
    }
    $span = Duration::format($this->runs[0]->started - $this->runs[2]->started);
    return $went > 0 ? Text::t('Over its last runs (@span), @came came and only @went finished.', [
      '@span' => $span,
      '@came' => Words::items($came),
      '@went' => number_format($went),
    ]) : NULL;
  }

  /**
   * Its lowest point was higher in each third of the samples.
   *
   * So it shows even where items come in bursts.
   */
  private function risingFloor(int $ready): ?string {
    $samples = $this->sinceEmpty();
    $third = intdiv(count($samples), 3);
    if ($third === 0) {
      return NULL;
    }
    [$early, $middle, $late] = array_map(min(...), array_chunk(array_slice($samples, -3 * $third), $third));
    $span = Duration::format(array_key_last($samples) - array_key_first($samples));
    return $early < $middle && $middle < $late && $late <= $ready
      ? Text::t('For @span no run has emptied it, and what they leave has grown from @early to @late.', [
        '@span' => $span,
        '@early' => number_format($early),
        '@late' => Words::items($late),
      ])
      : NULL;
  }

  /**
   * The time of the last sample that found no item, or 0.
   */
  public function lastEmpty(): int {
    return max([0, ...array_keys($this->samples, 0, TRUE)]);
  }

  /**
   * The samples after the last that found no item.
   *
   * @phpstan-return array<int, int>
   */
  public function sinceEmpty(): array {
    $lastEmpty = $this->lastEmpty();
    return array_filter($this->samples, fn (int $time): bool => $time > $lastEmpty, ARRAY_FILTER_USE_KEY);
  }

}
