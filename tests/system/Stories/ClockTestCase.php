<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Stories;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Site;

/**
 * A test of seeded stories, on a site whose clock can leap.
 */
abstract class ClockTestCase extends JobCommandTestCase {

  /**
   * Without STORIES, the seed picks among so many, each of which has passed.
   */
  private const USUAL = 42;

  /**
   * The site's clock.
   */
  protected static Clock $clock;

  /**
   * {@inheritdoc}
   */
  public static function setUpBeforeClass(): void {
    self::$clock = new Clock(new Site(getenv('DRUCRON_SITE')));
  }

  /**
   * {@inheritdoc}
   */
  public static function tearDownAfterClass(): void {
    self::$clock->remove();
    (new Site(getenv('DRUCRON_SITE')))->uninstall('drucron_story_test', 'drucron_enqueue_test', 'drucron_enqueue', 'drucron_atomic');
  }

  /**
   * The days that hold so many STORIES from TEST_SEED on, or else one day.
   */
  protected static function numbers(int $storiesEach): array {
    $first = getenv('STORIES') ? (int) getenv('TEST_SEED') : (int) getenv('TEST_SEED') % self::USUAL;
    $numbers = range(intdiv($first, $storiesEach), intdiv($first + max((int) getenv('STORIES'), 1) - 1, $storiesEach));
    $name = fn (int $number) => sprintf('stories %d to %d', $number * $storiesEach, ($number + 1) * $storiesEach - 1);
    return array_combine(array_map($name, $numbers), array_chunk($numbers, 1));
  }

}
