<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Text;

/**
 * Something that an operator should know. All of its text is plain.
 */
final class Finding {

  /**
   * The section of the manual about it.
   */
  public readonly string $manual;

  /**
   * Constructs a finding.
   *
   * @param string $code
   *   Its kind, such as "no-trigger", which is also the manual's heading.
   * @param \Drupal\drucron\Status\Severity $severity
   *   How much it matters.
   * @param string $title
   *   What is wrong, in a few words.
   * @param string $cause
   *   The evidence.
   * @param string $remedy
   *   What to do.
   * @param string|null $job
   *   The id of the job that it is about.
   * @param string|null $command
   *   The drucron command that the remedy names, safe to paste into a shell.
   */
  public function __construct(
    public readonly string $code,
    public readonly Severity $severity,
    public readonly string $title,
    public readonly string $cause,
    public readonly string $remedy,
    public readonly ?string $job = NULL,
    public readonly ?string $command = NULL,
  ) {
    $this->manual = "docs/troubleshooting.md#$code";
  }

  /**
   * The one finding of a site whose status cannot even be read.
   */
  public static function unreadable(\Throwable $error): self {
    return new self('unreadable-status', Severity::Critical, Text::t('The status cannot be read'), Words::brief($error->getMessage()) . '.', Text::t('Check the database, and the code that the error names.'));
  }

  /**
   * Writes a command line in which a name stays one harmless word.
   */
  public static function command(string $verb, string ...$arguments): string {
    $quote = fn (string $word): string => preg_match('/^[\w:.=-]+$/D', $word) ? $word : "'" . str_replace("'", "'\\''", $word) . "'";
    return implode(' ', ["drush drucron:$verb", ...array_map($quote, $arguments)]);
  }

  /**
   * Orders findings, the worst first.
   *
   * @phpstan-param iterable<self> ...$groups
   *
   * @phpstan-return list<self>
   */
  public static function sorted(iterable ...$groups): array {
    $findings = [];
    foreach ($groups as $group) {
      $findings = [...$findings, ...$group];
    }
    usort($findings, fn (self $a, self $b): int => $b->severity->code() <=> $a->severity->code());
    return $findings;
  }

}
