<?php

declare(strict_types=1);

namespace Drupal\drucron_atomic\Hook;

use Drupal\Core\Hook\Attribute\Hook;
use Drupal\drucron_atomic\SideEffects;

/**
 * The module's hooks.
 */
final class AtomicHooks {

  public function __construct(private readonly SideEffects $sideEffects) {}

  /**
   * Implements hook_mail_alter().
   *
   * The mail goes out now. Held until the commit, it would be lost if it could
   * not be sent then, since its worker had been told that it was.
   */
  #[Hook('mail_alter')]
  public function mailAlter(): void {
    $this->sideEffects->note(SideEffects::MAIL);
  }

}
