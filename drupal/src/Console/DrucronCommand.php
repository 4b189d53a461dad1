<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\Availability;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Multisite\Sites;
use Psr\Container\ContainerInterface;
use Symfony\Component\Console\Command\Command;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\Console\Output\OutputInterface;

/**
 * The base of every command, the same under Drush, dr and bin/drucron.
 *
 * Drush builds them all on every call, so they get services only when they run.
 */
abstract class DrucronCommand extends Command {

  /**
   * The exit code when the site is not fit for the command.
   */
  public const REFUSED = 4;

  final public function __construct(private readonly ContainerInterface $services) {
    parent::__construct();
  }

  /**
   * Its commands and its submodules', for consoles that do not find them.
   *
   * @phpstan-return list<\Drupal\drucron\Console\DrucronCommand>
   */
  public static function all(ContainerInterface $services): array {
    $commands = [];
    foreach ($services->has('module_handler') ? array_keys($services->get('module_handler')->getModuleList()) : ['drucron'] as $name) {
      $folder = dirname(__DIR__, 2) . ($name === 'drucron' ? '' : "/modules/$name") . '/src/Command';
      foreach (is_dir($folder) ? preg_filter('/^(\w+Command)\.php$/D', '$1', scandir($folder) ?: []) : [] as $class) {
        $commands[] = new ("Drupal\\$name\\Command\\$class")($services);
      }
    }
    return $commands;
  }

  /**
   * Does the work, and returns the exit code.
   *
   * @throws \Drupal\drucron\InvalidValueException
   *   Is shown as an error, with the exit code INVALID.
   */
  abstract protected function perform(Input $input, Output $output): int;

  /**
   * Does the work for --sites, in a process that may have booted no site.
   *
   * @phpstan-param \Closure(bool): array<\Drupal\drucron\Multisite\Site> $sites
   *   Lists them anew. Its argument is whether every name must fit a site.
   */
  protected function performOnSites(Input $input, Output $output, string $appRoot, \Closure $sites): int {
    throw new InvalidValueException("{$this->getName()} works on one site at a time.");
  }

  /**
   * Says which of several sites the command acts on.
   */
  protected function nameSite(string $name, Output $output): void {
    $output->note("Site: $name");
  }

  /**
   * A service.
   *
   * @template T of object
   * @phpstan-param class-string<T> $class
   * @phpstan-return T
   */
  protected function get(string $class): object {
    $service = $this->services->get($class);
    return $service instanceof $class ? $service : throw new \LogicException("The service $class is of another class.");
  }

  /**
   * Logs what an operator has done.
   */
  protected function log(string $text): void {
    $this->services->get('logger.channel.cron')->info('@text', ['@text' => $text]);
  }

  /**
   * Adds --format=table|json.
   */
  protected function addFormatOption(): static {
    return $this->addOption('format', NULL, InputOption::VALUE_REQUIRED, 'table or json', 'table');
  }

  /**
   * Adds --sites, for performOnSites().
   */
  protected function addSitesOption(): static {
    return $this->addOption('sites', NULL, InputOption::VALUE_REQUIRED | InputOption::VALUE_IS_ARRAY, "Act on several sites: all, names and patterns such as 'site*', or @FILE with an address on each line");
  }

  /**
   * Adds --yes, which Drush has and dr lacks, for Output::confirm().
   */
  protected function addYesOption(): static {
    return $this->addOption('yes', 'y', InputOption::VALUE_NONE, 'Do not ask first');
  }

  /**
   * {@inheritdoc}
   */
  protected function execute(InputInterface $input, OutputInterface $output): int {
    $printer = new Output($input, $output);
    $typed = $input->hasOption('sites') ? $input->getOption('sites') : [];
    $obstacle = match (TRUE) {
      !$typed => $this->get(Availability::class)->isContainerCurrent() ? NULL : Availability::OUTDATED,
      PHP_OS_FAMILY !== 'Linux' => '--sites needs Linux.',
      default => (new Availability(''))->extensionProblem(),
    };
    if ($obstacle !== NULL) {
      $printer->error($obstacle);
      return self::REFUSED;
    }
    try {
      $printer->checkFormat();
      if (!$typed) {
        $this->tellSite($printer);
        return $this->perform(new Input($input), $printer);
      }
      // Every console has gone to Drupal's root by now.
      $root = (string) getcwd();
      $sites = fn (bool $strict): array => Sites::select($root, implode(',', $typed), $strict, getenv('PWD') ?: $root);
      return $this->performOnSites(new Input($input), $printer, $root, $sites);
    }
    catch (InvalidValueException $e) {
      $printer->error($e->getMessage());
      return static::INVALID;
    }
  }

  /**
   * Names the site if there are others, as any address leads to some site.
   */
  private function tellSite(Output $output): void {
    $kernel = $this->services->get('kernel');
    $name = basename($kernel->getSitePath());
    try {
      $folders = is_file("{$kernel->getAppRoot()}/sites/sites.php") ? Sites::folders($kernel->getAppRoot()) : [];
    }
    catch (InvalidValueException) {
      // A sites.php may count on a real request.
      return;
    }
    $host = (string) $this->services->get('request_stack')->getCurrentRequest()?->getHost();
    $fits = fn (string $known): bool => str_ends_with(".$host", ".$known") || str_ends_with($known, ".$host");
    $isStray = $name === 'default' && $host !== 'localhost' && !array_filter($folders[$name] ?? [], $fits);
    if (count($folders) > 1 && isset($folders[$name])) {
      $this->nameSite($isStray ? rtrim("default, as no other has the address $host. " . Sites::guess($host, $folders)) : $name, $output);
    }
  }

}
