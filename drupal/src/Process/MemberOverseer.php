<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\Connection;
use Drucron\DatabaseException;
use Drucron\HookReport;
use Drucron\QueueReport;
use Drucron\Settings;
use Drucron\Survey;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\Run\ObserverInterface;

/**
 * One of many sites, as the extension's supervisor sees it.
 */
final class MemberOverseer extends SiteOverseer {

  /**
   * The seconds between two notes of the supervisor's life.
   */
  private const LIFE_INTERVAL = 45;

  /**
   * The longest that a backlog whose count is 0 goes without a turn.
   */
  private const TURN_INTERVAL = 900;

  /**
   * Until when no site gets that note, since a database has held one up.
   */
  private static int $silentUntil = 0;

  /**
   * The extension's connection, if the site can have one.
   */
  private ?Connection $database = NULL;

  /**
   * What that was made of.
   *
   * @var array<string, mixed>|null
   */
  private ?array $address = NULL;

  /**
   * How its files stood at the last survey.
   */
  private string $files = '';

  /**
   * The Unix time of the last note of life.
   */
  private int $shownAt = 0;

  /**
   * The Unix time at which all backlogs last got a turn.
   */
  private int $turnedAt;

  /**
   * The last notice, which is not repeated.
   */
  private string $told = '';

  /**
   * Constructs the overseer.
   *
   * @phpstan-param array<string, mixed> $site
   * @phpstan-param \Closure(bool): int $lifetime
   *   The seconds that a survey lasts, given whether only it can see some work.
   */
  public function __construct(array $site, Orders $orders, private readonly \Closure $lifetime, ObserverInterface $observer) {
    parent::__construct($site, $orders, fn (): string => '', $observer);
    $this->turnedAt = time();
  }

  /**
   * Whether it has work that no look at the queue table finds.
   */
  public function isCounted(): bool {
    return (bool) array_filter($this->last->plans, fn (array $plan): bool => isset($plan['waiting']));
  }

  /**
   * {@inheritdoc}
   */
  public function revision(): string {
    $started = microtime(TRUE);
    try {
      $changed = Release::revisionOfFiles($this->site['root'], $this->last->folder) !== $this->files || ($this->database && Vigil::revision($this->database) !== $this->last->revision);
      if ($this->database && $this->orders->request->hooks && time() >= max($this->shownAt + self::LIFE_INTERVAL, self::$silentUntil)) {
        $this->shownAt = time();
        Vigil::showLife($this->database);
      }
      return $changed ? 'changed' : '';
    }
    catch (DatabaseException) {
      self::$silentUntil = microtime(TRUE) > $started + 1 ? time() + self::LIFE_INTERVAL : self::$silentUntil;
      // The next look for items meets the error too.
      return '';
    }
  }

  /**
   * {@inheritdoc}
   */
  public function survey(#[\SensitiveParameter] string $answer): Survey {
    $survey = self::read($answer);
    $survey = is_string($survey) ? new SurveyAnswer(paused: $survey) : $survey;
    $this->told = '';
    $this->adopt($survey);
    if ($survey->paused !== NULL) {
      return new Survey(paused: TRUE);
    }
    if ($survey->connection !== $this->address) {
      $this->address = $survey->connection;
      $this->database = $this->address === NULL ? NULL : NativeConnection::open(['retryFor' => 0] + $this->address);
    }
    $this->files = Release::revisionOfFiles($this->site['root'], $this->last->folder);
    $this->shownAt = time();
    // A count may be a guess.
    $least = (int) (time() >= $this->turnedAt + self::TURN_INTERVAL);
    $this->turnedAt = $least ? time() : $this->turnedAt;
    $plans = array_map(fn (array $plan): array => ['waiting' => max($plan['waiting'] ?? 0, $least)] + $plan, $survey->plans);
    $renewAt = min($survey->renewAt ?? PHP_INT_MAX, time() + ($this->lifetime)($this->isCounted()));
    return new Survey(self::plans($plans), $survey->finishDue, $survey->release, FALSE, $renewAt, new Settings(...$survey->settings), $this->database);
  }

  /**
   * {@inheritdoc}
   */
  public function report(int $pid, HookReport|QueueReport $report, bool $ended): void {
    $this->observer?->show($pid, "{$this->site['name']}: $report->id", $report, $ended);
  }

  /**
   * {@inheritdoc}
   */
  public function notice(string $text): void {
    if ($text !== $this->told) {
      parent::notice("{$this->site['name']}: " . $this->told = $text);
    }
  }

}
