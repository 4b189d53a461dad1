<?php

declare(strict_types=1);

namespace Drupal\drucron\Schedule;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\Core\KeyValueStore\KeyValueStoreInterface;
use Symfony\Component\DependencyInjection\Attribute\Autowire;

/**
 * The jobs whose last occurrence needs another attempt, for all hosts.
 *
 * Only who has a job's lock, or cleans up after it, writes its record.
 */
final class Retries {

  public const COLLECTION = 'drucron.retries';
  private const NONE = ['due' => NULL, 'failures' => 0, 'place' => ''];

  /**
   * By a hash of the job id, which may be too long for a key.
   */
  private readonly KeyValueStoreInterface $records;

  public function __construct(
    #[Autowire(service: 'keyvalue')]
    KeyValueFactoryInterface $stores,
    private readonly TimeInterface $time,
  ) {
    $this->records = $stores->get(self::COLLECTION);
  }

  /**
   * The Unix times of the attempts that wait, by job id.
   *
   * @phpstan-return array<string, int>
   */
  public function dueTimes(): array {
    return array_filter(array_column($this->records->getAll(), 'due', 'job'));
  }

  /**
   * Uses up a job's next attempt, if it has one that is due.
   */
  public function claim(string $job): bool {
    $isDue = ($this->read($job)['due'] ?? PHP_INT_MAX) <= $this->time->getCurrentTime();
    if ($isDue) {
      $this->write($job, ['due' => NULL]);
    }
    return $isDue;
  }

  /**
   * Has an interrupted job go on at once. That uses up no attempt.
   */
  public function runAgain(string $job): void {
    $this->write($job, ['due' => $this->time->getCurrentTime()]);
  }

  /**
   * Counts a failure, unless the job has said that it was being interrupted.
   *
   * @param string $job
   *   The job's id.
   * @param \Closure(int): ?int $wait
   *   Gives the seconds to wait after so many failures, or NULL to give up.
   */
  public function noteFailure(string $job, \Closure $wait): void {
    $record = $this->read($job);
    $seconds = $record['due'] === NULL ? $wait(++$record['failures']) : NULL;
    if ($seconds !== NULL) {
      $this->write($job, ['due' => $this->time->getCurrentTime() + $seconds] + $record);
    }
  }

  /**
   * Where an earlier attempt had got to, in the job's own words; else empty.
   */
  public function place(string $job): string {
    return $this->read($job)['place'];
  }

  /**
   * Notes where another attempt would go on.
   */
  public function setPlace(string $job, string $place): void {
    $this->write($job, ['place' => $place]);
  }

  /**
   * Has a job start from its beginning, with all its attempts.
   */
  public function forget(string $job): void {
    $this->records->delete(md5($job));
  }

  /**
   * A job's record.
   *
   * @phpstan-return array{due: int|null, failures: int, place: string}
   */
  private function read(string $job): array {
    return $this->records->get(md5($job), self::NONE);
  }

  /**
   * Changes a job's record.
   *
   * @phpstan-param array<string, mixed> $changes
   */
  private function write(string $job, array $changes): void {
    $this->records->set(md5($job), ['job' => $job] + $changes + $this->read($job));
  }

}
