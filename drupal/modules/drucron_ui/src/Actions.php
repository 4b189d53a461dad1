<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\Routing\RedirectDestinationInterface;
use Drupal\Core\Session\AccountInterface;
use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\Core\Url;
use Drupal\drucron\Backlog\Backlogs;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\JobNames;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Text;
use Drupal\drucron_enqueue\GroupProgress;
use Drupal\drucron_enqueue\GroupState;

/**
 * The buttons of the pages, for those who may use them.
 */
final class Actions {

  use StringTranslationTrait;

  public function __construct(
    private readonly AccountInterface $account,
    private readonly JobNames $names,
    private readonly Backlogs $backlogs,
    private readonly RedirectDestinationInterface $here,
  ) {}

  /**
   * Run, and Pause or Resume, for a job; and Empty for a queue.
   *
   * @phpstan-return array<string, mixed>
   */
  public function bar(Status $status, string $job, bool $withEmpty = FALSE): array {
    $exists = isset($status->jobs[$job]);
    return !$this->mayChange() ? [] : Cells::part('actions', [
      '#type' => 'container',
      '#attributes' => ['class' => ['drucron-actions']],
      'run' => $exists && !$status->jobs[$job]->paused ? $this->run($job) : [],
      'pause' => $exists ? $this->pause($status, $job) : [],
      'empty' => $withEmpty ? $this->emptyQueue($job) : [],
      'module' => $this->modulePage($job),
    ]);
  }

  /**
   * Pause, or else Resume, for a job or Pauses::ALL.
   *
   * @phpstan-return array<string, mixed>
   */
  public function pause(Status $status, string $job): array {
    return match (TRUE) {
      !$this->mayChange() => [],
      isset($status->pauses[$job]) => $this->act('resume', $job, $this->t('Resume')),
      default => $this->act('pause', $job, $job === Pauses::ALL ? $this->t('Pause all jobs') : $this->t('Pause')),
    };
  }

  /**
   * Close and Cancel, as far as they would change a group.
   *
   * @phpstan-return array<string, mixed>
   */
  public function ofGroup(GroupProgress $group): array {
    $isOpen = $group->state === GroupState::Open;
    return !$this->mayChange() || $group->cancelled || !($isOpen || $group->state === GroupState::Closed) ? [] : [
      '#type' => 'container',
      'close' => $isOpen ? self::askAboutGroup($group->id, 'close', $this->t('Close')) : [],
      'cancel' => self::askAboutGroup($group->id, 'cancel', $this->t('Cancel')),
    ];
  }

  /**
   * Findings, each with its remedy as a button where there is one.
   *
   * @param \Drupal\drucron\Status\Status $status
   *   The status.
   * @param array<\Drupal\drucron\Status\Finding> $findings
   *   The worst first.
   * @param \Stringable|null $healthy
   *   What to say when there are none.
   *
   * @phpstan-return array<string, mixed>
   */
  public function findings(Status $status, array $findings, ?\Stringable $healthy = NULL): array {
    // A pause explains many others, and its button must be in sight.
    $rank = fn (Finding $finding): int => $finding->code === 'paused' ? (int) ($finding->job !== NULL) : 2;
    usort($findings, fn (Finding $a, Finding $b): int => $rank($a) <=> $rank($b));
    return Cells::part('findings', [
      '#theme' => 'drucron_findings',
      '#healthy' => $healthy,
      '#findings' => array_map(fn (Finding $finding): array => [
        'severity' => $finding->severity->value,
        'title' => Text::visible($this->names->inTitle($finding)),
        'remedy' => Text::visible($finding->remedyOnPages() ?? $finding->remedy),
        'command' => $finding->remedyOnPages() === NULL ? Text::visible((string) $finding->command) : '',
        'button' => $this->mayChange() ? $this->remedy($finding) : [],
        'links' => array_filter([
          Job::isQueue((string) $finding->job) && isset($status->queues[$finding->job]) ? Cells::link((string) $this->t('Its items'), Cells::queueUrl(Job::nameOf((string) $finding->job))) : NULL,
          isset($status->jobs[$finding->job ?? '']) ? Cells::link((string) $this->t('Its history'), Cells::jobUrl((string) $finding->job)) : NULL,
          isset($status->jobs[$finding->job ?? '']) ? Cells::link((string) $this->t('Its settings'), Url::fromRoute('drucron_ui.job_settings', ['job' => Cells::toPath((string) $finding->job)])) : NULL,
          $this->modulePage((string) $finding->job),
          Cells::link((string) $this->t('Help'), Url::fromRoute('drucron_ui.help', [], ['fragment' => $finding->code])),
        ]),
      ] + array_map(Text::visible(...), array_filter(get_object_vars($finding), is_string(...))), $findings),
    ]);
  }

  /**
   * The findings about one job, of which a pause of all jobs is one.
   *
   * @phpstan-param array<\Drupal\drucron\Status\Finding> $findings
   *
   * @phpstan-return array<string, mixed>
   */
  public function findingsOf(Status $status, array $findings, string $job): array {
    return $this->findings($status, array_filter($findings, fn (Finding $finding): bool => $finding->job === $job || ($finding->job === NULL && $finding->code === 'paused')));
  }

  /**
   * The button that retries a backlog's failed items.
   *
   * @phpstan-return array<string, mixed>
   */
  public function retryAll(string $job): array {
    return $this->mayChange() ? $this->act('retry', $job, $this->t('Retry all failed')) : [];
  }

  /**
   * Whether the user may change anything, and read payloads.
   */
  public function mayChange(): bool {
    return $this->account->hasPermission('administer drucron');
  }

  /**
   * A link to the page that a backlog's module has about it, if it has one.
   *
   * @phpstan-return array<string, mixed>
   */
  private function modulePage(string $job): array {
    $url = $this->backlogs->find($job)?->url();
    return $url?->access() ? Cells::link((string) $this->t("Its module's page"), $url) : [];
  }

  /**
   * The button that does what a finding's command does, if that is safe.
   *
   * @phpstan-return array<string, mixed>
   */
  private function remedy(Finding $finding): array {
    $job = $finding->job ?? Pauses::ALL;
    return match (TRUE) {
      $finding->command === Finding::command('unlock') => $this->act('unlock', Pauses::ALL, $this->t('Free its lock and items')),
      $finding->command === Finding::command('enable', $job) => $this->act('enable', $job, $this->t('Turn it on')),
      $finding->command === Finding::command('clear', $job) => $this->emptyQueue($job),
      $finding->command === Finding::command('retry', $job, '--aside') => $this->act('retry', $job, $this->t('Retry')),
      $finding->command === Finding::command('run') => $this->act('run', Pauses::ALL, $this->t('Run cron')),
      $finding->code === 'group-never-closed' => self::askAboutGroup((int) strrchr((string) $finding->command, ' '), 'cancel', $this->t('Cancel the group')),
      $finding->code === 'paused' => $this->act('resume', $job, $this->t('Resume')),
      in_array($finding->code, ['failing-job', 'stalled-queue', 'growing-backlog'], TRUE) => $this->run($job),
      default => [],
    };
  }

  /**
   * The button that runs a job.
   *
   * @phpstan-return array<string, mixed>
   */
  private function run(string $job): array {
    return $this->act('run', $job, $this->t('Run now'));
  }

  /**
   * The button that leads to the question whether to empty a queue.
   *
   * @phpstan-return array<string, mixed>
   */
  private function emptyQueue(string $job): array {
    return self::button($this->t('Empty'), Cells::queueUrl(Job::nameOf($job), 'empty'));
  }

  /**
   * The button that leads to the question whether to close or cancel a group.
   *
   * @phpstan-return array<string, mixed>
   */
  private static function askAboutGroup(int $id, string $action, \Stringable $label): array {
    return self::button($label, Url::fromRoute('drucron_ui.group', ['id' => $id, 'action' => $action]));
  }

  /**
   * A button that acts, and comes back to the first page of this one.
   *
   * @phpstan-return array<string, mixed>
   */
  private function act(string $action, string $job, \Stringable $label): array {
    $back = ['query' => ['back' => strtok($this->here->get(), '?')]];
    return self::button($label, Url::fromRoute('drucron_ui.act', ['action' => $action, 'job' => Cells::toPath($job)], $back));
  }

  /**
   * A link that looks like a button.
   *
   * @phpstan-return array<string, mixed>
   */
  private static function button(\Stringable $label, Url $url): array {
    return ['#attributes' => ['class' => ['button', 'button--small']]] + Cells::link((string) $label, $url);
  }

}
