<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

/**
 * A test of drucron_backlogs with the real modules.
 */
abstract class AdapterTestCase extends ContribTestCase {

  protected const INDEX = 'backlog:search_api:articles';
  protected const JOBS = 'backlog:advancedqueue:default';
  protected const MAILS = 'backlog:simplenews';
  protected const PURGE = 'backlog:purge';
  protected const SCHEDULER = 'backlog:scheduler';

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->site->install('drucron_backlogs');
    $this->site->sql('DELETE FROM drucron_backlogs_held');
  }

  /**
   * Starts a supervisor, and waits until its first round of hooks is over.
   */
  protected function idleSupervisor(): Process {
    $work = $this->command('work', '--workers=4');
    Wait::until($this->site->cronLast(...), $work->describe(...));
    return $work;
  }

  /**
   * One figure of the status, for each backlog.
   */
  protected function backlogs(string $figure, string $list = 'queues'): array {
    $figures = array_column(json_decode($this->command('status', '--format=json')->succeed(), TRUE)[$list], $figure, 'id');
    return array_filter($figures, fn (string $id) => str_starts_with($id, 'backlog:'), ARRAY_FILTER_USE_KEY);
  }

  /**
   * Asserts that there are so many ids, and none twice.
   */
  protected function assertEachOnce(int $count, array $ids, string $message = ''): void {
    $this->assertSame([$count, $count], [count($ids), count(array_unique($ids))], $message);
  }

}
