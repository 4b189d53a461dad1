<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\File;

use Drupal\drucron\Job\Job;

/**
 * The commands of several files, of which the later win key by key.
 */
final class Catalog {

  /**
   * By job id.
   *
   * @var array<string, \Drupal\drucron_commands\File\Definition>
   */
  public array $commands = [];

  /**
   * What is wrong outside the commands.
   *
   * @var list<string>
   */
  public array $mistakes = [];

  /**
   * Reads the files.
   *
   * @phpstan-param array<string, string|false> $texts
   * @phpstan-param \Closure(string, mixed): mixed $checkOption
   */
  public function __construct(array $texts, \Closure $checkOption) {
    $entries = [];
    foreach ($texts as $name => $text) {
      $file = new CommandFile($name, (string) $text);
      array_push($this->mistakes, ...($text === FALSE ? ["$name cannot be read by this user."] : $file->mistakes));
      foreach ($file->entries as $command => $entry) {
        $entries[Job::COMMAND_PREFIX . $command][] = $entry;
      }
    }
    foreach ($entries as $id => $layers) {
      $this->commands[$id] = new Definition($id, $layers, $checkOption);
    }
  }

}
