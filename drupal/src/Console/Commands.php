<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\Availability;
use Psr\Container\ContainerInterface;
use Symfony\Component\Console\Command\Command;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Output\OutputInterface;

/**
 * Lists src/Command for the applications that do not look there as dr does.
 */
final class Commands {

  /**
   * The commands, whose services are built only when one of them runs.
   *
   * @return list<\Symfony\Component\Console\Command\Command>
   *   One for each class that is a service.
   */
  public static function all(ContainerInterface $container): array {
    $commands = [];
    foreach (scandir(dirname(__DIR__) . '/Command') ?: [] as $file) {
      $class = 'Drupal\drucron\Command\\' . basename($file, '.php');
      if (str_ends_with($file, 'Command.php') && $container->has($class)) {
        // Drush reads every definition on every call, even of a LazyCommand.
        $command = (new \ReflectionClass($class))->newInstanceWithoutConstructor();
        (new \ReflectionMethod(Command::class, '__construct'))->invoke($command);
        $commands[] = $command->setCode(function (InputInterface $input, OutputInterface $output) use ($container, $class): int {
          if (!$container->get(Availability::class)->isContainerCurrent()) {
            (new Output($input, $output))->error(Availability::OUTDATED);
            return JobCommand::REFUSED;
          }
          return $container->get($class)->execute($input, $output);
        });
      }
    }
    return $commands;
  }

}
