<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\Supervisor;
use Drupal\drucron\Multisite\Site as Member;
use Symfony\Component\Filesystem\Path;

/**
 * Starts job processes for many sites, without a booted site of its own.
 */
final class Launch {

  /**
   * Drupal's root, through any symbolic link that a deployment may switch.
   */
  public readonly string $root;

  /**
   * The path of bin/worker.
   */
  public readonly string $script;

  /**
   * What all sites boot by.
   *
   * @var array<string, mixed>
   */
  private readonly array $common;

  public function __construct(string $appRoot) {
    $this->root = Launcher::asNamed($appRoot);
    $module = Path::makeRelative(dirname(__DIR__, 2), $appRoot);
    $this->script = (str_starts_with($module, '..') ? dirname(__DIR__, 2) : "$this->root/$module") . '/bin/worker';
    $this->common = ['root' => $this->root, 'module' => $module] + Launcher::console();
  }

  /**
   * The command line of the fork server.
   *
   * @phpstan-return list<string>
   */
  public function command(): array {
    // Copies of a site can have the same keys in APCu.
    return Launcher::commandFor($this->script, '-dapc.enable_cli=0');
  }

  /**
   * What bin/worker boots a site by.
   *
   * @phpstan-return array<string, mixed>
   */
  public function site(Member $site): array {
    $boot = ['name' => $site->name, 'path' => $site->folder, 'uri' => $site->uri] + $this->common;
    if ($boot['drush'] !== NULL) {
      $boot['drush'][0]['uri'] = $site->uri;
    }
    return $boot;
  }

  /**
   * Boots each site in a process of its own, and has a visitor work there.
   *
   * @param iterable<\Drupal\drucron\Multisite\Site> $sites
   *   The next is taken only when a worker is free for it.
   * @param class-string $visitor
   *   Its static visit() gets the site's container, the arguments and the
   *   \Drucron\Turn, and returns arrays, scalars and enums.
   * @param array<mixed> $arguments
   *   The same for all sites.
   * @param \Closure $ended
   *   Gets the site, what visit() has returned, else what went wrong, and
   *   whether visit() has called Turn::begin().
   * @param int $workers
   *   The most processes at once, unless all are slow.
   * @param float $patience
   *   The seconds after which a process is ended, unless it runs jobs.
   *
   * @return bool
   *   FALSE if a signal has stopped it.
   *
   * @throws \Drucron\StartException
   */
  public function visit(iterable $sites, string $visitor, array $arguments, \Closure $ended, int $workers, float $patience = 300): bool {
    $waiting = (fn () => yield from $sites)();
    $started = [];
    $next = function () use ($waiting, &$started, $visitor, $arguments): ?string {
      if ($started) {
        $waiting->next();
      }
      return $waiting->valid() ? serialize(['visitor' => $visitor, 'arguments' => $arguments] + $this->site($started[] = $waiting->current())) : NULL;
    };
    $hear = function (int $number, ?string $text, ?string $how, bool $began) use (&$started, $ended): void {
      $answer = $text === NULL ? "Its process $how." : unserialize($text, ['allowed_classes' => FALSE]);
      is_array($answer) ? $ended($started[$number], $answer[0], NULL, $began) : $ended($started[$number], NULL, $answer, $began);
    };
    return Supervisor::visit($this->command(), $next, $hear, $workers, $patience) === TRUE;
  }

}
