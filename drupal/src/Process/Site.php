<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drupal\Core\DrupalKernel;
use Drupal\Core\DrupalKernelInterface;
use Drupal\Core\Site\Settings;
use Symfony\Component\HttpFoundation\Request;

/**
 * Boots Drupal for a process that neither Drush nor dr has started.
 */
final class Site {

  /**
   * Boots the site whose root is the working directory.
   *
   * @param \Composer\Autoload\ClassLoader $loader
   *   What its autoload.php returns.
   * @param string $uri
   *   Its address, for links.
   * @param string|null $sitePath
   *   Such as "sites/default"; NULL to go by the address.
   */
  public static function boot(object $loader, string $uri, ?string $sitePath = NULL): DrupalKernel {
    $root = (string) getcwd();
    $uri = rtrim(str_contains($uri, '://') ? $uri : "http://$uri", '/') . '/';
    $request = Request::create($uri, server: [
      'SCRIPT_FILENAME' => "$root/index.php",
      'SCRIPT_NAME' => parse_url($uri, PHP_URL_PATH) . 'index.php',
    ] + $_SERVER);
    // Many a settings.php reads the host from $_SERVER.
    $request->overrideGlobals();

    $kernel = new DrupalKernel('prod', $loader, TRUE, $root);
    DrupalKernel::bootEnvironment($root);
    self::failOnExceptions();
    $kernel->setSitePath($sitePath ?? DrupalKernel::findSitePath($request, TRUE, $root));
    Settings::initialize($root, $kernel->getSitePath(), $loader);
    $kernel->boot();
    $kernel->preHandle($request);
    $kernel->getContainer()->get('router.request_context')->fromRequest($request);
    return $kernel;
  }

  /**
   * Turns off what older Drupals would run when the kernel terminates.
   */
  public static function stopAutomatedCron(DrupalKernelInterface $kernel): void {
    $GLOBALS['config']['automated_cron.settings']['interval'] = 0;
    $kernel->getContainer()->get('config.factory')->reset('automated_cron.settings');
  }

  /**
   * Replaces Drupal's handler, which would print a web page and exit with 0.
   */
  public static function failOnExceptions(): void {
    set_exception_handler(static function (\Throwable $error): never {
      fwrite(STDERR, $error::class . ": {$error->getMessage()}\n");
      exit(1);
    });
  }

}
