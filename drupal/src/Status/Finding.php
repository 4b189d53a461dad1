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

  public function __construct(
    // Its kind, such as "no-trigger", which is also the manual's heading.
    public readonly string $code,
    public readonly Severity $severity,
    // What is wrong, in a few words.
    public readonly string $title,
    // The evidence.
    public readonly string $cause,
    public readonly string $remedy,
    public readonly ?string $job = NULL,
    // The drucron command that the remedy names, safe to paste into a shell.
    public readonly ?string $command = NULL,
    // The remedy for drucron's pages, where the other names a command.
    private readonly ?string $onPages = NULL,
  ) {
    $this->manual = "docs/troubleshooting.md#$code";
  }

  /**
   * What follows any advice to change a job's options, and any such change.
   */
  public static function exportAdvice(): string {
    return Text::t("A job's options are configuration: export it after a change, or the next import undoes that.");
  }

  /**
   * The remedy in words that name the pages' buttons and tabs, if it has such.
   */
  public function remedyOnPages(): ?string {
    return $this->onPages;
  }

  /**
   * The one finding of a site whose status cannot even be read.
   */
  public static function unreadable(\Throwable|string $error): self {
    return new self('unreadable-status', Severity::Critical, Text::t('The status cannot be read'), Words::brief(is_string($error) ? $error : $error->getMessage()) . '.', Text::t('Check the database, and the code that the error names.'));
  }

  /**
   * Writes a command line in which a name stays one harmless word.
   */
  public static function command(string $verb, string ...$arguments): string {
    $quote = fn (string $word): string => preg_match('/^[\w:.=-]+$/D', $word) ? $word : "'" . str_replace("'", "'\\''", $word) . "'";
    return implode(' ', ["drush drucron:$verb", ...array_map($quote, $arguments)]);
  }

}
