<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drupal\Core\DrupalKernelInterface;
use Drupal\Core\Extension\ModuleHandlerInterface;
use Drupal\drucron\Database\ConnectionKeeper;
use Drush\Drush;
use Symfony\Component\Console\Command\Command;
use Symfony\Component\Console\Input\ArgvInput;
use Symfony\Component\Filesystem\Path;
use Symfony\Component\HttpFoundation\RequestStack;

/**
 * What bin/worker needs to be the same PHP and console, on the same site.
 */
final class Launcher {

  /**
   * Job processes share compiled code, and notice at once when a file changes.
   */
  private const OPCACHE = [
    '-dopcache.enable_cli=1',
    '-dopcache.validate_timestamps=1',
    '-dopcache.revalidate_freq=0',
    '-dopcache.preload=',
  ];

  /**
   * Drupal's root, through any symbolic link that a deployment may switch.
   */
  private ?string $root = NULL;

  public function __construct(
    private readonly DrupalKernelInterface $kernel,
    private readonly ModuleHandlerInterface $modules,
    private readonly RequestStack $requests,
    private readonly ConnectionKeeper $keeper,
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
   * Whether this process is the cron command of Drush or dr, and nothing else.
   */
  public function isCronCommand(): bool {
    $names = ['core:cron', 'system:cron'];
    $isCron = fn (array $frame): bool => ($frame['object'] ?? NULL) instanceof Command && in_array($frame['object']->getName(), $names, TRUE);
    return (bool) array_filter(debug_backtrace(DEBUG_BACKTRACE_PROVIDE_OBJECT | DEBUG_BACKTRACE_IGNORE_ARGS), $isCron);
  }

  /**
   * The path of bin/worker.
   */
  public function script(): string {
    return "{$this->root()}/{$this->modules->getModule('drucron')->getPath()}/bin/worker";
  }

  /**
   * The command line that starts it.
   *
   * @phpstan-return list<string>
   */
  public function command(): array {
    return self::commandFor($this->script());
  }

  /**
   * The same for a given path of bin/worker, with more options for PHP.
   *
   * @phpstan-return list<string>
   */
  public static function commandFor(string $script, string ...$options): array {
    $memoryLimit = '-dmemory_limit=' . ini_get('memory_limit');
    return [PHP_BINARY, ...self::OPCACHE, ...self::phpOptions(), ...array_values($options), $memoryLimit, $script];
  }

  /**
   * This PHP with its options, for a program that forks no jobs.
   *
   * @phpstan-return list<string>
   */
  public function php(): array {
    return [PHP_BINARY, ...array_diff(self::phpOptions(), self::OPCACHE)];
  }

  /**
   * What it boots by. These stay off its command line, which anyone can see.
   *
   * @phpstan-return array<string, mixed>
   */
  public function site(): array {
    $request = $this->requests->getCurrentRequest();
    return [
      'root' => $this->root(),
      'module' => $this->modules->getModule('drucron')->getPath(),
      'path' => $this->kernel->getSitePath(),
      // With dr, the path of a site in a subfolder is the request's own.
      'uri' => $request?->getSchemeAndHttpHost() . $request?->getBasePath() . rtrim((string) $request?->getPathInfo(), '/'),
    ] + self::console();
  }

  /**
   * The part of that which is the same for every site.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function console(): array {
    $isDrush = class_exists(Drush::class, FALSE) && Drush::hasContainer();
    return [
      'argv' => $_SERVER['argv'] ?? [''],
      'drush' => $isDrush ? [Drush::input()->getOptions(), Drush::output()->getVerbosity()] : NULL,
      'hasRuntime' => class_exists('Symfony\Component\Runtime\GenericRuntime', FALSE),
    ];
  }

  /**
   * The options that this PHP was started with, which may load the extension.
   *
   * @phpstan-return list<string>
   */
  private static function phpOptions(): array {
    $words = array_slice(explode("\0", (string) @file_get_contents('/proc/self/cmdline')), 1);
    $options = [];
    while (str_starts_with($word = (string) array_shift($words), '-') && $word !== '--') {
      // Such options as -f and -r would run something else.
      if (preg_match('/^(-[dcnz]|--(define|php-ini|no-php-ini|zend-extension))/', $word, $known)) {
        $hasValue = $word === $known[1] && !in_array($word, ['-n', '--no-php-ini'], TRUE);
        array_push($options, $word, ...array_splice($words, 0, (int) $hasValue));
      }
    }
    $ini = php_ini_loaded_file();
    return [...$options, ...($ini ? ['-c', $ini] : [])];
  }

  /**
   * A real path, by way of a link that the command line or the shell names.
   */
  public static function asNamed(string $real): string {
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
