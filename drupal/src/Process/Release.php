<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drupal\Core\Asset\AssetQueryString;
use Drupal\Core\Cache\CacheBackendInterface;
use Drupal\Core\Config\DatabaseStorage as ConfigTable;
use Drupal\Core\Config\StorageInterface;
use Drupal\Core\DrupalKernelInterface;
use Drupal\Core\Extension\ExtensionPathResolver;
use Drupal\Core\Extension\ModuleHandlerInterface;
use Drupal\Core\KeyValueStore\DatabaseStorage as KeyValueTable;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Run\Readiness;

/**
 * Tells when a site has been deployed or reconfigured.
 */
final class Release {

  /**
   * The keys of state, and the configuration, that a survey depends on.
   */
  public const STATE = [
    'system.maintenance_mode',
    AssetQueryString::STATE_KEY,
    ManualRuns::STATE_KEY,
    Pauses::RESUMED_KEY,
  ];
  public const CONFIG = ['core.extension', 'drucron.jobs', 'drucron.settings', 'system.date'];

  public function __construct(
    private readonly DrupalKernelInterface $kernel,
    private readonly ModuleHandlerInterface $modules,
    private readonly KeyValueFactoryInterface $keyValue,
    private readonly StorageInterface $config,
    private readonly Pauses $pauses,
    private readonly Readiness $readiness,
    private readonly ExtensionPathResolver $paths,
    private readonly CacheBackendInterface $cache,
  ) {}

  /**
   * Whether update.php has anything to do.
   *
   * To find out, core searches the site's folders, which takes longer than an
   * idle run. So "no" is remembered for as long as all that it rests on stays.
   */
  public function hasPendingUpdates(): bool {
    $themes = array_keys($this->config->read('core.extension')['theme'] ?? []);
    $key = 'drucron.updated.' . md5(serialize([
      $this->fingerprint(),
      self::sum($this->kernel->getAppRoot(), array_map(fn (string $theme): string => @$this->paths->getPath('theme', $theme) . "/$theme.post_update.php", $themes)),
      $this->keyValue->get('system.schema')->getAll(),
      $this->keyValue->get('post_update')->get('existing_updates'),
    ]));
    if ($this->cache->get($key)) {
      return FALSE;
    }
    $arePending = $this->readiness->hasPendingUpdates();
    if (!$arePending) {
      $this->cache->set($key, TRUE, time() + 3600);
    }
    return $arePending;
  }

  /**
   * Text that changes with any file that can bring a database update.
   */
  public function fingerprint(): string {
    $files = self::siteFiles($this->kernel->getSitePath());
    foreach ($this->modules->getModuleList() as $name => $module) {
      array_push($files, "{$module->getPath()}/$name.install", "{$module->getPath()}/$name.post_update.php");
    }
    return self::sum($this->kernel->getAppRoot(), $files);
  }

  /**
   * Text that changes with the jobs or the code, for a process that grows old.
   *
   * @param string $root
   *   Drupal's root, which may be behind a link to the current release.
   */
  public function revision(string $root): string {
    return md5(serialize([
      self::revisionOfFiles($root, $this->kernel->getSitePath()),
      $this->keyValue->get('state')->getMultiple(self::STATE),
      $this->config->readMultiple(self::CONFIG),
      $this->pauses->all(),
    ]));
  }

  /**
   * Whether the rest of that is in core's tables, where Vigil can read it.
   */
  public function isInTables(): bool {
    return $this->keyValue->get('state') instanceof KeyValueTable && $this->config instanceof ConfigTable;
  }

  /**
   * The part of that which needs no database.
   */
  public static function revisionOfFiles(string $root, string $folder): string {
    return self::sum($root, [...self::siteFiles($folder), '../drucron.yml', 'drucron.yml', "$folder/drucron.yml"]);
  }

  /**
   * The files that a deployment in place changes, from Drupal's root.
   *
   * @phpstan-return list<string>
   */
  private static function siteFiles(string $folder): array {
    return [
      "$folder/settings.php",
      '../vendor/composer/installed.php',
      'vendor/composer/installed.php',
    ];
  }

  /**
   * A sum of where a root leads, and of the age and size of files in it.
   *
   * @phpstan-param list<string> $files
   */
  private static function sum(string $root, array $files): string {
    // PHP would remember where a link led before.
    clearstatcache(TRUE);
    $marks = array_map(fn (string $file): string => is_file("$root/$file") ? filemtime("$root/$file") . '/' . filesize("$root/$file") : '', $files);
    return md5(realpath($root) . implode(' ', $marks));
  }

}
