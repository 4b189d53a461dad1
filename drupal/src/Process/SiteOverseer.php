<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\HookReport;
use Drucron\Overseer;
use Drucron\Plan;
use Drucron\QueueReport;
use Drucron\Survey;
use Drupal\drucron\Run\ObserverInterface;
use Drupal\drucron\Run\Scope;

/**
 * Drupal, as the extension's supervisor sees it.
 */
class SiteOverseer implements Overseer {

  /**
   * The last survey.
   */
  protected SurveyAnswer $last;

  /**
   * How many job processes have been started.
   */
  private int $ordersGiven = 0;

  /**
   * Constructs the overseer.
   *
   * @phpstan-param array<string, mixed> $site
   * @phpstan-param \Closure(): string $revision
   */
  public function __construct(
    protected readonly array $site,
    protected readonly Orders $orders,
    private readonly \Closure $revision,
    protected readonly ?ObserverInterface $observer,
  ) {
    $this->last = new SurveyAnswer();
  }

  /**
   * {@inheritdoc}
   */
  public function orders(): string {
    // A run's first process is mostly its only one, and to fill OPcache for
    // others would double its boot.
    $isAlone = $this->ordersGiven++ === 0 && $this->orders->request->scope !== Scope::Resident && !ini_get('opcache.enable_cli');
    return serialize(['orders' => serialize($this->orders), 'withoutOpcache' => $isAlone] + $this->site);
  }

  /**
   * {@inheritdoc}
   */
  public function revision(): string {
    return ($this->revision)();
  }

  /**
   * {@inheritdoc}
   */
  public function survey(string $answer): Survey {
    $survey = self::read($answer);
    if (is_string($survey)) {
      throw new RefusalException($survey);
    }
    $this->adopt($survey);
    return new Survey(self::plans($survey->plans), $survey->finishDue, $survey->release, $survey->paused !== NULL, $survey->renewAt ?? 0);
  }

  /**
   * {@inheritdoc}
   */
  public function report(int $pid, HookReport|QueueReport $report, bool $ended): void {
    $this->observer?->show($pid, $report->id, $report, $ended);
  }

  /**
   * {@inheritdoc}
   */
  public function notice(string $text): void {
    $this->observer?->notice($text);
  }

  /**
   * A job process's answer, or why it can run no jobs.
   */
  protected static function read(#[\SensitiveParameter] string $answer): SurveyAnswer|string {
    return unserialize($answer, ['allowed_classes' => [SurveyAnswer::class]]);
  }

  /**
   * Builds plans from their arguments.
   *
   * @phpstan-param list<array<string, mixed>> $plans
   * @phpstan-return list<\Drucron\Plan>
   */
  protected static function plans(array $plans): array {
    return array_map(fn (array $plan): Plan => new Plan(...$plan), $plans);
  }

  /**
   * Says what is new in a survey, and has later processes go by it.
   */
  protected function adopt(SurveyAnswer $survey): void {
    if ($survey->paused !== $this->last->paused) {
      $this->notice($survey->paused === NULL ? 'Going on.' : "Paused: $survey->paused");
    }
    array_map($this->notice(...), array_diff($survey->warnings, $this->last->warnings));
    $this->last = $survey;
    $this->orders->release = $survey->release;
    $this->orders->manual = $survey->manual;
  }

}
