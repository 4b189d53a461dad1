<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;

/**
 * Finds jobs by the names that people type.
 */
final class JobFinder {

  public function __construct(private readonly JobRepository $jobs) {}

  /**
   * The job with an id, a module's name or a queue's name.
   *
   * @throws \Drupal\drucron\InvalidValueException
   *   If none or several fit. It names the nearest.
   */
  public function job(string $typed): Job {
    $jobs = $this->jobs->all();
    return $jobs[self::match($typed, array_keys($jobs), 'job')];
  }

  /**
   * The queue or backlog with a name or an id.
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public function queue(string $typed): Job {
    $jobs = $this->jobs->withItems();
    return $jobs[self::match($typed, array_keys($jobs), 'queue')];
  }

  /**
   * The ids of several jobs, of which one word may have many between commas.
   *
   * @phpstan-param array<string> $typed
   * @phpstan-return list<string>
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public function ids(array $typed, bool $queuesOnly = FALSE): array {
    $ids = $typed ? array_keys($queuesOnly ? $this->jobs->withItems() : $this->jobs->all()) : [];
    $found = [];
    foreach ($typed as $word) {
      $isId = array_intersect([$word, Job::QUEUE_PREFIX . $word], $ids);
      foreach ($isId ? [$word] : (preg_grep('/\S/', explode(',', $word)) ?: ['']) as $name) {
        $found[] = self::match($name, $ids, $queuesOnly ? 'queue' : 'job');
      }
    }
    return array_values(array_unique($found));
  }

  /**
   * The one of some job ids that was meant. An error calls them by the noun.
   *
   * @phpstan-param list<string|int> $ids
   */
  public static function match(string $typed, array $ids, string $noun = 'job'): string {
    $ids = array_map(strval(...), $ids);
    $key = self::key($typed);
    $fits = [
      fn (string $id): bool => $id === $typed,
      fn (string $id): bool => self::key($id) === $key,
      fn (string $id): bool => in_array($key, self::shortNames($id), TRUE),
    ];
    foreach ($fits as $fit) {
      $found = array_values(array_filter($ids, $fit));
      // Of queues that differ only in case, the one that is spelled so.
      $found = count($found) > 1 && !preg_grep('/^(?!queue:)/', $found) && in_array(Job::QUEUE_PREFIX . $typed, $found, TRUE) ? [Job::QUEUE_PREFIX . $typed] : $found;
      if (count($found) === 1) {
        return $found[0];
      }
      if ($found) {
        throw new InvalidValueException(sprintf('"%s" could be %s.', trim($typed), implode(' or ', $found)));
      }
    }
    $nearest = self::nearest($key, $ids);
    throw new InvalidValueException(sprintf('There is no %s "%s". %s', $noun, mb_strimwidth(trim($typed), 0, 100, '...'), $nearest
      ? 'Did you mean ' . implode(' or ', $nearest) . '?'
      : "drucron:status lists the {$noun}s."));
  }

  /**
   * Up to three ids that are close to a key, the closest first.
   *
   * @phpstan-param list<string> $ids
   * @phpstan-return list<string>
   */
  private static function nearest(string $key, array $ids): array {
    $distances = [];
    foreach ($key === '' || strlen($key) > 400 ? [] : $ids as $index => $id) {
      $names = [self::key($id), ...self::shortNames($id)];
      $distance = min(array_map(fn (string $name): int => levenshtein($key, $name), $names));
      if ($distance <= max(2, strlen($key) / 3) || (strlen($key) > 2 && str_contains(self::key($id), $key))) {
        $distances[$index] = $distance;
      }
    }
    asort($distances);
    return array_map(fn (int $index): string => $ids[$index], array_slice(array_keys($distances), 0, 3));
  }

  /**
   * The keys that also name a job: its own name, or its hook's module.
   *
   * @phpstan-return list<string>
   */
  private static function shortNames(string $id): array {
    if (Job::hasItems($id) || str_starts_with($id, Job::COMMAND_PREFIX)) {
      return [self::key(explode(':', $id, 2)[1])];
    }
    return preg_match('/^(\w+)_cron(:|$)/D', $id, $parts) ? [self::key($parts[1]), self::key("$parts[1]_cron")] : [];
  }

  /**
   * A name without the differences that people do not mean.
   */
  private static function key(string $name): string {
    $name = trim((string) preg_replace('/[\s\p{Z}\x{200B}\x{FEFF}]+/u', ' ', mb_strtolower(mb_scrub($name))));
    return (string) preg_replace(['/ ?: ?/', '/\(\)$/', '/[ -]/'], [':', '', '_'], $name);
  }

}
