<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\Core\DrupalKernelInterface;
use Drupal\Core\Extension\ModuleHandlerInterface;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\Core\Update\UpdateHookRegistry;
use Drupal\Core\Update\UpdateRegistry;
use Drupal\drucron\Availability;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Says why the commands must not run jobs.
 */
final class Readiness {

  public const MAINTENANCE = 'The site is in maintenance mode.';
  public const UPDATES = 'Database updates are pending.';

  public function __construct(
    private readonly Availability $availability,
    private readonly KeyValueFactoryInterface $keyValue,
    private readonly ModuleHandlerInterface $modules,
    private readonly UpdateHookRegistry $updates,
    private readonly UpdateRegistry $postUpdates,
    private readonly string $root,
    private readonly DrupalKernelInterface $kernel,
  ) {}

  /**
   * The same for a site on which the module is not installed.
   */
  public static function withoutModule(ContainerInterface $site): self {
    $kernel = $site->get('kernel');
    return new self(new Availability('', Availability::WIRING_VERSION), $site->get('keyvalue'), $site->get('module_handler'), $site->get('update.update_hook_registry'), $site->get('update.post_update_registry'), $kernel->getAppRoot(), $kernel);
  }

  /**
   * What no option can override, or NULL.
   */
  public function obstacle(): ?string {
    $problem = $this->availability->extensionProblem();
    $owner = $this->availability->cronOwner();
    return match (TRUE) {
      $problem !== NULL => "$problem \"php --ini\" shows where this PHP's extensions are set.",
      $owner !== NULL => "Another module owns cron ($owner), and would run the same jobs. Uninstall it first.",
      $this->availability->isOutdated() => Availability::OUTDATED,
      default => NULL,
    };
  }

  /**
   * Whether the site is in maintenance mode now, whatever has been cached.
   */
  public function inMaintenance(): bool {
    return (bool) $this->keyValue->get('state')->get('system.maintenance_mode');
  }

  /**
   * Whether update.php has anything to do.
   */
  public function hasPendingUpdates(): bool {
    // The cached container has core read the release that it was built on.
    if ($this->root !== $this->kernel->getAppRoot()) {
      return !is_dir($this->root) || $this->namesPendingUpdates();
    }
    // Install files count on it.
    require_once "$this->root/core/includes/install.inc";
    $versions = array_intersect_key($this->updates->getAllInstalledVersions(), $this->modules->getModuleList());
    foreach (array_keys($versions) as $module) {
      $this->modules->loadInclude($module, 'install');
    }
    foreach ($versions as $module => $version) {
      if (max([$version, ...$this->updates->getAvailableUpdates($module)]) > $version) {
        return TRUE;
      }
    }
    return $this->postUpdates->getPendingUpdateFunctions() !== [];
  }

  /**
   * The same from the text of this release's files, which must not be loaded.
   */
  private function namesPendingUpdates(): bool {
    $applied = (array) $this->keyValue->get('post_update')->get('existing_updates');
    foreach (array_intersect_key($this->updates->getAllInstalledVersions(), $this->modules->getModuleList()) as $module => $version) {
      $path = "{$this->kernel->getAppRoot()}/{$this->modules->getModule($module)->getPath()}/$module";
      preg_match_all("/^function {$module}_update_(\d+)\(/m", (string) @file_get_contents("$path.install"), $numbers);
      preg_match_all("/^function ({$module}_post_update_\w+)\(/m", (string) @file_get_contents("$path.post_update.php"), $names);
      if (max([$version, ...$numbers[1]]) > $version || array_diff($names[1], $applied)) {
        return TRUE;
      }
    }
    return FALSE;
  }

}
