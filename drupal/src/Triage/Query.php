<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

/**
 * What someone has typed to find items, in the words that the pages show.
 *
 * A key with its value, such as "nid: 42", matches exactly that. Other text
 * matches anywhere, but a number never matches a part of a longer one.
 */
final class Query {

  private const PAIR = '/^(["\']?)(?<key>[^\s:="\'\[\]{}]+)\1\s*(?:=>|:|=)\s*(?|"(?<value>[^"]*)"|\'(?<value>[^\']*)\'|(?<value>[^"\[\]{},]+)),?$/D';

  /**
   * The words that a payload is shown with, and how each is stored.
   */
  private const KEYWORDS = ['true' => 'b:1;', 'false' => 'b:0;', 'null' => 'N;'];

  /**
   * For a key with a value, the ways in which that can be stored.
   *
   * @var list<string>
   */
  private array $stored = [];

  /**
   * Its value.
   */
  private string $value = '';

  /**
   * Matches the text as it was typed.
   */
  private readonly string $pattern;

  public function __construct(public readonly string $text) {
    if (preg_match(self::PAIR, $text, $pair)) {
      $this->value = $pair['value'];
      $others = is_numeric($this->value) ? ["i:$this->value;", "d:$this->value;"] : (array) (self::KEYWORDS[strtolower($this->value)] ?? []);
      $values = [serialize($this->value), ...$others];
      // A property that is not public has its scope in front.
      foreach ([ctype_digit($pair['key']) ? "i:{$pair['key']};" : serialize($pair['key']), "\0{$pair['key']}\";"] as $key) {
        array_push($this->stored, ...array_map(fn (string $value): string => $key . $value, $values));
      }
    }
    $before = $this->stored ? '(?<!\w)' : (ctype_digit($text[0] ?? '') ? '(?<!\d)' : '');
    $this->pattern = "/$before" . preg_quote($text, '/') . (ctype_digit(substr($text, -1)) ? '(?!\d)' : '') . '/i';
  }

  /**
   * Lists of bytes. A stored payload that fits has one from each, in any case.
   *
   * @phpstan-return list<list<string>>
   */
  public function clues(): array {
    if ($this->stored) {
      $forms = [$this->text, ...$this->stored];
      // One quick look rules out most.
      return isset(self::KEYWORDS[strtolower($this->value)]) ? [$forms] : [[$this->value], $forms];
    }
    // Whatever is between these is stored as it is shown.
    $words = preg_split('/[\s:,"\[\]{}()]+/', $this->text, flags: PREG_SPLIT_NO_EMPTY) ?: [];
    $words = array_udiff($words, [...array_keys(self::KEYWORDS), 'reference'], strcasecmp(...));
    usort($words, fn (string $a, string $b): int => strlen($b) <=> strlen($a));
    return array_chunk(array_slice($words, 0, 4), 1);
  }

  /**
   * Whether a payload fits, as it is stored.
   */
  public function fitsPayload(string $payload): bool {
    return $this->stored
      ? $this->fitsText($payload) || array_filter($this->stored, fn (string $bytes): bool => stripos($payload, $bytes) !== FALSE)
      // It may also be typed as it is stored.
      : $this->fitsText(PayloadText::whole($payload)) || (preg_match('/;|\b[aOs]:\d+:/', $this->text) && $this->fitsText($payload));
  }

  /**
   * Whether a text fits, such as an error.
   */
  public function fitsText(string $text): bool {
    return (bool) preg_match($this->pattern, $text);
  }

}
