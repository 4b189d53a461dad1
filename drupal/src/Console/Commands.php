<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Psr\Container\ContainerInterface;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Command\Command;
use Symfony\Component\Console\Command\LazyCommand;

/**
 * Lists src/Command for the applications that do not look there as dr does.
 */
final class Commands {

  /**
   * The commands, each of which is built only when it is used.
   *
   * @return list<\Symfony\Component\Console\Command\Command>
   *   One for each class that is a service.
   */
  public static function all(ContainerInterface $container): array {
    $commands = [];
    foreach (scandir(dirname(__DIR__) . '/Command') ?: [] as $file) {
      $class = 'Drupal\drucron\Command\\' . basename($file, '.php');
      if (str_ends_with($file, 'Command.php') && $container->has($class)) {
        $about = (new \ReflectionClass($class))->getAttributes(AsCommand::class)[0]->newInstance();
        $commands[] = new LazyCommand($about->name, [], (string) $about->description, FALSE, fn (): Command => $container->get($class));
      }
    }
    return $commands;
  }

}
