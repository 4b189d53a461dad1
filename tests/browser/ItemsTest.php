<?php

declare(strict_types=1);

namespace Drucron\Tests\Browser;

use PHPUnit\Framework\Attributes\DataProvider;

require_once __DIR__ . '/PageTestCase.php';

/**
 * One item is found, and dealt with.
 */
final class ItemsTest extends PageTestCase {

  /**
   * The backends whose items can be reached by their ids.
   */
  public static function backends(): array {
    $all = ['table' => [FALSE], 'Redis' => [TRUE]];
    return getenv('ALL_CASES') ? $all : array_slice($all, (int) getenv('TEST_SEED') % 2, 1);
  }

  /**
   * What is done to all failed items is done to those that were searched for.
   */
  public function testActOnSearch(): void {
    $browser = self::$browser;
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]]);
    $this->site->enqueue('a', ...array_map(fn (int $nid) => ['id' => "n$nid", 'do' => 'throw', 'nid' => $nid], [
      42,
      420,
      7,
    ]));
    $this->site->cron();
    $this->site->enqueue('a', ['id' => 'healthy', 'nid' => 7]);
    $browser->visit(self::QUEUE);
    $browser->enter('find', 'nid: 42');
    $browser->press('Retry all failed that match');
    $this->assertShows('Retried 1 item.', '1 item found');
    $this->assertSame(['n420', 'n7'], array_keys(array_filter($this->site->items('a'))));

    $browser->enter('find', 'nid: 7');
    foreach (['Cancel' => '2 items found', 'Discard' => '1 item found'] as $answer => $heading) {
      $browser->press('Discard all failed that match');
      $this->assertShows('nid: 7]');
      $browser->press($answer);
      $this->assertShows($heading);
    }
    $this->assertSame(['n42', 'n420', 'healthy'], array_keys($this->site->items('a')));
  }

  /**
   * Items are found, run first, retried and discarded.
   *
   * @dataProvider backends
   */
  #[DataProvider('backends')]
  public function testFindAndAct(bool $onRedis): void {
    $browser = self::$browser;
    if ($onRedis) {
      $this->site->install('drucron_platform_test');
      $this->site->addSettings('$settings["queue_default"] = "queue.platform_redis"');
    }
    $add = fn (array ...$payloads) => $this->site->evaluate('return array_map(Drupal::queue("drucron_test:a")->createItem(...), $args)', ...$payloads);
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]]);
    [$bad] = $add(
      ['id' => 'bad', 'do' => 'throw', 'times' => 1],
      ['id' => 'later', 'do' => 'delay 600', 'times' => 1],
      ['id' => 'never', 'do' => 'delay 600'],
      ['id' => 'foreign'],
    );
    $this->command('drain', self::A, '--items-limit=1')->wait();
    $this->site->evaluate('$queue = Drupal::queue("drucron_test:a"); $queue->createItem(["id" => "leased"]); $queue->claimItem(900)');
    $add(['id' => 'one'], ['id' => 'two', 'to' => "\0\xFF Zoë_100%@Example.test"], ['id' => 'three', 'to' => 'Zoëx100']);

    $open = function (string $text) use ($browser): void {
      $browser->visit(self::QUEUE);
      $browser->enter('find', $text);
      $this->assertShows('1 item found');
      $browser->screenshot('found');
      $browser->leaveBy('#drucron-items td a');
    };
    foreach (['scripted FAILURE', " #$bad "] as $text) {
      $open($text);
      $this->assertStringContainsString("Item $bad", $browser->text('h1'));
    }
    $browser->screenshot('item-actions');
    $open('"leased"');
    $browser->press('Retry');
    $this->assertShows('Left 1 item that a worker may have in hand');
    $open('never');
    $browser->press('Discard');
    $browser->press('Discard');
    $this->assertShows('Discarded 1 item.');
    $open('zoë_100%@example');
    $browser->press('Run first');
    $this->assertShows('Moved 1 item to the front');
    $this->command('drain', self::A)->succeed();

    $open('later');
    $browser->press('Retry');
    $this->command('drain', self::A)->succeed();
    $browser->visit(self::OVERVIEW);
    $browser->press('Retry');
    $this->assertShows('Retried 1 item.');
    $this->assertEnds(0, "drucron_test:a  ", $this->command('find', 'drucron_test:a', 'LEASED'));
    $this->assertEnds(1, 'No item was found.', $this->command('find', 'drucron_test:a', 'Scripted', 'failure'));
    $this->site->cron();
    $this->assertSame(['two', 'one', 'three', 'later', 'bad'], array_slice($this->stage->started('queue:'), 4));
    $this->site->evaluate('Drupal::queue("drucron_test:a")->deleteQueue()');
  }

}
