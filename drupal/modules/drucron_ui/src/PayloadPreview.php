<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

/**
 * Makes the start of a serialized payload readable, without unserializing it.
 */
final class PayloadPreview {

  /**
   * How much of a payload is shown.
   */
  public const BYTES = 1000;

  /**
   * A scalar; the start of a string, an enum or an object; or of an array.
   */
  private const TOKEN = '/\G(?:(?<type>[bidrR]):(?<value>[^;]+);|N;|(?<sized>[sEO]):(?<length>\d{1,10}):"|a:\d+:\{)/';

  /**
   * How far it has been read.
   */
  private int $offset = 0;

  private function __construct(private readonly string $bytes) {}

  /**
   * Plain text for a payload's first bytes, of which there may be one too many.
   */
  public static function text(string $head): string {
    $preview = new self(substr($head, 0, self::BYTES));
    // What cannot be read is shown as it is stored.
    return $preview->value() . substr($preview->bytes, $preview->offset) . (strlen($head) > self::BYTES ? '…' : '');
  }

  /**
   * Reads one value, or returns NULL where there is none.
   */
  private function value(): ?string {
    if (!preg_match(self::TOKEN, $this->bytes, $token, PREG_UNMATCHED_AS_NULL, $this->offset)) {
      return NULL;
    }
    $this->offset += strlen($token[0]);
    if ($token['sized'] === NULL) {
      return match ($token[0][0]) {
        'N' => 'null',
        'b' => $token['value'] === '0' ? 'false' : 'true',
        'r', 'R' => '(reference)',
        'a' => $this->members('[', ']'),
        default => $token['value'],
      };
    }
    $text = substr($this->bytes, $this->offset, (int) $token['length']);
    $this->offset += strlen($text);
    $whole = $this->skip($token['sized'] === 'O' ? '":\d+:\{' : '";');
    return match ($token['sized']) {
      's' => '"' . $text . ($whole ? '"' : ''),
      'O' => $text . ($whole ? $this->members(' {', '}') : ''),
      default => $text,
    };
  }

  /**
   * Reads the keys and values of an array or an object.
   */
  private function members(string $open, string $close): string {
    $members = [];
    while (($key = $this->value()) !== NULL) {
      // A property that is not public has its scope in front.
      $members[] = preg_replace('/^"(?:\0[^\0]*\0)?|"$/D', '', $key) . ': ' . $this->value();
    }
    return $open . implode(', ', $members) . ($this->skip('\}') ? $close : '');
  }

  /**
   * Reads past a pattern, if that comes next.
   */
  private function skip(string $pattern): bool {
    $found = preg_match("/\\G$pattern/", $this->bytes, $match, 0, $this->offset);
    $this->offset += strlen($match[0] ?? '');
    return (bool) $found;
  }

}
