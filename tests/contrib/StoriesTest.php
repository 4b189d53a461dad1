<?php

declare(strict_types=1);

namespace Drucron\Tests\Contrib;

use Drucron\Tests\System\Stories\StoryTestCase;

/**
 * Stories about the backlogs of the real modules.
 */
final class StoriesTest extends StoryTestCase {

  protected const BACKLOGS = ['advancedqueue', 'purge', 'scheduler', 'search_api', 'simplenews'];
  protected const MODULES = [...self::BACKLOGS, 'purge_processor_cron', 'drucron_story_test'];
  protected const ADAPTERS = ['drucron_backlogs'];

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->requireContrib(...self::BACKLOGS);
    $this->requireCommand('drush');
  }

}
