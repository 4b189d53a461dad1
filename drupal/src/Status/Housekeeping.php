<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Event\CronAliveEvent;
use Drupal\drucron\Event\CronFinishedEvent;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Schedule\Timetable;
use Symfony\Component\DependencyInjection\Attribute\Autowire;
use Symfony\Component\DependencyInjection\ContainerInterface;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;

/**
 * Keeps drucron's own tables small, and samples the queues' sizes.
 *
 * It is no cron hook, so that it neither shows in the log nor can be off.
 */
final class Housekeeping implements EventSubscriberInterface {

  public const STATE_KEY = 'drucron.housekeeping_last';

  public const INTERVAL = 300;

  /**
   * Constructs it on every cron run, which should not load all that it needs.
   */
  public function __construct(
    private readonly ContainerInterface $services,
    #[Autowire(service: 'keyvalue')]
    private readonly KeyValueFactoryInterface $stores,
    private readonly TimeInterface $time,
  ) {}

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    // Before listeners that read the status.
    return [CronFinishedEvent::class => ['runIfDue', 1000], CronAliveEvent::class => ['recountIfDue', 1000]];
  }

  /**
   * Counts a large table anew, so that no reader of the status has to.
   */
  public function recountIfDue(): void {
    $now = $this->time->getCurrentTime();
    if (abs($now - ($this->stores->get('state')->get(RecentCensus::STATE_KEY)['time'] ?? $now)) >= self::INTERVAL) {
      $this->services->get(RecentCensus::class)->read($now, 0);
    }
  }

  /**
   * Prunes and samples, unless that was done in the last few minutes.
   */
  public function runIfDue(): void {
    $now = $this->time->getCurrentTime();
    // Past the state service, which has just been written to. If it then missed
    // a key, it would drop the whole site's cache of state.
    $state = $this->stores->get('state');
    if (abs($now - (int) $state->get(self::STATE_KEY, 0)) < self::INTERVAL) {
      return;
    }
    $state->set(self::STATE_KEY, $now);
    $tables = $this->services->get(Tables::class);
    $tables->using($this->prune(...));
    $tables->using(fn () => $this->services->get(QueueSizes::class)->sample($now));
  }

  /**
   * Drops what is old, and what belongs to jobs or items that are gone.
   */
  private function prune(): void {
    $jobs = array_map(strval(...), array_keys($this->services->get(JobRepository::class)->all()));
    $this->services->get(History::class)->prune($jobs);
    $this->services->get(FailedItems::class)->prune();
    $ofRemoved = fn (string $table) => $this->services->get('database')->delete($table)->condition('job', $jobs ?: [''], 'NOT IN');
    $ofRemoved('drucron_schedule')->condition('job', Timetable::ROUND, '<>')->execute();
    $ofRemoved('drucron_failure')->condition('item', '')->execute();
    $ofRemoved('drucron_rotation')->execute();
    $ofRemoved('drucron_pace')->execute();
  }

}
