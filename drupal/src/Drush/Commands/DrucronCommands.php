<?php

declare(strict_types=1);

namespace Drupal\drucron\Drush\Commands;

use Drupal\drucron\Availability;
use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Drush\QueueRun;
use Drush\Commands\DrushCommands;
use Drush\Drush;
use Psr\Container\ContainerInterface;
use Symfony\Component\Console\Command\Command;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Output\OutputInterface;

/**
 * Hands src/Command to Drush, which only looks in this folder.
 */
final class DrucronCommands extends DrushCommands {

  /**
   * Called by Drush once Drupal has booted.
   */
  public static function create(ContainerInterface $container): DrushCommands {
    $commands = DrucronCommand::all($container);
    // Drush leaves it to each command to do nothing when asked to simulate.
    foreach (Drush::simulate() ? $commands : [] as $command) {
      $command->setCode(function (InputInterface $input, OutputInterface $output): int {
        $output->writeln('Nothing was done: the drucron commands cannot simulate.');
        return Command::INVALID;
      });
    }
    Drush::getApplication()->addCommands($commands);
    // Drush finds hooks on what is returned. Otherwise queue:run stays its own.
    $availability = $container->get(Availability::class);
    return $availability->extensionProblem() === NULL && !$availability->isOutdated() ? new QueueRun($container) : new self();
  }

}
