<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\File;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron_commands\Shell\Token;

/**
 * A step of a command.
 */
final class Step {

  private const KEYS = ['drush', 'shell', 'allow_failure', 'success_codes'];

  /**
   * Constructs a step.
   *
   * @phpstan-param list<string>|null $drush
   * @phpstan-param list<int> $successCodes
   */
  private function __construct(
    // Such as "drucron.yml, line 7".
    public readonly string $place,
    // What a shell step runs, or how a Drush step is shown.
    public readonly string $line,
    // The arguments of a Drush step.
    public readonly ?array $drush,
    public readonly bool $mayFail,
    public readonly array $successCodes,
  ) {}

  /**
   * Reads an entry of the list "steps".
   *
   * @throws \Drupal\drucron_commands\File\Mistake
   */
  public static function read(mixed $typed, string $place): self {
    $values = is_array($typed) ? array_combine(array_map(Passage::key(...), array_keys($typed)), $typed) : [];
    $key = NULL;
    try {
      if (array_key_exists('drush', $values) === array_key_exists('shell', $values)) {
        throw new InvalidValueException('A step is either "- drush: COMMAND" or "- shell: COMMAND", with a space after the colon.');
      }
      if (array_diff(array_keys($values), self::KEYS)) {
        throw new InvalidValueException('This step has an unknown key. A step has: ' . implode(', ', self::KEYS) . '.');
      }
      $mayFail = InvalidValueException::unlessBoolean($values[$key = 'allow_failure'] ?? FALSE);
      $codes = $values[$key = 'success_codes'] ?? [];
      $codes = array_map(fn (mixed $code): int => InvalidValueException::unlessInteger($code, 0, 255), is_string($codes) ? (preg_split('/[\s,;]+/', trim($codes)) ?: []) : array_values((array) $codes));
      $codes = [0, ...$codes];
      $drush = array_key_exists($key = 'drush', $values) ? self::arguments($values['drush'] ?? '') : NULL;
      $line = $drush === NULL ? trim(self::text($values[$key = 'shell'] ?? '')) : 'drush ' . implode(' ', array_map(Token::quote(...), $drush));
      return $line === '' || $drush === [] ? throw new InvalidValueException('It is empty.') : new self($place, $line, $drush, $mayFail, $codes);
    }
    catch (InvalidValueException $e) {
      throw new Mistake($place, ($key === NULL ? '' : "$key: ") . $e->getMessage());
    }
  }

  /**
   * A value as it was typed, or throws where YAML has not kept that.
   */
  public static function text(mixed $value): string {
    return match (TRUE) {
      is_bool($value) => var_export($value, TRUE),
      is_int($value), is_string($value) && !str_contains($value, "\0") => (string) $value,
      default => throw new InvalidValueException('It must be text. Put quotes around it.'),
    };
  }

  /**
   * The arguments of a Drush step, which are a line or a list.
   *
   * @phpstan-return list<string>
   */
  private static function arguments(mixed $typed): array {
    if (is_array($typed) && array_is_list($typed)) {
      return array_map(self::text(...), $typed);
    }
    // A space that was pasted from a web page, and a line that was continued.
    $line = str_replace(["\u{A0}", "\\\n"], ' ', self::text($typed));
    $words = Token::words($line) ?? throw new InvalidValueException('A quote is not closed.');
    if (preg_grep('/^(&&?|\|\|?|;|[12&]?>.*|<)$/', array_column($words, 'text'))) {
      throw new InvalidValueException('It goes through no shell, so it cannot have &&, | or >. Make more steps, or a shell step.');
    }
    $words = array_map(fn (Token $word): string => $word->value(), $words);
    return array_slice($words, (int) (basename($words[0] ?? '') === 'drush'));
  }

}
