<?php

declare(strict_types=1);

namespace Drucron\Prebuilt;

use Composer\InstalledVersions;

/**
 * The site's Composer project, by the path through which it was called.
 *
 * Deployments switch a link such as "current", and a supervisor follows them
 * only if the paths that it is given still go through that link.
 */
final class Project {

  /**
   * The project's folder, without links.
   */
  private readonly string $real;

  /**
   * The same folder, as the command line or the shell names it.
   */
  private readonly string $named;

  public function __construct(string $script) {
    $this->real = (string) realpath(InstalledVersions::getRootPackage()['install_path']);
    $path = str_starts_with($script, '/') ? $script : (getenv('PWD') ?: getcwd()) . "/$script";
    while ($path !== dirname($path) && realpath($path) !== $this->real) {
      $path = dirname($path);
    }
    $path = (string) preg_replace('#(/\.)+$#', '', $path);
    $this->named = realpath($path) === $this->real ? $path : $this->real;
  }

  /**
   * Whether a package is installed.
   */
  public function has(string $package): bool {
    return InstalledVersions::isInstalled($package) && InstalledVersions::getInstallPath($package) !== NULL;
  }

  /**
   * The folder of a package.
   */
  public function folderOf(string $package): string {
    $folder = $this->has($package) ? realpath((string) InstalledVersions::getInstallPath($package)) : FALSE;
    if ($folder === FALSE) {
      throw new \RuntimeException("The project in $this->real has no $package. Run composer install there.");
    }
    return str_starts_with($folder, "$this->real/") ? $this->named . substr($folder, strlen($this->real)) : $folder;
  }

}
