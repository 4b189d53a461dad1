<?php

declare(strict_types=1);

namespace Drucron\Prebuilt;

/**
 * The built files: one in each folder, named like 8.4-x86_64-glibc.
 */
final class Extensions {

  private const BUILD_IT = 'The extension can also be built from source for any PHP from 8.2: see docs/install.md in the drucron project.';

  public function __construct(private readonly string $folder) {}

  /**
   * The file for this PHP, which has been seen to load.
   *
   * @throws \RuntimeException
   *   Says what would fit, if none does.
   */
  public function fitting(): string {
    $name = self::nameOfThisPhp();
    $file = "$this->folder/$name/drucron.so";
    if (!is_file($file)) {
      throw new \RuntimeException("No drucron extension in this package fits " . PHP_BINARY . ", which would need $name.\n" . $this->offer($name) . "\n" . self::BUILD_IT);
    }
    $refusal = self::refusalOf($file);
    if ($refusal !== NULL) {
      throw new \RuntimeException(PHP_BINARY . " cannot load $file. It takes glibc 2.28 or musl 1.2, or later, and a folder that is not mounted noexec.\n$refusal\n" . self::BUILD_IT);
    }
    return $file;
  }

  /**
   * The name of the folder that this PHP needs.
   */
  private static function nameOfThisPhp(): string {
    $system = match (TRUE) {
      PHP_OS_FAMILY !== 'Linux' => strtolower(PHP_OS_FAMILY),
      str_contains((string) @file_get_contents('/proc/self/maps'), '/ld-musl-') => 'musl',
      default => 'glibc',
    };
    $machine = php_uname('m') . (PHP_INT_SIZE === 8 ? '' : '_32bit');
    return PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION . "-$machine-$system" . (PHP_ZTS ? '-zts' : '') . (PHP_DEBUG ? '-debug' : '');
  }

  /**
   * Says which PHPs would do on this machine, or else which machines.
   */
  private function offer(string $wanted): string {
    $names = array_values(preg_grep('/^\d/', is_dir($this->folder) ? (scandir($this->folder) ?: []) : []) ?: []);
    [, $machine, $system] = explode('-', $wanted);
    $versions = preg_filter('/-' . preg_quote("$machine-$system", '/') . '$/', '', $names);
    return $versions
      ? 'On this machine it has one for PHP ' . implode(', ', $versions) . ', neither thread-safe nor debug. Run this command with such a PHP.'
      : 'It has: ' . (implode(', ', $names) ?: 'none') . '.';
  }

  /**
   * What PHP says against loading a file, or NULL if it loads it.
   */
  private static function refusalOf(string $file): ?string {
    if (!function_exists('proc_open')) {
      throw new \RuntimeException("This PHP may not start programs. Allow proc_open, or start Drush yourself with: php -d extension=$file");
    }
    $trial = [PHP_BINARY, '-n', "-dextension=$file", '-r', 'exit(extension_loaded("drucron") ? 0 : 1);'];
    $process = proc_open($trial, [1 => ['pipe', 'w'], 2 => ['redirect', 1]], $pipes) ?: throw new \RuntimeException('Could not start ' . PHP_BINARY . '.');
    $said = trim((string) stream_get_contents($pipes[1]));
    return proc_close($process) === 0 ? NULL : $said;
  }

}
