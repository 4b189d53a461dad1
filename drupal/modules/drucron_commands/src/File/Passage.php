<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\File;

use Symfony\Component\Yaml\Exception\ParseException;
use Symfony\Component\Yaml\Yaml;

/**
 * Lines of a file that are parsed by themselves: as a rule, one command's.
 */
final class Passage {

  /**
   * Constructs a passage.
   *
   * @phpstan-param array<int, string> $lines
   *   By their numbers.
   */
  public function __construct(
    private readonly string $file,
    public array $lines,
  ) {}

  /**
   * A key without the differences that people do not mean.
   */
  public static function key(string|int $typed): string {
    return strtolower((string) preg_replace(['/(?<=[a-z])(?=[A-Z])/', '/[\s\p{Z}-]+/u'], '_', trim(mb_scrub((string) $typed))));
  }

  /**
   * The key that a line starts with, if any.
   */
  public static function keyOf(string $line): ?string {
    return preg_match('/^\s*(["\']?)([^\s#:-][^:]*?)\1\s*:(\s|$)/', $line, $found) ? self::key($found[2]) : NULL;
  }

  /**
   * Its value, after lines that it may refer to.
   *
   * @phpstan-param list<string> $before
   *
   * @throws \Drupal\drucron_commands\File\Mistake
   */
  public function parse(array $before = []): mixed {
    foreach (array_filter($this->lines, fn (string $line): bool => !mb_check_encoding($line, 'UTF-8')) as $number => $line) {
      throw new Mistake($this->place($number), 'This is not UTF-8 text. Save the file as UTF-8.');
    }
    try {
      return Yaml::parse(implode("\n", [...$before, ...$this->lines]) . "\n");
    }
    catch (ParseException $e) {
      // Its own message would quote the line.
      throw new Mistake($this->place($this->firstBadLine($before)), match (TRUE) {
        str_starts_with($e->getMessage(), 'Duplicate key') => 'This key stands twice. Each step begins with a dash of its own.',
        str_contains($e->getMessage(), 'tabs') => 'Indent with spaces. YAML allows no tabs.',
        default => 'This is not valid YAML. Check the indentation, and put quotes around a value that has ": " or begins with a sign such as * or @.',
      });
    }
  }

  /**
   * Where the passage, or a line of it, is.
   */
  public function place(?int $number = NULL): string {
    return "$this->file, line " . ($number ?? array_key_first($this->lines));
  }

  /**
   * Where a key of the command is.
   */
  public function placeOfKey(string $key): string {
    return $this->place($this->numberOf($key));
  }

  /**
   * Where a step is, counted from 0.
   */
  public function placeOfStep(int $index): string {
    $start = $this->numberOf('steps');
    $dashes = (array) preg_filter('/^( *)-(\s.*)?$/', '$1', array_filter($this->lines, fn (int $number): bool => $number > $start, ARRAY_FILTER_USE_KEY));
    return $this->place(array_keys($dashes, reset($dashes), TRUE)[$index] ?? $start);
  }

  /**
   * The line after the longest valid start. The parser's count is often off.
   *
   * @phpstan-param list<string> $before
   */
  private function firstBadLine(array $before): ?int {
    for ($count = count($this->lines) - 1; $count > 0; $count--) {
      try {
        Yaml::parse(implode("\n", [...$before, ...array_slice($this->lines, 0, $count)]) . "\n");
        return array_keys($this->lines)[$count];
      }
      catch (ParseException) {
        // The mistake is further up.
      }
    }
    return NULL;
  }

  /**
   * The number of the first line with a key.
   */
  private function numberOf(string $key): ?int {
    return array_search($key, array_map(self::keyOf(...), $this->lines), TRUE) ?: NULL;
  }

}
