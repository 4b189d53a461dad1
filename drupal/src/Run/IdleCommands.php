<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Config\ConfigFactoryInterface;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron\Job\CommandsInterface;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Schedule\Retries;
use Drupal\drucron\Schedule\Timetable;
use Symfony\Component\DependencyInjection\Attribute\Autowire;

/**
 * Remembers until when no command is due, which spares a run from reading any.
 */
final class IdleCommands {

  /**
   * In state: what the answer rests on, and from and until when it holds.
   */
  private const STATE_KEY = 'drucron.commands_idle';

  public function __construct(
    private readonly JobRepository $jobs,
    private readonly Timetable $timetable,
    private readonly Retries $retries,
    private readonly ConfigFactoryInterface $config,
    #[Autowire(service: 'keyvalue')]
    private readonly KeyValueFactoryInterface $stores,
    private readonly TimeInterface $time,
    private readonly ?CommandsInterface $commands = NULL,
  ) {}

  /**
   * Whether no command that is on is due, or broken.
   */
  public function areAllIdle(): bool {
    if ($this->commands === NULL) {
      return TRUE;
    }
    // Only these can bring a command's time forward.
    $version = hash('xxh128', serialize([
      $this->commands->version(),
      $this->config->get('drucron.jobs')->get('jobs'),
      $this->config->get('system.date')->get('timezone.default'),
      $this->retries->dueTimes(),
    ]));
    $now = $this->time->getCurrentTime();
    [$known, $from, $until] = $this->stores->get('state')->get(self::STATE_KEY, ['', 0, 0]);
    if ($known === $version && $from <= $now && $now < $until) {
      return TRUE;
    }
    $on = array_filter($this->jobs->commands(), fn (Job $job): bool => $job->options->enabled);
    $schedules = array_filter(array_map(fn (Job $job) => $job->isActive() ? $job->schedule : NULL, $on));
    $until = count($schedules) < count($on) ? 0 : min([PHP_INT_MAX, ...$this->timetable->dueTimes($schedules)]);
    if ($now < $until) {
      $this->stores->get('state')->set(self::STATE_KEY, [$version, $now, $until]);
    }
    return $now < $until;
  }

}
