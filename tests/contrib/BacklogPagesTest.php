<?php

declare(strict_types=1);

namespace Drucron\Tests\Contrib;

use Drucron\Tests\System\Support\AdapterTestCase;

/**
 * The modules' backlogs on the pages.
 */
final class BacklogPagesTest extends AdapterTestCase {

  /**
   * Tests their names, a failed job's error and link, and the bar of a reindex.
   */
  public function testOverview(): void {
    $this->site->install('drucron_ui');
    try {
      $this->work('jobs', [['id' => 'bad', 'do' => 'throw']]);
      $this->work('articles', 3);
      $this->site->cron();
      $this->work('article', 'New');
      $admin = $this->site->admin();
      $page = html_entity_decode((string) $admin->get('/admin/config/system/cron/drucron')->getBody(), ENT_QUOTES);
      $texts = [
        'Advanced Queue: Default keeps 1 item that failed',
        'The last error: Scripted failure of bad.',
        'Search API: ',
        'Purge: Invalidations',
        'Scheduler: Scheduled content',
        '<progress max="4" value="3"',
        '3 of 4 done',
      ];
      array_map(fn (string $text) => $this->assertStringContainsString($text, $page), $texts);
      $this->assertStringNotContainsString('drucron backlogs: backlog', $page);
      $this->assertSame(1, preg_match('~href="(/admin/config/system/queues[^"]*)">Its module~', $page, $link));
      $this->assertSame(200, $admin->get($link[1])->getStatusCode());
    }
    finally {
      $this->site->uninstall('drucron_ui');
    }
  }

}
