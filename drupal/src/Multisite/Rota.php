<?php

declare(strict_types=1);

namespace Drupal\drucron\Multisite;

/**
 * When each site's last run on this host began, so that none is left behind.
 *
 * It is only a hint. Without it, sites come in a random order.
 */
final class Rota {

  /**
   * Has a file for each site; NULL if there can be none.
   */
  private readonly ?string $folder;

  /**
   * By name: the times from before take().
   *
   * @var array<array-key, string>
   */
  private array $before = [];

  public function __construct(string $root, private readonly float $started) {
    $user = fileowner('/proc/self');
    $folder = sys_get_temp_dir() . "/drucron-rota-$user-" . md5($root);
    @mkdir($folder, 0700);
    // Another user could have made it first.
    $this->folder = !is_link($folder) && @fileowner($folder) === $user ? $folder : NULL;
  }

  /**
   * The sites, those that have waited longest first.
   *
   * @phpstan-param array<\Drupal\drucron\Multisite\Site> $sites
   * @phpstan-return list<\Drupal\drucron\Multisite\Site>
   */
  public function order(array $sites): array {
    shuffle($sites);
    $times = array_map($this->timeOf(...), $sites);
    asort($times);
    return array_map(fn (int $index): Site => $sites[$index], array_keys($times));
  }

  /**
   * Notes that a site's run begins. FALSE if one has since this run's start.
   */
  public function take(Site $site): bool {
    $file = @fopen($this->file($site), 'c+');
    if (!$file || !flock($file, LOCK_EX)) {
      return TRUE;
    }
    $last = (float) $this->before[$site->name] = (string) stream_get_contents($file);
    // A time in the future is from a clock that was wrong.
    $isFree = $last < $this->started || $last > microtime(TRUE);
    if ($isFree && rewind($file)) {
      fprintf($file, '%018.6F', microtime(TRUE));
    }
    fclose($file);
    return $isFree;
  }

  /**
   * The seconds into this run at which a site's last run began.
   */
  public function takenAfter(Site $site): float {
    return $this->timeOf($site) - $this->started;
  }

  /**
   * Gives a site its old place back.
   */
  public function putBack(Site $site): void {
    @file_put_contents($this->file($site), $this->before[$site->name] ?? '', LOCK_EX);
  }

  /**
   * When a site's last run began; 0 if that is not known.
   */
  private function timeOf(Site $site): float {
    return (float) @file_get_contents($this->file($site));
  }

  /**
   * A site's file, or without a folder a path that cannot be opened.
   */
  private function file(Site $site): string {
    return ($this->folder ?? '/dev/null') . '/' . md5($site->name);
  }

}
