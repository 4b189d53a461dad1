<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Text;
use Symfony\Component\Console\Formatter\OutputFormatter;
use Symfony\Component\Console\Formatter\OutputFormatterStyle;
use Symfony\Component\Console\Helper\ProgressBar;
use Symfony\Component\Console\Helper\Table;
use Symfony\Component\Console\Helper\TableStyle;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Output\BufferedOutput;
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
    $cell = fn (mixed $text, ?string $color): string => $color === NULL ? self::escape($text) : "<fg=$color>" . self::escape($text) . '</>';
    $style = (new TableStyle())->setHorizontalBorderChars('')->setVerticalBorderChars('', ' ')->setDefaultCrossingChar('')
      ->setCellHeaderFormat('%s')->setCellRowContentFormat('%s ');
    $table = (new Table($buffer = new BufferedOutput(decorated: $this->raw->isDecorated())))->setStyle($style);
    $rows = array_map(array_values(...), array_values($rows));
    foreach (array_keys($headers) as $index) {
      $column = array_map(strval(...), array_column($rows, $index));
      if (implode('', $column) !== '' && !preg_grep('/^[\d,.]*$/D', $column, PREG_GREP_INVERT)) {
        $table->setColumnStyle($index, (clone $style)->setPadType(STR_PAD_LEFT));
      }
    }
    $table->setHeaders(array_map(fn (string $header): string => $cell($header, 'cyan'), $headers))
      ->setRows(array_map(fn (array $row): array => array_map(fn (mixed $text): string => $cell($text, self::COLORS[(string) $text] ?? NULL), $row), $rows))
      ->render();
    $this->raw->writeln(array_map(rtrim(...), explode("\n", trim($buffer->fetch(), "\n"))), OutputInterface::OUTPUT_RAW);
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
    $text = Text::visible($text);
    $isPainted = $color !== NULL && $text !== '' && $to->isDecorated();
    $to->writeln($isPainted ? (new OutputFormatterStyle($color))->apply($text) : $text, OutputInterface::OUTPUT_RAW | $verbosity);
  }

}
