<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\DrupalKernelInterface;
use Drupal\Core\Extension\ModuleHandlerInterface;
use Drupal\drucron\Database\ConnectionKeeper;
use Symfony\Component\Console\Input\ArgvInput;
use Symfony\Component\Filesystem\Path;
use Symfony\Component\HttpFoundation\RequestStack;

/**
 * The command line of bin/worker: the same PHP and settings, on the same site.
 */
final class Launcher {

  /**
   * Job processes share compiled code, and notice at once when a file changes.
   */
  private const OPCACHE = ['enable_cli=1', 'validate_timestamps=1', 'revalidate_freq=0', 'preload='];

  /**
   * Drupal's root, through any symbolic link that a deployment may switch.
   */
  private ?string $root = NULL;

  public function __construct(
    private readonly DrupalKernelInterface $kernel,
    private readonly ModuleHandlerInterface $modules,
    private readonly RequestStack $requests,
    private readonly ConnectionKeeper $keeper,
    private readonly TimeInterface $time,
  ) {}

  /**
   * Whether another process can boot this site, and would see the same data.
   */
  public function canStart(): bool {
    return PHP_SAPI === 'cli' && PHP_OS_FAMILY === 'Linux' && !$this->keeper->inTransaction()
      && is_file("{$this->kernel->getAppRoot()}/{$this->kernel->getSitePath()}/settings.php");
  }

  /**
   * Drupal's root, by way of a link through which this command was called.
   */
  public function root(): string {
    return $this->root ??= self::asNamed($this->kernel->getAppRoot());
  }

  /**
   * Starts the fork server.
   *
   * @phpstan-return list<string>
   */
  public function forkServer(): array {
    return $this->command(array_map(fn (string $setting): string => "-dopcache.$setting", self::OPCACHE));
  }

  /**
   * Does the rest of this process's cron run.
   *
   * @phpstan-return list<string>
   */
  public function successor(): array {
    return [...$this->command([]), (string) $this->time->getRequestTime()];
  }

  /**
   * The command line, with further options for PHP.
   *
   * @phpstan-param list<string> $options
   * @phpstan-return list<string>
   */
  private function command(array $options): array {
    $request = $this->requests->getCurrentRequest();
    $module = $this->modules->getModule('drucron')->getPath();
    // With dr, the path of a site in a subfolder is the request's own.
    $uri = $request?->getSchemeAndHttpHost() . $request?->getBasePath() . rtrim((string) $request?->getPathInfo(), '/');
    $site = [$this->root(), $module, $uri, $this->kernel->getSitePath()];
    return [
      PHP_BINARY,
      ...$options,
      ...self::phpOptions(),
      '-dmemory_limit=' . ini_get('memory_limit'),
      "{$this->root()}/$module/bin/worker",
      ...$site,
    ];
  }

  /**
   * The options that this PHP was started with, which may load the extension.
   *
   * @phpstan-return list<string>
   */
  private static function phpOptions(): array {
    $words = explode("\0", substr((string) @file_get_contents('/proc/self/cmdline'), 0, -1));
    $beforeScript = array_slice($words, 1, max(count($words) - count($_SERVER['argv'] ?? $words) - 1, 0));
    $options = [];
    while (($word = array_shift($beforeScript)) !== NULL) {
      // Such options as -f and -r would run something else.
      if (preg_match('/^(-[dcnz]|--(define|php-ini|no-php-ini|zend-extension))/', $word, $known)) {
        $hasValue = $word === $known[1] && !in_array($word, ['-n', '--no-php-ini'], TRUE);
        array_push($options, $word, ...array_splice($beforeScript, 0, (int) $hasValue));
      }
    }
    $ini = php_ini_loaded_file();
    return [...$options, ...($ini ? ['-c', $ini] : [])];
  }

  /**
   * A real path, by way of a link that the command line or the shell names.
   */
  private static function asNamed(string $real): string {
    $here = getenv('PWD') ?: '/';
    $arguments = $_SERVER['argv'] ?? [''];
    foreach ([(string) (new ArgvInput($arguments))->getParameterOption('--root'), $arguments[0], '.'] as $named) {
      for ($path = Path::makeAbsolute($named, $here); $path !== dirname($path); $path = dirname($path)) {
        $target = is_link($path) ? realpath($path) : FALSE;
        if ($target && Path::isBasePath($target, $real)) {
          return Path::join($path, Path::makeRelative($real, $target));
        }
      }
    }
    return $real;
  }

}
