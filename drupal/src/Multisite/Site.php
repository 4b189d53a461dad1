<?php

declare(strict_types=1);

namespace Drupal\drucron\Multisite;

use Drupal\Core\DrupalKernel;
use Symfony\Component\HttpFoundation\Request;

/**
 * One of a code base's sites, which need not be able to boot.
 */
final class Site {

  /**
   * Constructs it.
   *
   * @param string $name
   *   Its folder's name, or its address without the scheme.
   * @param string|null $folder
   *   Such as "sites/default"; NULL if only its address is known.
   * @param string $uri
   *   Such as "http://example.com".
   */
  public function __construct(public readonly string $name, public readonly ?string $folder, public readonly string $uri) {}

  /**
   * The folder that Drupal serves an address from, such as "sites/default".
   */
  public static function folderOf(string $root, string $uri): string {
    $uri = rtrim(str_contains($uri, '://') ? $uri : "http://$uri", '/') . '/';
    return DrupalKernel::findSitePath(Request::create($uri, server: ['SCRIPT_NAME' => parse_url($uri, PHP_URL_PATH) . 'index.php']), TRUE, $root);
  }

  /**
   * Throws if a boot by its address would give another site, or none.
   */
  public function verify(string $root): void {
    if ($this->folder === NULL) {
      return;
    }
    if (!is_readable("$root/$this->folder/settings.php")) {
      throw new \RuntimeException("$this->folder/settings.php is missing, or this user may not read it.");
    }
    $served = self::folderOf($root, $this->uri);
    if (realpath("$root/$served") !== realpath("$root/$this->folder")) {
      throw new \RuntimeException(is_file("$root/sites/sites.php")
        ? "Its address $this->uri leads to $served. Give it one of its own in sites/sites.php."
        : 'There is no sites/sites.php, so Drupal serves sites/default alone.');
    }
  }

}
