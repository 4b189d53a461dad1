<?php

declare(strict_types=1);

namespace Drupal\drucron\History;

use Drupal\Component\Render\MarkupInterface;
use Drupal\Component\Render\PlainTextOutput;
use Drupal\Core\Logger\LogMessageParserInterface;
use Drupal\Core\Logger\RfcLoggerTrait;
use Psr\Log\LoggerInterface;

/**
 * Collects what each job logs, for its history.
 */
final class JobLog implements LoggerInterface {

  use RfcLoggerTrait;

  /**
   * In state: when /cron/KEY was last called with a wrong key.
   */
  public const WRONG_KEY = 'drucron.wrong_cron_key';

  private const MOST_MESSAGES = 50;
  private const LONGEST_MESSAGE = 1000;

  /**
   * The id of the job that is running, or NULL.
   */
  public ?string $job = NULL;

  /**
   * The first messages of each job.
   *
   * @var array<string, list<array{level: int, channel: string, text: string}>>
   */
  private array $messages = [];

  /**
   * How many more each job has logged.
   *
   * @var array<string, int>
   */
  private array $dropped = [];

  public function __construct(private readonly LogMessageParserInterface $parser) {}

  /**
   * {@inheritdoc}
   *
   * @phpstan-param array<mixed> $context
   */
  public function log($level, string|\Stringable $message, array $context = []): void {
    // This is core's only sign of it, and not every site has the database log.
    if ($message === 'Cron could not run because an invalid key was used.') {
      // phpcs:ignore DrupalPractice.Objects.GlobalDrupal
      \Drupal::keyValue('state')->set(self::WRONG_KEY, time());
    }
    if ($this->job === NULL) {
      return;
    }
    if (count($this->messages[$this->job] ?? []) >= self::MOST_MESSAGES) {
      $this->dropped[$this->job] = ($this->dropped[$this->job] ?? 0) + 1;
      return;
    }
    $this->messages[$this->job][] = [
      'level' => (int) $level,
      'channel' => (string) ($context['channel'] ?? ''),
      'text' => mb_strimwidth($this->plain((string) $message, $context), 0, self::LONGEST_MESSAGE, '...'),
    ];
  }

  /**
   * Hands over a job's messages as JSON, and stops collecting for it.
   *
   * Their text is plain, and their level an RFC 5424 one.
   */
  public function take(string $job): ?string {
    $messages = $this->messages[$job] ?? [];
    if (isset($this->dropped[$job])) {
      $messages[] = [
        'level' => 6,
        'channel' => 'drucron',
        'text' => "{$this->dropped[$job]} more messages were not kept.",
      ];
    }
    unset($this->messages[$job], $this->dropped[$job]);
    $this->job = $this->job === $job ? NULL : $this->job;
    return $messages ? json_encode($messages, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR) : NULL;
  }

  /**
   * A message as plain text.
   *
   * @phpstan-param array<mixed> $context
   */
  public function plain(string $text, array $context): string {
    $placeholders = array_filter(
      $this->parser->parseMessagePlaceholders($text, $context),
      fn (mixed $value): bool => is_scalar($value) || $value === NULL || $value instanceof \Stringable,
    );
    $plain = fn (mixed $value): string => $value instanceof MarkupInterface ? PlainTextOutput::renderFromHtml($value) : (string) $value;
    return mb_scrub(strtr(PlainTextOutput::renderFromHtml($text), array_map($plain, $placeholders)));
  }

}
