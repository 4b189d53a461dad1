<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\InvalidValueException;
use Symfony\Component\Console\Command\Command;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\Console\Output\OutputInterface;

/**
 * The base of every command, the same under Drush, dr and bin/drucron.
 *
 * Its configure() must not use what the constructor is given.
 */
abstract class DrucronCommand extends Command {

  /**
   * Does the work, and returns the exit code.
   *
   * @throws \Drupal\drucron\InvalidValueException
   *   Is shown as an error, with the exit code INVALID.
   */
  abstract protected function perform(Input $input, Output $output): int;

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
  public function execute(InputInterface $input, OutputInterface $output): int {
    $printer = new Output($input, $output);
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
