<?php

declare(strict_types=1);

namespace Drupal\drucron_alerts;

use Drupal\Core\Config\ConfigFactoryInterface;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\Core\Language\LanguageManagerInterface;
use Drupal\Core\Lock\LockBackendInterface;
use Drupal\Core\Mail\MailManagerInterface;
use Drupal\drucron\Event\CronAliveEvent;
use Drupal\drucron\Event\CronFinishedEvent;
use Drupal\drucron\Event\JobEndedEvent;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\StatusReader;
use Drupal\drucron\Text;
use GuzzleHttp\ClientInterface;
use GuzzleHttp\Exception\BadResponseException;
use GuzzleHttp\Exception\GuzzleException;
use Psr\Log\LoggerInterface;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;

/**
 * Looks at cron's health after runs and between them, and tells the outside.
 */
final class Alerts implements EventSubscriberInterface {

  /**
   * In state: the severity of each finding that has been mailed.
   */
  private const MAILED = 'drucron.alerts_mailed';

  private const MOST_FINDINGS = 20;

  /**
   * Whether this process has seen the end of a run.
   */
  private bool $hasFinished = FALSE;

  public function __construct(
    private readonly StatusReader $reader,
    private readonly Diagnosis $diagnosis,
    private readonly ConfigFactoryInterface $config,
    private readonly KeyValueFactoryInterface $keyValue,
    private readonly LanguageManagerInterface $languages,
    private readonly MailManagerInterface $mail,
    private readonly ClientInterface $http,
    private readonly LoggerInterface $logger,
    private readonly LockBackendInterface $lock,
  ) {}

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    return [
      CronFinishedEvent::class => 'afterRun',
      CronAliveEvent::class => 'betweenRuns',
      JobEndedEvent::class => 'afterJob',
    ];
  }

  /**
   * Calls the URL unless health is critical, and mails what is new.
   */
  public function afterRun(): void {
    $this->hasFinished = TRUE;
    $url = $this->setting('url');
    $findings = $this->mailAlone();
    if ($url !== '' && (($findings ?? $this->findings())[0] ?? NULL)?->severity !== Severity::Critical) {
      $this->call($url);
    }
  }

  /**
   * Mails what is new. The URL is called only for work that has been done.
   */
  public function betweenRuns(): void {
    $this->mailAlone();
  }

  /**
   * Mails at once what the end of the run may not get to see.
   *
   * That is a death, and whatever comes of a suspect, which runs after it.
   */
  public function afterJob(JobEndedEvent $event): void {
    if ($event->outcome === JobOutcome::Died || $this->hasFinished) {
      $this->betweenRuns();
    }
  }

  /**
   * One of this module's settings.
   */
  private function setting(string $name): string {
    return trim((string) $this->config->get('drucron_alerts.settings')->get($name));
  }

  /**
   * What is wrong, the worst first.
   *
   * @phpstan-return list<\Drupal\drucron\Status\Finding>
   */
  private function findings(): array {
    return array_values(array_filter($this->diagnosis->health($this->reader->read()), fn (Finding $finding): bool => $finding->severity !== Severity::Notice));
  }

  /**
   * Mails what is new, in one process at a time, and gives the findings.
   *
   * Two at once would send the same mail, or the slower would undo the news.
   *
   * @phpstan-return list<\Drupal\drucron\Status\Finding>|null
   */
  private function mailAlone(): ?array {
    if ($this->setting('mail') === '') {
      return NULL;
    }
    // Not a bare wait(), which sleeps even when the lock is free.
    if (!$this->lock->lockMayBeAvailable(self::MAILED)) {
      $this->lock->wait(self::MAILED, 5);
    }
    if (!$this->lock->acquire(self::MAILED, 60)) {
      return NULL;
    }
    try {
      $this->mailNews($findings = $this->findings());
      return $findings;
    }
    finally {
      $this->lock->release(self::MAILED);
    }
  }

  /**
   * Mails if a finding is new or worse, or if health as a whole has changed.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Finding> $findings
   */
  private function mailNews(array $findings): void {
    // Past the cache of the state service, as other processes mail too.
    $state = $this->keyValue->get('state');
    $mailed = (array) $state->get(self::MAILED, []);
    $codes = $news = [];
    foreach ($findings as $finding) {
      $key = "$finding->code $finding->job";
      $codes[$key] ??= $finding->severity->code();
      $news[] = $finding->severity->code() > ($mailed[$key] ?? 0);
    }
    $code = max([0, ...array_values($codes)]);
    $isWorthMail = in_array(TRUE, $news, TRUE) || $code !== max([0, ...array_values($mailed)]);
    // A mail that could not be sent is tried again after the next run.
    if ($codes !== $mailed && (!$isWorthMail || $this->send($code, $findings, $news))) {
      $state->set(self::MAILED, $codes);
    }
  }

  /**
   * Calls the URL, which is a secret and so stays out of the log.
   */
  private function call(string $url): void {
    try {
      $this->http->request('GET', $url, ['timeout' => 5]);
    }
    catch (GuzzleException $e) {
      $cause = $e instanceof BadResponseException ? 'status ' . $e->getResponse()->getStatusCode() : 'no answer';
      $this->logger->warning('The alert URL could not be called: @cause.', ['@cause' => $cause]);
    }
  }

  /**
   * Mails the titles and remedies. A cause may quote what a worker has thrown.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Finding> $findings
   * @phpstan-param list<bool> $news
   */
  private function send(int $code, array $findings, array $news): bool {
    $site = ['@site' => Text::visible((string) $this->config->get('system.site')->get('name'))];
    $subject = match ($code) {
      0 => Text::t('Cron on @site is healthy again', $site),
      1 => Text::t('Cron on @site has a warning', $site),
      default => Text::t('Cron on @site has a critical problem', $site),
    };
    $lines = array_map(fn (Finding $finding, bool $isNew): string => Text::visible(implode(' ', [
      ($finding->severity === Severity::Critical ? Text::t('Critical') : Text::t('Warning')) . ($isNew ? ', ' . Text::t('new') : '') . ':',
      "$finding->title.",
      $finding->remedy,
    ])), $findings, $news);
    // What is new comes first, so that a long list does not cut it off.
    $lines = array_slice(array_intersect_key($lines, array_filter($news)) + $lines, 0, self::MOST_FINDINGS);
    $body = ["$subject.", ...$lines];
    if ($lines) {
      $body[] = Text::t('The Status report and "drush drucron:status" have the details.');
    }
    $params = ['subject' => $subject, 'body' => $body];
    // NULL where a module has put the mail into a queue, or has dropped it.
    return $this->mail->mail('drucron_alerts', 'health', $this->setting('mail'), $this->languages->getDefaultLanguage()->getId(), $params)['result'] !== FALSE;
  }

}
