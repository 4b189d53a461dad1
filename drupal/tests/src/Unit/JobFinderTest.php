<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Unit;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Triage\JobFinder;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\TestCase;

/**
 * Tests how typed names lead to jobs.
 *
 * @group drucron
 */
#[Group('drucron')]
final class JobFinderTest extends TestCase {

  private const IDS = [
    'system_cron',
    'locale_cron',
    'node_cron:A::index',
    'node_cron:B::prune',
    'queue:locale',
    'queue:media_entity_thumbnail',
    'queue:Mail',
    'queue:mail',
    'queue:7',
  ];

  /**
   * A name that fits one job finds it.
   */
  public function testFound(): void {
    $names = [
      'system_cron' => [
        'system_cron',
        'system',
        ' System ',
        'SYSTEM CRON',
        'system-cron',
        'system_cron()',
        "system\u{A0}\r",
      ],
      'queue:media_entity_thumbnail' => ['media_entity_thumbnail', 'Queue: Media entity thumbnail'],
      'node_cron:B::prune' => ['node_cron:b::prune'],
      'queue:Mail' => ['Mail', 'queue:Mail'],
      'queue:7' => ['7'],
    ];
    foreach ($names as $id => $spellings) {
      foreach ($spellings as $typed) {
        $this->assertSame($id, JobFinder::match($typed, self::IDS), $typed);
      }
    }
  }

  /**
   * Any other is refused, with what may have been meant.
   */
  public function testRefused(): void {
    $messages = [
      'locale' => '"locale" could be locale_cron or queue:locale.',
      'node' => '"node" could be node_cron:A::index or node_cron:B::prune.',
      'MAIL' => '"MAIL" could be queue:Mail or queue:mail.',
      'sytsem' => 'There is no job "sytsem". Did you mean system_cron?',
      'thumbnail' => 'There is no job "thumbnail". Did you mean queue:media_entity_thumbnail?',
      'zebra crossing' => 'There is no job "zebra crossing". drucron:status lists the jobs.',
      '' => 'There is no job "". drucron:status lists the jobs.',
    ];
    foreach ($messages as $typed => $message) {
      try {
        $this->fail('Found ' . JobFinder::match($typed, self::IDS));
      }
      catch (InvalidValueException $e) {
        $this->assertSame($message, $e->getMessage());
      }
    }
  }

}
