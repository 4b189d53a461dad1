<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

/**
 * Makes the start of a serialized payload readable, without unserializing it.
 */
final class PayloadText {

  /**
   * How much of a payload is shown on one line, and as a tree.
   */
  public const LINE_BYTES = 1000;
  public const TREE_BYTES = 256 << 10;

  /**
   * From this depth on, a tree is no longer indented.
   */
  private const DEEPEST_INDENT = 20;

  /**
   * From this depth on, a payload is shown as it is stored.
   */
  private const DEEPEST = 200;

  /**
   * A scalar; the start of a string, an enum or an object; or of an array.
   */
  private const TOKEN = '/\G(?:(?<type>[bidrR]):(?<value>[^;]+);|N;|(?<sized>[sEO]):(?<length>\d{1,10}):"|a:\d+:\{)/';

  /**
   * How far it has been read.
   */
  private int $offset = 0;

  private function __construct(private readonly string $bytes, private readonly bool $asTree) {}

  /**
   * One line for a payload's first bytes, of which there may be one too many.
   */
  public static function line(string $head): string {
    return self::read($head, self::LINE_BYTES, FALSE);
  }

  /**
   * The same with a line for each value.
   */
  public static function tree(string $head): string {
    return self::read($head, self::TREE_BYTES, TRUE);
  }

  /**
   * All of a payload on one line.
   */
  public static function whole(string $payload): string {
    return self::read($payload, strlen($payload), FALSE);
  }

  /**
   * Reads so many bytes. What cannot be read is shown as it is stored.
   */
  private static function read(string $head, int $bytes, bool $asTree): string {
    $text = new self(substr($head, 0, $bytes), $asTree);
    return $text->value(0) . substr($text->bytes, $text->offset) . (strlen($head) > $bytes ? '…' : '');
  }

  /**
   * Reads one value, or returns NULL where there is none.
   */
  private function value(int $depth): ?string {
    if ($depth > self::DEEPEST || !preg_match(self::TOKEN, $this->bytes, $token, PREG_UNMATCHED_AS_NULL, $this->offset)) {
      return NULL;
    }
    $this->offset += strlen($token[0]);
    if ($token['sized'] === NULL) {
      return match ($token[0][0]) {
        'N' => 'null',
        'b' => $token['value'] === '0' ? 'false' : 'true',
        'r', 'R' => '(reference)',
        'a' => $this->members('[', ']', $depth),
        default => $token['value'],
      };
    }
    $text = substr($this->bytes, $this->offset, (int) $token['length']);
    $this->offset += strlen($text);
    $whole = $this->skip($token['sized'] === 'O' ? '":\d+:\{' : '";');
    return match ($token['sized']) {
      's' => '"' . $text . ($whole ? '"' : ''),
      'O' => $text . ($whole ? $this->members(' {', '}', $depth) : ''),
      default => $text,
    };
  }

  /**
   * Reads the keys and values of an array or an object.
   */
  private function members(string $open, string $close, int $depth): string {
    $members = [];
    while (($key = $this->value($depth + 1)) !== NULL) {
      // A property that is not public has its scope in front.
      $members[] = preg_replace('/^"(?:\0[^\0]*\0)?|"$/D', '', $key) . ': ' . $this->value($depth + 1);
    }
    $indent = fn (int $level): string => $this->asTree && $members ? "\n" . str_repeat('  ', min($level, self::DEEPEST_INDENT)) : '';
    return $open . $indent($depth + 1) . implode($indent($depth + 1) ?: ', ', $members) . ($this->skip('\}') ? $indent($depth) . $close : '');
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
