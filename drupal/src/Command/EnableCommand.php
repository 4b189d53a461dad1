<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\SwitchCommand;
use Symfony\Component\Console\Attribute\AsCommand;

/**
 * Turns jobs on.
 */
#[AsCommand(name: 'drucron:enable', description: 'Turn jobs on.')]
final class EnableCommand extends SwitchCommand {

  /**
   * {@inheritdoc}
   */
  protected function enables(): bool {
    return TRUE;
  }

}
