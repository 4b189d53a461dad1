<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Run;

use Drupal\drucron\Duration;
use Drupal\drucron\Text;

/**
 * One step of one run. Its line and its output may hold secrets.
 */
final class StepRecord {

  public function __construct(
    public readonly string $job,
    // When the run started, in Unix milliseconds.
    public readonly int $run,
    // From 1.
    public readonly int $step,
    public readonly int $steps,
    public readonly string $line,
    public readonly float $seconds,
    // NULL while it runs, and if its job's process was killed.
    public readonly ?int $code,
    // The length of all its output, and the end of that.
    public readonly int $bytes,
    public readonly string $output,
    public readonly bool $isRunning = FALSE,
  ) {}

  /**
   * What came of it, without secrets.
   */
  public function summary(): string {
    $values = [
      '@step' => $this->step,
      '@steps' => $this->steps,
      '@code' => (string) $this->code,
      '@span' => Duration::format($this->seconds),
    ];
    return match (TRUE) {
      $this->isRunning => Text::t('Step @step of @steps has run for @span.', $values),
      $this->code === NULL => Text::t("Step @step of @steps ended with its job's process, after @span or more.", $values),
      default => Text::t('Step @step of @steps exited with code @code after @span.', $values),
    };
  }

  /**
   * Its output between two bytes, as far as that is kept, in lines for people.
   */
  public function text(int $from = 0, ?int $until = NULL): string {
    $lost = $this->bytes - strlen($this->output) - $from;
    $kept = substr($this->output, max(-$lost, 0), ($until ?? $this->bytes) - $from - max($lost, 0));
    $text = strtr($kept, ["\r\n" => "\n", "\r" => "\n", "\t" => '    ']);
    return ($lost > 0 ? Text::t('[@count bytes were not kept]', ['@count' => number_format($lost)]) . "\n" : '')
      . preg_replace('/\e\[[\d;]*[mKG]/', '', $text);
  }

}
