<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\Datetime\DateFormatterInterface;
use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\drucron\Duration;
use Drupal\drucron\Status\Entry;
use Drupal\drucron\Status\Words;

/**
 * Draws a job's durations and a queue's backlog.
 */
final class Charts {

  use StringTranslationTrait;

  public function __construct(private readonly DateFormatterInterface $dates) {}

  /**
   * A time as the pages show it, in the user's time zone, which it names.
   */
  public function when(float $time): string {
    return $this->dates->format((int) $time, 'custom', 'j M H:i:s T');
  }

  /**
   * A bar for each run.
   *
   * @param list<\Drupal\drucron\Status\Entry> $runs
   *   The newest first.
   *
   * @phpstan-return array<string, mixed>
   */
  public function durations(array $runs): array {
    if (count($runs) < 2) {
      return [];
    }
    $longest = max(0.000001, ...array_column($runs, 'seconds'));
    return [
      '#theme' => 'drucron_durations',
      '#longest' => Duration::format($longest),
      '#from' => $this->when($runs[count($runs) - 1]->started),
      '#to' => $this->when($runs[0]->started),
      '#bars' => array_map(fn (Entry $run): array => [
        'outcome' => $run->outcome->value,
        'percent' => round(100 * $run->seconds / $longest, 1),
        'label' => "{$this->when($run->started)}: " . Duration::format($run->seconds) . ", {$run->outcome->value}",
      ], array_reverse($runs)),
    ];
  }

  /**
   * A line through the samples, or nothing until there are two.
   *
   * @param array<int, int> $samples
   *   Ready items by Unix time, the oldest first.
   * @param bool $large
   *   Whether it has axes, or fits in a table's row.
   *
   * @phpstan-return array<string, mixed>
   */
  public function backlog(array $samples, bool $large): array {
    if (count($samples) < 2) {
      return [];
    }
    [$from, $to, $most] = [min(array_keys($samples)), max(array_keys($samples)), max($samples)];
    $points = [];
    foreach ($samples as $time => $ready) {
      $points[] = round(100 * ($time - $from) / ($to - $from), 2) . ',' . round(97 - 94 * $ready / max($most, 1), 1);
    }
    return [
      '#theme' => 'drucron_backlog',
      '#points' => implode(' ', $points),
      '#label' => $this->t('Ready items over the last @span, up to @most', [
        '@span' => Words::span($to - $from),
        '@most' => number_format($most),
      ]),
      '#axes' => $large ? [$this->when($from), $this->when($to)] : NULL,
    ];
  }

}
