<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Text;
use Symfony\Component\Console\Formatter\OutputFormatter;
use Symfony\Component\Console\Formatter\OutputFormatterStyle;
use Symfony\Component\Console\Helper\Helper;
use Symfony\Component\Console\Helper\ProgressBar;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Output\ConsoleOutputInterface;
use Symfony\Component\Console\Output\NullOutput;
use Symfony\Component\Console\Output\OutputInterface;
use Symfony\Component\Console\Style\SymfonyStyle;

/**
 * Prints plain text: neither terminal escapes nor console markup take effect.
 *
 * Results go to standard output, and all else to standard error.
 */
final class Output {

  /**
   * The colours of outcomes, states and severities.
   */
  public const COLORS = [
    'succeeded' => 'green',
    'failed' => 'red',
    'died' => 'red',
    'suspended' => 'yellow',
    'unfinished' => 'yellow',
    'interrupted' => 'yellow',
    'locked' => 'yellow',
    'paused' => 'yellow',
    'critical' => 'red',
    'warning' => 'yellow',
    'notice' => 'cyan',
    'not reached' => 'yellow',
    'not carried' => 'red',
    'killed' => 'red',
    'aside' => 'red',
  ];

  /**
   * Standard error.
   */
  public readonly OutputInterface $errors;

  public function __construct(
    private readonly InputInterface $input,
    public readonly OutputInterface $raw,
  ) {
    $this->errors = $raw instanceof ConsoleOutputInterface ? $raw->getErrorOutput() : $raw;
  }

  /**
   * Refuses a format that there is not.
   */
  public function checkFormat(): void {
    if (!in_array($this->format(), ['table', 'json'], TRUE)) {
      throw new InvalidValueException("--format: \"{$this->format()}\" is not a format. There are table and json.");
    }
  }

  /**
   * Whether --format=json was given.
   */
  public function isJson(): bool {
    return $this->format() === 'json';
  }

  /**
   * Prints data as JSON.
   */
  public function json(mixed $data): void {
    $json = json_encode($data, JSON_PRETTY_PRINT | JSON_UNESCAPED_SLASHES | JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR);
    $this->raw->writeln(str_replace("\x7F", '\u007f', $json), OutputInterface::OUTPUT_RAW);
  }

  /**
   * Prints one line, in a colour such as red, yellow or green if one is given.
   */
  public function line(string $text = '', ?string $color = NULL): void {
    self::write($this->raw, $text, $color);
  }

  /**
   * Prints text that has line breaks of its own, such as a stack.
   */
  public function block(string $text, string $indent = '  '): void {
    foreach (explode("\n", rtrim($text)) as $line) {
      $this->line($indent . $line);
    }
  }

  /**
   * Prints aligned columns. Those that hold only numbers align to the right.
   *
   * @phpstan-param list<string> $headers
   * @phpstan-param array<array<scalar|null>> $rows
   */
  public function table(array $headers, array $rows): void {
    // The console's own table takes a fifth of a second for a thousand rows.
    $rows = [
      $headers,
      ...array_map(fn (array $row): array => array_map(fn (mixed $text): string => Text::visible((string) $text), array_values($row)), array_values($rows)),
    ];
    $lines = array_fill(0, count($rows), '');
    foreach (array_keys($headers) as $index) {
      $column = array_map(fn (array $row): string => $row[$index] ?? '', $rows);
      $cells = array_slice($column, 1);
      $isNumeric = implode('', $cells) !== '' && !preg_grep('/^~?[\d,.]*$/D', $cells, PREG_GREP_INVERT);
      $widths = array_map(fn (string $text): int => mb_check_encoding($text, 'ASCII') ? strlen($text) : Helper::width($text), $column);
      $widest = max($widths);
      foreach ($column as $line => $text) {
        $gap = str_repeat(' ', $widest - $widths[$line]);
        $text = self::paint($this->raw, $text, $line === 0 ? 'cyan' : self::COLORS[$text] ?? NULL);
        $lines[$line] .= ($isNumeric ? $gap . $text : $text . $gap) . '  ';
      }
    }
    $this->raw->writeln(implode("\n", array_map(rtrim(...), $lines)), OutputInterface::OUTPUT_RAW);
  }

  /**
   * Says something on standard error.
   */
  public function note(string $text): void {
    self::write($this->errors, $text, NULL);
  }

  /**
   * Warns, on standard error.
   */
  public function warning(string $text): void {
    self::write($this->errors, "Warning: $text", 'yellow');
  }

  /**
   * Reports an error on standard error, even with --quiet.
   */
  public function error(string $text): void {
    self::write($this->errors, $text, 'red', OutputInterface::VERBOSITY_QUIET);
  }

  /**
   * Asks, unless --yes was given. With nobody to ask, the answer is no.
   *
   * After a no, it says that nothing was changed.
   */
  public function confirm(string $question): bool {
    $isYes = ($this->input->hasOption('yes') && $this->input->getOption('yes'))
      || (new SymfonyStyle($this->input, $this->errors))->confirm(self::escape($question), FALSE);
    if (!$isYes) {
      $this->error('Nothing was changed. To go ahead without being asked, add --yes.');
    }
    return $isYes;
  }

  /**
   * A progress bar, which shows on a terminal only.
   */
  public function bar(int $total): ProgressBar {
    return new ProgressBar($this->errors->isDecorated() ? $this->errors : new NullOutput(), max($total, 1));
  }

  /**
   * The format that was asked for.
   */
  private function format(): string {
    return $this->input->hasOption('format') ? strtolower(trim((string) $this->input->getOption('format'))) : 'table';
  }

  /**
   * Text as the console's formatter must be given it.
   */
  private static function escape(mixed $text): string {
    return OutputFormatter::escape(Text::visible((string) $text));
  }

  /**
   * Writes one line past the console's formatter.
   */
  private static function write(OutputInterface $to, string $text, ?string $color, int $verbosity = 0): void {
    $to->writeln(self::paint($to, Text::visible($text), $color), OutputInterface::OUTPUT_RAW | $verbosity);
  }

  /**
   * Text in a colour, if the output shows colours.
   */
  private static function paint(OutputInterface $to, string $text, ?string $color): string {
    return $color !== NULL && $text !== '' && $to->isDecorated() ? (new OutputFormatterStyle($color))->apply($text) : $text;
  }

}
