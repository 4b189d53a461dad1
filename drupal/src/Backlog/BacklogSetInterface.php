<?php

declare(strict_types=1);

namespace Drupal\drucron\Backlog;

/**
 * A service with the tag "drucron.backlog" whose backlogs depend on the site.
 */
interface BacklogSetInterface {

  /**
   * The backlogs, by the name that follows the tag's id, or '' for none.
   *
   * @phpstan-return array<string, \Drupal\drucron\Backlog\Backlog>
   */
  public function backlogs(): array;

}
