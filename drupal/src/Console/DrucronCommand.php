<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\Availability;
use Drupal\drucron\InvalidValueException;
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
    foreach (array_keys($services->get('module_handler')->getModuleList()) as $name) {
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
    if (!$this->get(Availability::class)->isContainerCurrent()) {
      $printer->error(Availability::OUTDATED);
      return self::REFUSED;
    }
    try {
      $printer->checkFormat();
      return $this->perform(new Input($input), $printer);
    }
    catch (InvalidValueException $e) {
      $printer->error($e->getMessage());
      return static::INVALID;
    }
  }

}
