<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Shell;

/**
 * A word or an operator of a command line, as a shell divides it.
 */
final class Token {

  private const OPERATOR = '\d?(?:>>|>&|>\||>|<<|<&|<)|&>>?|&&|\|\||[;&|()]';
  private const QUOTED = '\'[^\']*+\'|"(?:[^"\\\\]++|\\\\.)*+"|\\\\.';
  private const SUBSTITUTION = '`[^`]*+`|\$(?<nested>\((?:[^()]++|(?&nested))*+\))';

  private function __construct(
    // As it was typed.
    public readonly string $text,
    public readonly bool $isOperator = FALSE,
    // Whether a space came before it.
    private readonly bool $isSpaced = TRUE,
  ) {}

  /**
   * Divides a line, up to any comment. NULL if a quote is not closed.
   *
   * @phpstan-return list<self>|null
   */
  public static function split(string $line): ?array {
    $word = '(?:' . self::QUOTED . '|' . self::SUBSTITUTION . '|\$(?!\()|[^\s\'"\\\\`$;&|<>()]++)++';
    return self::scan($line, '#.*+|(?<operator>' . self::OPERATOR . ")|(?<word>$word)");
  }

  /**
   * Divides a line by spaces and quotes alone. NULL as above.
   *
   * @phpstan-return list<self>|null
   */
  public static function words(string $line): ?array {
    return self::scan($line, '(?<word>(?:' . self::QUOTED . '|[^\s\'"\\\\]++)++)');
  }

  /**
   * The line that has these tokens.
   *
   * @phpstan-param array<self> $tokens
   */
  public static function join(array $tokens): string {
    return ltrim(implode('', array_map(fn (self $token): string => ($token->isSpaced ? ' ' : '') . $token->text, $tokens)));
  }

  /**
   * A word, written so that a shell takes it as it is.
   */
  public static function quote(string $word): string {
    return match (TRUE) {
      (bool) preg_match('~^[\w@%+=:,./-]+$~D', $word) => $word,
      str_contains($word, "'") && !preg_match('/["$`]|\\\\(\W|$)/', $word) => "\"$word\"",
      default => "'" . str_replace("'", "'\\''", $word) . "'",
    };
  }

  /**
   * The word without its quotes.
   */
  public function value(): string {
    return (string) preg_replace_callback('/' . self::QUOTED . '/s', fn (array $part): string => match ($part[0][0]) {
      "'" => substr($part[0], 1, -1),
      '"' => (string) preg_replace('/\\\\([$`"\\\\])/', '$1', substr($part[0], 1, -1)),
      default => $part[0][1],
    }, $this->text);
  }

  /**
   * Whether a shell would pass on value(), and expand nothing in it.
   */
  public function isPlain(): bool {
    $exposed = preg_replace_callback('/' . self::QUOTED . '/s', fn (array $part): string => $part[0][0] === '"' ? (string) preg_replace('/\\\\.|[^$`]/s', '_', $part[0]) : '_', $this->text);
    return !$this->isOperator && !preg_match('/[$`*?[{]|^~/', (string) $exposed);
  }

  /**
   * The words that it becomes, where some variables are known.
   *
   * @phpstan-param array<string, string> $variables
   * @phpstan-return list<self>
   */
  public function expanded(array $variables): array {
    // A value with signs of the shell's would be taken for more than text.
    $simple = preg_grep('~^[\w@%+=:,./ -]*$~D', $variables) ?: [];
    $text = preg_replace_callback(
      '/(?:\'[^\']*+\'|\\\\.)(*SKIP)(*FAIL)|\$(?|\{(\w+)\}|(\w+))/',
      fn (array $found): string => $simple[$found[1]] ?? $found[0],
      $this->text,
    );
    return $text === $this->text ? [$this] : self::split((string) $text) ?? [$this];
  }

  /**
   * Takes tokens from the start of a line until it ends, or gives NULL.
   *
   * @phpstan-return list<self>|null
   */
  private static function scan(string $line, string $token): ?array {
    preg_match_all("/\\G(?<space>\\s*+)(?:$token)/s", $line = " $line", $found, PREG_SET_ORDER | PREG_UNMATCHED_AS_NULL);
    $tokens = [];
    foreach ($found as $match) {
      $text = $match['operator'] ?? $match['word'] ?? NULL;
      if ($text !== NULL) {
        $tokens[] = new self($text, isset($match['operator']), $match['space'] !== '');
      }
    }
    return trim(substr($line, strlen(implode('', array_column($found, 0))))) === '' ? $tokens : NULL;
  }

}
