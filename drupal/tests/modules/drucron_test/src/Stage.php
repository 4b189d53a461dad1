<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

/**
 * The folder through which a test directs jobs, and reads what they did.
 *
 * Files, so that they outlast a rollback, a kill and a database that is down.
 */
final class Stage {

  public function __construct(public readonly string $directory) {
    if (!is_dir($directory)) {
      @mkdir($directory, 0777, TRUE);
    }
  }

  /**
   * The stage of the booted site.
   */
  public static function current(): self {
    return new self((getenv('DRUCRON_SITE') ?: sys_get_temp_dir()) . '/drucron_test' . \Drupal::database()->getPrefix());
  }

  /**
   * Forgets the scripts, the queues, the cues and the journal.
   */
  public function clear(): void {
    array_map(unlink(...), glob("$this->directory/*"));
  }

  /**
   * Sets the queues. Cached worker definitions must be cleared afterwards.
   *
   * @param array $queues
   *   By name without "drucron_test:": the cron time, NULL for a queue that
   *   cron leaves alone, or keys of the plugin definition. With "broken" among
   *   them, the worker's constructor throws, or exits if that is its value.
   */
  public function setQueues(array $queues): void {
    $this->write('queues', array_map(fn ($queue) => is_numeric($queue) ? ['cron' => ['time' => $queue]] : (array) $queue, $queues));
  }

  /**
   * Keys of the plugin definitions, by derivative id.
   */
  public function queues(): array {
    return $this->read('queues') ?? array_fill_keys(['a', 'b', 'c'], ['cron' => ['time' => 15]]);
  }

  /**
   * Sets the steps of a hook, for all its calls or for the first so many.
   */
  public function setHook(string $job, string|array $do, ?int $times = NULL): void {
    $this->write("hook-$job", ['do' => $do, 'times' => $times]);
  }

  /**
   * What a hook is to do.
   */
  public function hook(string $job): array {
    return $this->read("hook-$job") ?? [];
  }

  /**
   * Adds items to a ScriptedBacklog.
   */
  public function addToBacklog(string $name, array ...$parts): void {
    foreach ($parts as $part) {
      $this->write(sprintf('backlog-%s-%020d', $name, hrtime(TRUE)), $part);
    }
  }

  /**
   * Lets the step "wait NAME" go on.
   */
  public function cue(string $name): void {
    touch("$this->directory/cue-$name");
  }

  /**
   * Whether a cue has been given.
   */
  public function isCued(string $name): bool {
    return file_exists("$this->directory/cue-$name");
  }

  /**
   * Adds a line to the journal.
   */
  public function record(string $event, string $job, string $id, mixed $value = NULL): void {
    $line = compact('event', 'job', 'id', 'value') + ['pid' => getmypid(), 'time' => microtime(TRUE)];
    file_put_contents("$this->directory/journal", json_encode($line, JSON_INVALID_UTF8_SUBSTITUTE) . "\n", FILE_APPEND);
  }

  /**
   * The journal's lines of one event: "start", "end" or "note".
   *
   * @param string $event
   *   An "end" is written only by a job that returns.
   * @param string $job
   *   The start of a job id.
   */
  public function journal(string $event = 'start', string $job = ''): array {
    $lines = array_map(fn ($line) => json_decode($line, TRUE), @file("$this->directory/journal") ?: []);
    return array_values(array_filter($lines, fn ($line) => ($line['event'] ?? '') === $event && str_starts_with($line['job'], $job)));
  }

  /**
   * The ids of what was delivered, in order. A hook's id is its job id.
   */
  public function started(string $job = ''): array {
    return array_column($this->journal('start', $job), 'id');
  }

  /**
   * The ids of what has returned, in order.
   */
  public function ended(string $job = ''): array {
    return array_column($this->journal('end', $job), 'id');
  }

  /**
   * What the steps "php" and "call" have returned, other than NULL.
   */
  public function notes(string $job = ''): array {
    return array_column($this->journal('note', $job), 'value');
  }

  /**
   * Replaces a file in one step, as a job may be reading it.
   */
  private function write(string $name, array $value): void {
    file_put_contents("$this->directory/new", serialize($value));
    rename("$this->directory/new", "$this->directory/$name");
  }

  /**
   * What was written, if anything.
   */
  private function read(string $name): ?array {
    $file = "$this->directory/$name";
    return file_exists($file) ? unserialize(file_get_contents($file), ['allowed_classes' => FALSE]) : NULL;
  }

}
