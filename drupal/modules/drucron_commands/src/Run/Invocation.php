<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Run;

use Composer\InstalledVersions;
use Drupal\drucron\Process\Launcher;
use Drupal\drucron_commands\File\Definition;
use Drupal\drucron_commands\File\Step;

/**
 * What a step's program is started with.
 */
final class Invocation {

  /**
   * The variable that tells programs which job they work for.
   */
  public const JOB_VARIABLE = 'DRUCRON_JOB';

  public function __construct(private readonly Launcher $launcher) {}

  /**
   * The program and its arguments.
   *
   * @phpstan-return list<string>
   */
  public function arguments(Definition $command, Step $step): array {
    if ($step->drush === NULL) {
      $shell = $command->environment['SHELL'] ?? '/bin/sh';
      return is_executable($shell) ? [$shell, '-c', $step->line] : throw new \RuntimeException("$step->place: The command's SHELL is not the path of a program.");
    }
    if (!InstalledVersions::isInstalled('drush/drush')) {
      throw new \RuntimeException("$step->place: This site has no Drush. Add it with \"composer require drush/drush\".");
    }
    return [
      ...$this->launcher->php(),
      // Not vendor/bin/drush, which is a shell script that finds its own PHP.
      InstalledVersions::getInstallPath('drush/drush') . '/drush.php',
      "--root={$this->launcher->root()}",
      "--uri={$this->address()}",
      '--no-interaction',
      ...$step->drush,
    ];
  }

  /**
   * The environment of a command's steps.
   *
   * @phpstan-return array<string, string>
   */
  public function environment(Definition $command, string $folder): array {
    $path = $command->environment['PATH'] ?? (getenv('PATH') ?: '/usr/local/bin:/usr/bin:/bin');
    return [self::JOB_VARIABLE => $command->id, 'PATH' => "$path:$folder/vendor/bin", 'PWD' => $folder]
      + $command->environment
      + ['DRUCRON_URI' => $this->address(), 'DRUSH_OPTIONS_URI' => $this->address()]
      + getenv();
  }

  /**
   * The site's address.
   */
  private function address(): string {
    return $this->launcher->site()['uri'];
  }

}
