<?php

declare(strict_types=1);

namespace Drupal\drucron_atomic;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\Section;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Text;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * What the items of atomic queues do that no transaction covers.
 */
final class SideEffects {

  public const MAIL = 'mail';
  public const CALLBACK = 'callback';

  /**
   * In state: by job and kind, when that was last seen.
   */
  private const KEY = 'drucron.atomic_side_effects';

  /**
   * The seconds for which one is reported.
   */
  private const REPORTED_FOR = 86400;

  /**
   * The kinds since the open transaction began, as keys.
   *
   * @var array<string, true>
   */
  private array $kinds = [];

  /**
   * Gets the jobs late, since they need the atomic queues.
   */
  public function __construct(
    private readonly ContainerInterface $services,
    private readonly KeyValueFactoryInterface $keyValue,
    private readonly TimeInterface $time,
  ) {}

  /**
   * Whether a transaction is open.
   */
  private bool $isWatching = FALSE;

  /**
   * When a transaction begins.
   */
  public function watch(): void {
    $this->isWatching = TRUE;
  }

  /**
   * Notes one, if it happens in a transaction.
   */
  public function note(string $kind): void {
    if ($this->isWatching) {
      $this->kinds[$kind] = TRUE;
    }
  }

  /**
   * Whether the transaction has had one.
   */
  public function has(string $kind): bool {
    return isset($this->kinds[$kind]);
  }

  /**
   * Keeps them for the status, once a queue's transaction has ended.
   */
  public function record(string $queue): void {
    $now = $this->time->getCurrentTime();
    [$kinds, $this->kinds, $this->isWatching] = [$this->kinds, [], FALSE];
    $before = $seen = $kinds ? $this->keyValue->get('state')->get(self::KEY, []) : [];
    foreach (array_keys($kinds) as $kind) {
      // To the minute, so that few items pay for a write.
      $seen[Job::QUEUE_PREFIX . $queue][$kind] = $now - $now % 60;
    }
    if ($seen !== $before) {
      $this->keyValue->get('state')->set(self::KEY, $seen);
    }
  }

  /**
   * The findings, as a section of the status.
   */
  public function __invoke(): Section {
    $findings = [];
    foreach ($this->keyValue->get('state')->get(self::KEY, []) as $job => $times) {
      $recent = array_filter($times, fn (int $time): bool => $this->time->getCurrentTime() - $time < self::REPORTED_FOR);
      if ($recent && $this->services->get(JobRepository::class)->find($job)?->options->atomic) {
        $findings[] = self::finding($job, isset($recent[self::MAIL]));
      }
    }
    return new Section('atomic', [], '', [], [], $findings, [], []);
  }

  /**
   * The finding for a queue's mail, or else for its callbacks.
   */
  private static function finding(string $job, bool $isMail): Finding {
    $queue = ['@queue' => Job::nameOf($job)];
    return new Finding(
      'atomic-side-effects',
      $isMail ? Severity::Warning : Severity::Notice,
      $isMail ? Text::t('The atomic queue @queue sends mail', $queue) : Text::t('The atomic queue @queue has work after the commit', $queue),
      $isMail
        ? Text::t('Mail cannot be rolled back. If an item fails after it has sent some, whatever it has saved about that is undone, and its next try sends the mail again.')
        : Text::t('Its items use post-transaction callbacks. If one throws or its process is killed, the item runs again, and its writes are repeated.'),
      Text::t('Have the worker put that work into another queue, or turn the option atomic off. This finding ends a day after the last such item.'),
      $job,
      Finding::command('set', $job, '--atomic=no'),
    );
  }

}
