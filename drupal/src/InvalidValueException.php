<?php

declare(strict_types=1);

namespace Drupal\drucron;

/**
 * Something that a person typed cannot be used. The message names the cause.
 *
 * The message is plain text, and may quote the input.
 */
final class InvalidValueException extends \InvalidArgumentException {

  /**
   * Returns the value as a whole number in the range, or throws.
   */
  public static function unlessInteger(mixed $value, int $least, int $most): int {
    $digits = is_string($value) ? preg_replace('/^([-+]?)0+(?=\d)/', '$1', self::unlessText($value)) : $value;
    $number = is_bool($value) ? FALSE : filter_var($digits, FILTER_VALIDATE_INT);
    if ($number === FALSE || $number < $least || $number > $most) {
      throw new self("It must be a whole number from $least to $most.");
    }
    return $number;
  }

  /**
   * Returns the value as a boolean, or throws.
   */
  public static function unlessBoolean(mixed $value): bool {
    $text = is_bool($value) ? (string) (int) $value : self::unlessText($value);
    // PHP would read an empty value as "no".
    return ($text === '' ? NULL : filter_var($text, FILTER_VALIDATE_BOOL, FILTER_NULL_ON_FAILURE)) ?? throw new self('It must be yes or no.');
  }

  /**
   * Returns the value as text with single spaces, or throws.
   */
  public static function unlessText(mixed $value): string {
    if (!is_string($value) && !is_int($value) && !is_float($value)) {
      throw new self('It must be text.');
    }
    if (strlen((string) $value) > 255) {
      throw new self('It must be at most 255 bytes long.');
    }
    return trim(preg_replace('/[\s\p{Z}\x{200B}\x{FEFF}]+/u', ' ', (string) $value) ?? throw new self('It must be UTF-8 text.'));
  }

}
