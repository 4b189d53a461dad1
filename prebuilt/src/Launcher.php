<?php

declare(strict_types=1);

namespace Drucron\Prebuilt;

/**
 * Goes on as Drush, or as the module's own console, with the extension loaded.
 */
final class Launcher {

  /**
   * Options whose value may be the next word.
   */
  private const WITH_VALUE = ['--root', '-r', '--uri', '-l', '--define', '-D', '--sites'];

  private const USAGE = <<<'TEXT'
    drucron NAME ...     runs drucron:NAME, from the list below
    drucron drush ...    runs any Drush command with the extension loaded
    drucron extension    prints the path of the extension for this PHP


    TEXT;

  public function __construct(private readonly Project $project, private readonly Extensions $extensions) {}

  /**
   * Runs the command, and gives its exit code.
   *
   * @phpstan-param list<string> $arguments
   */
  public function run(array $arguments): int {
    $at = self::nextWord($arguments, 0);
    $command = strtolower($arguments[$at] ?? '');
    if ($command === 'extension') {
      echo $this->extensions->fitting(), "\n";
      return 0;
    }
    // Drush knows a module's commands only once it has booted a default site.
    $hasDrush = $this->project->has('drush/drush') && ($command === 'drush' || !preg_grep('/^--sites(=|$)/', $arguments));
    if ($command === 'drush') {
      if (!$hasDrush) {
        throw new \RuntimeException('This site has no Drush. "drucron run" runs cron without it.');
      }
      array_splice($arguments, $at, 1);
    }
    elseif ($command === '' || $command === 'list') {
      array_splice($arguments, $at, 1, ['list', $hasDrush ? '--filter=drucron' : 'drucron']);
      $arguments = array_values(array_diff($arguments, ['--help', '-h']));
      fwrite(STDERR, self::USAGE);
    }
    else {
      $at = $command === 'help' ? self::nextWord($arguments, $at + 1) : $at;
      if (isset($arguments[$at])) {
        $arguments[$at] = 'drucron:' . preg_replace('/^drucron:/', '', strtolower($arguments[$at]));
      }
    }

    // Not vendor/bin/drush, which is a shell script.
    $console = $hasDrush
      ? [$this->project->folderOf('drush/drush') . '/drush.php']
      : [$this->project->folderOf('drupal/drucron') . '/bin/drucron', ...$this->rootOption($arguments)];
    $load = extension_loaded('drucron') ? [] : ['-dextension=' . $this->extensions->fitting()];
    return Handover::to([...self::phpOptions(), ...$load, ...$console, ...$arguments]);
  }

  /**
   * The position of the next word that is neither an option nor its value.
   *
   * @phpstan-param list<string> $arguments
   */
  private static function nextWord(array $arguments, int $at): int {
    while (str_starts_with($arguments[$at] ?? '', '-')) {
      $at += in_array($arguments[$at], self::WITH_VALUE, TRUE) ? 2 : 1;
    }
    return $at;
  }

  /**
   * Names Drupal's root, unless the user has.
   *
   * @phpstan-param list<string> $arguments
   * @phpstan-return list<string>
   */
  private function rootOption(array $arguments): array {
    return preg_grep('/^--root(=|$)/', $arguments) ? [] : ['--root=' . dirname($this->project->folderOf('drupal/core'))];
  }

  /**
   * The options that this PHP was started with.
   *
   * @phpstan-return list<string>
   */
  private static function phpOptions(): array {
    $words = explode("\0", substr((string) @file_get_contents('/proc/self/cmdline'), 0, -1));
    return array_values(array_diff(array_slice($words, 1, -count($_SERVER['argv'])), ['-f']));
  }

}
