<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

use Drupal\Core\Queue\DelayedRequeueException;
use Drupal\Core\Queue\RequeueException;
use Drupal\Core\Queue\SuspendQueueException;

/**
 * Plays the steps of one hook or item, such as "sleep 0.5" and then "throw".
 */
final class Script {

  /**
   * What "call NAME" calls, for a test that runs cron in its own process.
   *
   * @var array<string, \Closure>
   */
  public static array $callbacks = [];

  public function __construct(
    private readonly Stage $stage,
    private readonly string $job,
    private readonly string $id,
  ) {}

  /**
   * Plays what is set for a hook.
   */
  public static function playHook(string $job): void {
    $stage = Stage::current();
    (new self($stage, $job, $job))->play($stage->hook($job));
  }

  /**
   * Plays a part.
   *
   * @param array $part
   *   With "do", a step or a list of them; and "times", if only the first so
   *   many deliveries are to play them.
   */
  public function play(array $part): void {
    $over = isset($part['times']) && count(array_keys($this->stage->started($this->job), $this->id, TRUE)) >= $part['times'];
    $this->stage->record('start', $this->job, $this->id);
    foreach ($over ? [] : (array) ($part['do'] ?? []) as $step) {
      $this->step(...explode(' ', $step, 2));
    }
    $this->stage->record('end', $this->job, $this->id);
  }

  /**
   * Plays one step.
   */
  private function step(string $verb, ?string $argument = NULL): void {
    $until = microtime(TRUE) + (float) $argument;
    $giveUp = microtime(TRUE) + 120;
    match ($verb) {
      'sleep' => self::idle(fn () => microtime(TRUE) >= $until, (int) min(5000, (float) $argument * 1e6)),
      'spin' => self::idle(fn () => microtime(TRUE) >= $until, 0),
      // One call into C, during which no PHP code runs.
      'block' => usleep((int) ((float) $argument * 1e6)),
      // The same, and no signal ends it.
      'curl' => curl_exec(curl_init($argument)),
      'leak' => $GLOBALS['drucron_test_leak'][] = str_repeat('x', (int) $argument << 20),
      'wait' => self::idle(fn () => $this->stage->isCued($argument) || microtime(TRUE) > $giveUp, 5000),
      'throw' => throw new ($argument ?? \RuntimeException::class)("Scripted failure of $this->id."),
      'requeue' => throw new RequeueException(),
      'delay' => throw new DelayedRequeueException((int) $argument),
      'suspend' => throw new SuspendQueueException(delay: $argument === NULL ? NULL : (float) $argument),
      'exit' => exit((int) $argument),
      'oom' => self::exhaustMemory(),
      'fatal' => self::evaluate('function strlen() {}'),
      'timeout' => set_time_limit(1) && self::idle(fn () => microtime(TRUE) > $giveUp, 0),
      'kill' => posix_kill(getmypid(), (int) ($argument ?? 9)),
      'log' => \Drupal::logger('drucron_test')->notice('@text', ['@text' => $argument]),
      'php' => $this->note(self::evaluate("$argument;")),
      'call' => $this->note(self::$callbacks[$argument]($this->id)),
    };
  }

  /**
   * Writes down a result.
   */
  private function note(mixed $value): void {
    if ($value !== NULL) {
      $this->stage->record('note', $this->job, $this->id, $value);
    }
  }

  /**
   * Runs PHP code until a condition holds.
   */
  private static function idle(\Closure $done, int $microseconds): void {
    while (!$done()) {
      if ($microseconds) {
        usleep($microseconds);
      }
    }
  }

  /**
   * Fills the memory in small pieces, which leaves none for the clean-up.
   */
  private static function exhaustMemory(): void {
    ini_set('memory_limit', (string) (memory_get_usage(TRUE) + (8 << 20)));
    for ($chain = [];;) {
      $chain = [$chain, str_repeat('x', 4000)];
    }
  }

  /**
   * Runs a test's code.
   */
  private static function evaluate(string $code): mixed {
    // phpcs:ignore Drupal.Functions.DiscouragedFunctions
    return eval($code);
  }

}
