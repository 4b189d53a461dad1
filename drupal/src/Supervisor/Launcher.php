<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

use Drupal\Core\DrupalKernelInterface;
use Drupal\Core\Extension\ModuleHandlerInterface;
use Symfony\Component\Console\Input\ArgvInput;
use Symfony\Component\Filesystem\Path;
use Symfony\Component\HttpFoundation\RequestStack;

/**
 * Starts workers: the same PHP with the same settings, on the same site.
 */
final class Launcher {

  public const MOST_WORKERS = 256;
  public const DEFAULT_MEMORY_LIMIT = 256 << 20;

  /**
   * Drupal's root, through any symbolic link that a deployment may switch.
   */
  private readonly string $root;

  /**
   * The command line of a worker.
   *
   * @var list<string>
   */
  private readonly array $command;

  /**
   * The site's address and folder.
   *
   * @var array<string, string>
   */
  private readonly array $site;

  public function __construct(DrupalKernelInterface $kernel, ModuleHandlerInterface $modules, RequestStack $requests) {
    $request = $requests->getCurrentRequest();
    $this->root = self::asNamed($kernel->getAppRoot());
    $this->command = [PHP_BINARY, ...self::phpOptions(), $modules->getModule('drucron')->getPath() . '/bin/worker'];
    $this->site = [
      // With dr, the path of a site in a subfolder is the request's own.
      'uri' => $request?->getSchemeAndHttpHost() . $request?->getBasePath() . rtrim((string) $request?->getPathInfo(), '/'),
      'sitePath' => $kernel->getSitePath(),
    ];
  }

  /**
   * Starts a worker.
   *
   * @param bool $force
   *   Whether it works in maintenance mode and with updates pending.
   * @param int $memoryLimit
   *   The bytes past which it makes way for a new one.
   */
  public function start(bool $force, int $memoryLimit): WorkerProcess {
    // Whatever a job prints must not get into the parent's report.
    $streams = [0 => ['null'], 1 => ['redirect', 2], 3 => ['socket']];
    // PHP would remember where the link led before.
    clearstatcache(TRUE);
    // @phpstan-ignore argument.type (its signature lacks redirect)
    $handle = @proc_open($this->command, $streams, $pipes, $this->root)
      ?: throw new \RuntimeException(error_get_last()['message'] ?? 'The system refused to start a process.');
    $channel = new Channel($pipes[3]);
    $channel->send($this->site + [
      'root' => $this->root,
      'parent' => getmypid(),
      'force' => $force,
      'memoryLimit' => $memoryLimit,
    ]);
    return new WorkerProcess($handle, $channel);
  }

  /**
   * The options that this PHP was started with, which may load the extension.
   *
   * @phpstan-return list<string>
   */
  private static function phpOptions(): array {
    $words = explode("\0", substr((string) @file_get_contents('/proc/self/cmdline'), 0, -1));
    $beforeScript = array_slice($words, 1, max(count($words) - count($_SERVER['argv'] ?? $words) - 1, 0));
    $options = array_diff($beforeScript, ['-f', '--']);
    $ini = php_ini_loaded_file();
    return [...$options, ...($ini ? ['-c', $ini] : []), '-d', 'memory_limit=' . ini_get('memory_limit')];
  }

  /**
   * A real path, by way of a link through which this command was called.
   */
  private static function asNamed(string $real): string {
    $here = getenv('PWD') ?: '/';
    foreach ([(string) (new ArgvInput())->getParameterOption('--root'), $_SERVER['argv'][0] ?? '', '.'] as $named) {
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
