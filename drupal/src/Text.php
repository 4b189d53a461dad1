<?php

declare(strict_types=1);

namespace Drupal\drucron;

use Drupal\Core\StringTranslation\PluralTranslatableMarkup;
use Drupal\Core\StringTranslation\TranslatableMarkup;

/**
 * Plain text for people: on a terminal, in a mail or, once escaped, on a page.
 */
final class Text {

  /**
   * Makes text one line in which every control character can be seen.
   */
  public static function visible(string $text): string {
    return (string) preg_replace_callback(
      '/[\p{Cc}\x{2028}-\x{202E}\x{2066}-\x{2069}]/u',
      fn (array $match): string => ["\n" => '\n', "\r" => '\r', "\t" => '\t'][$match[0]] ?? sprintf(mb_ord($match[0]) < 256 ? '\x%02X' : '\u%04X', mb_ord($match[0])),
      mb_scrub($text, 'UTF-8'),
    );
  }

  /**
   * Translates as t() does, but to plain text, and not for the command line.
   *
   * @phpstan-param array<string, int|string|null> $values
   */
  public static function t(string $text, array $values = []): string {
    // phpcs:ignore Drupal.Semantics.FunctionT.NotLiteralString
    return strtr(PHP_SAPI === 'cli' ? $text : (string) new TranslatableMarkup($text), array_map(strval(...), $values));
  }

  /**
   * The same for text that has a singular and a plural.
   */
  public static function formatPlural(int $count, string $singular, string $plural): string {
    $text = PHP_SAPI === 'cli' ? ($count === 1 ? $singular : $plural) : (string) new PluralTranslatableMarkup($count, $singular, $plural);
    return strtr($text, ['@count' => number_format($count), $count => number_format($count)]);
  }

}
