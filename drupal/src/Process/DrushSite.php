<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Composer\Autoload\ClassLoader;
use Drupal\Core\DrupalKernelInterface;
use Drush\Application;
use Drush\Boot\DrupalBootLevels;
use Drush\Config\Environment;
use Drush\Drush;
use Drush\Preflight\Preflight;
use Drush\Runtime\DependencyInjection;
use Drush\Runtime\Runtime;
use Symfony\Component\Console\Event\ConsoleCommandEvent;
use Symfony\Component\Console\Input\ArgvInput;
use Symfony\Component\Console\Output\ConsoleOutput;
use Symfony\Component\Filesystem\Path;

/**
 * Boots Drupal under Drush's functions, container and logger.
 *
 * Drush's list of commands would take most of the time, and no job needs it.
 */
final class DrushSite {

  /**
   * Boots the site that the command line in $_SERVER is about.
   *
   * @phpstan-param array<string, mixed> $options
   * @phpstan-param \Symfony\Component\Console\Output\OutputInterface::VERBOSITY_* $verbosity
   */
  public static function boot(ClassLoader $loader, string $uri, array $options, int $verbosity): DrupalKernelInterface {
    $vendor = dirname((string) (new \ReflectionClass(Drush::class))->getFileName(), 4);
    $environment = new Environment(Path::getHomeDirectory(), is_dir($_SERVER['PWD'] ?? '') ? $_SERVER['PWD'] : (string) getcwd(), "$vendor/autoload.php");
    $environment->setConfigFileVariant(Drush::getMajorVersion());
    $environment->setLoader($loader);
    $environment->applyEnvironment();
    $preflight = new Preflight($environment);
    $preflight->preflight($_SERVER['argv']);
    $preflight->loadSymfonyCompatabilityAutoloader();
    // A batch would pass the supervisor's options on to its own command.
    $preflight->config()->set('runtime.options', []);

    $application = new Application('Drush', Drush::getVersion());
    $input = new ArgvInput([$_SERVER['argv'][0], 'core:cron']);
    $input->setInteractive(FALSE);
    $output = new ConsoleOutput();
    $wiring = new DependencyInjection();
    $wiring->desiredHandlers(['errorHandler', 'shutdownHandler']);
    $wiring->installHandlers($wiring->initContainer($application, $preflight->config(), $input, $output, $loader, $preflight->drupalFinder(), $preflight->aliasManager()));
    $application->configureGlobalOptions();
    $input->bind($application->getDefinition());
    foreach (array_intersect_key($options, $input->getOptions()) as $name => $value) {
      $input->setOption($name, $value);
    }
    Drush::service('globalOptionsEventListener')->handleCommandEvent(new ConsoleCommandEvent(NULL, $input, $output));
    Drush::aliasManager()->getSelf()->setUri($uri);
    $application->refineUriSelection($environment->cwd());

    Drush::bootstrapManager()->bootstrapToPhaseIndex(DrupalBootLevels::CONFIGURATION);
    Site::failOnExceptions();
    $boot = Drush::bootstrap();
    $boot->getKernel()->boot()->preHandle($boot->getRequest());
    $boot->setPhase(DrupalBootLevels::FULL);
    $output->setVerbosity($verbosity);
    return $boot->getKernel();
  }

  /**
   * Says that the coming exit is a good one. Drush terminates the kernel then.
   */
  public static function complete(): void {
    Runtime::setCompleted();
  }

}
