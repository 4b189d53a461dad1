<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Hook;

use Drupal\advancedqueue\Plugin\AdvancedQueue\Backend\Database;
use Drupal\Core\Hook\Attribute\Hook;
use Drupal\drucron_backlogs\AdvancedQueue\Backend;

/**
 * Puts the adapter's backend in the place of Advanced Queue's.
 */
final class BackendHooks {

  /**
   * Implements hook_advancedqueue_backend_info_alter().
   *
   * @phpstan-param array<string, array<string, mixed>> $backends
   */
  #[Hook('advancedqueue_backend_info_alter')]
  public function alter(array &$backends): void {
    if (($backends['database']['class'] ?? NULL) === Database::class) {
      $backends['database']['class'] = Backend::class;
    }
  }

}
