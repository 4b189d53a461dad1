<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Symfony\Component\Console\Attribute\AsCommand;

/**
 * Turns jobs off.
 */
#[AsCommand(name: 'drucron:disable', description: 'Turn jobs off.')]
final class DisableCommand extends EnableCommand {

  protected const ENABLES = FALSE;

}
