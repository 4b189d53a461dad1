<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\KeyValueStore\KeyValueExpirableFactoryInterface;

/**
 * When the delays of new items end, as a queue stores a delay like any lease.
 *
 * A delay that a worker has asked for is in the item's failure record.
 */
final class Delays {

  /**
   * The seconds by which a delay can be written later than it is noted.
   */
  private const LAG = 2;

  /**
   * What this process has noted lately, as keys.
   *
   * @var array<string, true>
   */
  private array $noted = [];

  public function __construct(
    private readonly KeyValueExpirableFactoryInterface $keyValue,
    private readonly TimeInterface $time,
  ) {}

  /**
   * Notes that an item is about to be delayed for so many seconds.
   */
  public function note(string $queue, int $delay): void {
    $key = md5($queue) . ($this->time->getCurrentTime() + $delay);
    if ($delay > 0 && !isset($this->noted[$key])) {
      $this->noted = [$key => TRUE] + array_slice($this->noted, 0, 100);
      // The store counts from the request's start, and has only 32 bits.
      $this->keyValue->get('drucron.delays')->setWithExpire($key, TRUE, min($delay + 86400, 0x7FFFFFFF - $this->time->getCurrentTime()));
    }
  }

  /**
   * Whether an item's expire value is the end of a delay.
   */
  public function endsAt(string $queue, int $expire): bool {
    return (bool) $this->keyValue->get('drucron.delays')->getMultiple(array_map(fn (int $time): string => md5($queue) . $time, range($expire - self::LAG, $expire + 1)));
  }

}
