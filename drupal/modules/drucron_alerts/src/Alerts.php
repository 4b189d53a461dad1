<?php

declare(strict_types=1);

namespace Drupal\drucron_alerts;

use Drupal\Core\Config\ConfigFactoryInterface;
use Drupal\Core\Language\LanguageManagerInterface;
use Drupal\Core\Mail\MailManagerInterface;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Event\CronFinishedEvent;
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
 * Looks at cron's health at the end of each run, and tells the outside.
 */
final class Alerts implements EventSubscriberInterface {

  /**
   * In state: the exit code of drucron:health that was last mailed.
   */
  private const MAILED = 'drucron.alerts_mailed';

  private const MOST_FINDINGS = 20;

  public function __construct(
    private readonly StatusReader $reader,
    private readonly Diagnosis $diagnosis,
    private readonly ConfigFactoryInterface $config,
    private readonly StateInterface $state,
    private readonly LanguageManagerInterface $languages,
    private readonly MailManagerInterface $mail,
    private readonly ClientInterface $http,
    private readonly LoggerInterface $logger,
  ) {}

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    return [CronFinishedEvent::class => 'check'];
  }

  /**
   * Calls the URL unless health is critical, and mails if it has changed.
   */
  public function check(): void {
    $settings = $this->config->get('drucron_alerts.settings');
    [$address, $url] = [trim((string) $settings->get('mail')), trim((string) $settings->get('url'))];
    if ($address === '' && $url === '') {
      return;
    }
    $findings = array_filter($this->diagnosis->health($this->reader->read()), fn (Finding $finding): bool => $finding->severity !== Severity::Notice);
    $code = ($findings[0] ?? NULL)?->severity->code() ?? 0;
    if ($url !== '' && $code < Severity::Critical->code()) {
      $this->call($url);
    }
    // A mail that could not be sent is tried again after the next run.
    if ($address !== '' && $code !== $this->state->get(self::MAILED, 0) && $this->send($address, $code, $findings)) {
      $this->state->set(self::MAILED, $code);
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
   * @phpstan-param array<\Drupal\drucron\Status\Finding> $findings
   */
  private function send(string $address, int $code, array $findings): bool {
    $site = ['@site' => Text::visible((string) $this->config->get('system.site')->get('name'))];
    $subject = match ($code) {
      0 => Text::t('Cron on @site is healthy again', $site),
      1 => Text::t('Cron on @site has a warning', $site),
      default => Text::t('Cron on @site has a critical problem', $site),
    };
    $body = array_map(fn (Finding $finding): string => Text::visible("$finding->title. $finding->remedy"), array_slice($findings, 0, self::MOST_FINDINGS));
    $body[] = $code === 0 ? "$subject." : Text::t('The Status report and "drush drucron:status" have the details.');
    $params = ['subject' => $subject, 'body' => $body];
    return (bool) $this->mail->mail('drucron_alerts', 'health', $address, $this->languages->getDefaultLanguage()->getId(), $params)['result'];
  }

}
