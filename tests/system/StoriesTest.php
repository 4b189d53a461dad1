<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Stories\StoryTestCase;

/**
 * Stories about the backlogs that a site's own module declares.
 */
final class StoriesTest extends StoryTestCase {

  protected const BACKLOGS = ['outbox:bulk', 'outbox:single', 'outbox:counted'];

}
