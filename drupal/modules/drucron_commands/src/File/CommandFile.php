<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\File;

/**
 * One drucron.yml, cut up by its indentation so that no mistake spreads.
 */
final class CommandFile {

  /**
   * By name: each command's passage, and what it says or what is wrong there.
   *
   * @var array<string, array{\Drupal\drucron_commands\File\Passage, mixed}>
   */
  public array $entries = [];

  /**
   * What is wrong outside the commands.
   *
   * @var list<string>
   */
  public array $mistakes = [];

  /**
   * The lines that define anchors, as the start of a file.
   *
   * @var list<string>
   */
  private array $context = ['commands:'];

  public function __construct(private readonly string $name, string $text) {
    [$head, $passages] = $this->cut(self::tidy($text));
    try {
      $this->readHead($head, $passages !== []);
    }
    catch (Mistake $e) {
      $this->mistakes[] = $e->getMessage();
    }
    array_map($this->readCommand(...), $passages);
  }

  /**
   * Text without what an editor or a copy from a web page has added to it.
   */
  private static function tidy(string $text): string {
    $text = (string) preg_replace(['/^\xEF\xBB\xBF/', '/^```\w*/m'], '', $text);
    return (string) preg_replace_callback('/^(?:[ -]|\xC2\xA0)*+(?:[\w-]+:\xC2\xA0)?/m', fn (array $start): string => str_replace("\u{A0}", ' ', $start[0]), $text);
  }

  /**
   * The lines of each command, and all the others.
   *
   * @phpstan-return array{\Drupal\drucron_commands\File\Passage, list<\Drupal\drucron_commands\File\Passage>}
   */
  private function cut(string $text): array {
    $current = $head = new Passage($this->name, []);
    $passages = [];
    $isInside = FALSE;
    $depth = NULL;
    foreach (preg_split('/\r\n|\r|\n/', $text) ?: [] as $index => $line) {
      $indent = strspn($line, " \t");
      // A name may lack its colon.
      $key = Passage::keyOf($line) ?? Passage::keyOf(preg_match('/^\s+[\w-]+\s*$/', $line) ? "$line:" : '');
      if (preg_match('/^(#|---\s*$|\.\.\.\s*$)/', $line) || (preg_match('/^\s*#/', $line) && $indent <= ($depth ?? $indent))) {
        continue;
      }
      if (preg_match('/^(["\']?)commands\1\s*:\s*(#.*)?$/i', $line)) {
        [$isInside, $depth, $current] = [TRUE, NULL, $head];
        continue;
      }
      if (str_starts_with($line, 'x-')) {
        [$isInside, $current] = [FALSE, $head];
      }
      // A key of a command that has slipped to the left must spoil its command.
      elseif ($isInside && trim($line) !== '' && ($depth === NULL || ($indent <= $depth && $key !== NULL && !in_array($key, Definition::KEYS, TRUE)))) {
        $depth = max($depth, $indent);
        $passages[] = $current = new Passage($this->name, []);
      }
      $current->lines[$index + 1] = $line;
    }
    return [$head, $passages];
  }

  /**
   * Reads what is no command's: anchors, or a whole file in braces.
   */
  private function readHead(Passage $head, bool $hasCommands): void {
    $top = $head->parse() ?? [];
    $stray = is_array($top) ? array_values(preg_grep('/^(commands$|x-)/', array_keys($top), PREG_GREP_INVERT) ?: []) : [''];
    if ($stray || !is_array($top['commands'] ?? [])) {
      throw new Mistake($head->placeOfKey(Passage::key($stray[0] ?? 'commands')), 'The commands must stand below a line "commands:", and be indented.');
    }
    foreach ($top['commands'] ?? [] as $name => $value) {
      $this->add((string) $name, $head, $value);
    }
    $this->context = $hasCommands && !array_key_exists('commands', $top) ? [...$head->lines, 'commands:'] : $this->context;
  }

  /**
   * Reads one command.
   */
  private function readCommand(Passage $passage): void {
    $first = (string) reset($passage->lines);
    $name = trim(explode(':', $first)[0], " \t\"'");
    // Such a line may be anything, also a secret.
    $name = Passage::keyOf($first) === NULL && !preg_match('/^[\w-]+$/D', $name) ? 'line_' . key($passage->lines) : $name;
    try {
      $before = preg_grep('/[\s[{,]\*[\w-]/', $passage->lines) ? $this->context : ['commands:'];
      $top = Passage::keyOf($first) === NULL ? [] : $passage->parse($before);
      $commands = is_array($top['commands'] ?? NULL) ? $top['commands'] : [];
      $last = array_key_last($commands);
      $slipped = array_key_last($top) === 'commands' ? $last : array_key_last($top);
      if ($last === NULL || Passage::key($last) !== Passage::keyOf($first) || $slipped !== $last) {
        throw new Mistake($passage->placeOfKey(Passage::key($slipped ?? '')), 'Write the name of a command and a colon, and indent the rest of it further.');
      }
      $this->context = preg_grep('/\s&[\w-]/', $passage->lines) ? [...$this->context, ...$passage->lines] : $this->context;
      $this->add($name, $passage, $commands[$last]);
    }
    catch (Mistake $e) {
      $this->add($name, $passage, $e);
    }
  }

  /**
   * Adds an entry, under a name that is fit for a job id.
   */
  private function add(string $typed, Passage $passage, mixed $value): void {
    $name = substr(trim((string) preg_replace('/[^a-z0-9_.-]+/', '_', strtolower($typed)), '_'), 0, 100) ?: 'line_' . key($passage->lines);
    $earlier = $this->entries[$name][0] ?? NULL;
    $this->entries[$name] = [
      $passage,
      $earlier === NULL ? $value : new Mistake($passage->place(), "The command at {$earlier->place()} has the same name."),
    ];
  }

}
