<?php

declare(strict_types=1);

namespace Drucron\Tests\Upgrade;

use Drucron\Tests\System\Support\UpgradeTestCase;
use Drucron\Tests\System\Support\Wait;
use Drupal\drucron_contrib_test\Work;
use Drupal\drucron_enqueue\Enqueuer;

/**
 * Release 3's groups, keys, held items and claims outlast the upgrade.
 */
final class FromRelease3Test extends UpgradeTestCase {

  private const HOOK = 'drucron_test_cron';
  private const ENQUEUER = '$enqueuer = Drupal::service(' . Enqueuer::class . '::class); $queue = "drucron_test:b";';

  /**
   * Takes any web request of the contributed modules.
   *
   * @var resource
   */
  private $proxy;

  /**
   * Works under release 3, is killed in the middle, upgrades, and goes on.
   */
  public function testUpgrade(): void {
    $this->assertSame('3.0.0', $this->site->evaluate('return phpversion("drucron")'));
    $stage = $this->site->stage;
    $this->site->install('drucron_test', 'drucron_enqueue_test', 'drucron_ui', 'drucron_alerts', 'drucron_atomic');
    // A later release cannot read its recorder, and so waits out its silence.
    $this->site->configure(['dead_after' => '2s', 'lock_timeout' => '10s'], [], ['a' => 600, 'b' => 600]);
    $processes = ($hasContrib = is_dir("{$this->site->directory}/web/modules/contrib/advancedqueue")) ? [$this->startBacklog()] : [];
    $open = $this->fillGroups();
    $stage->setHook(self::HOOK, ['php Drupal::queue("drucron_test:a")->createItem(["id" => "held"])', 'wait never'], 1);
    $processes[] = $this->command('run', self::HOOK);
    Wait::until(fn () => ($this->site->items('a')['held'] ?? 0) > 2e11, 'the held item');
    array_map(fn ($process) => $process->killAll(), $processes);

    $this->upgrade();
    $this->assertSame(['held' => 0], $this->site->items('a'));
    $this->assertSame([FALSE, TRUE], $this->site->evaluate(self::ENQUEUER . '
      $added = array_map(fn ($key) => $enqueuer->add($queue, ["id" => "new $key"], key: $key, group: $args[0]), ["open 2", "open 3"]);
      $enqueuer->findGroup($args[0])->close();
      return $added', $open));

    $all = ['held', 'done', 'closed', 'open 1', 'open 2', 'new open 3', ...($hasContrib ? ['claimed', 'behind'] : [])];
    $ended = fn () => [...$stage->ended('queue:drucron_test'), ...$stage->ended('advancedqueue')];
    Wait::until(
      fn () => $this->command('run')->wait() < 4 && count($ended()) >= count($all) && count($stage->notes('group')) === 2,
      fn () => json_encode([$ended(), $stage->notes('group')]),
    );
    $this->assertEqualsCanonicalizing($all, $ended());
    $this->assertEqualsCanonicalizing(
      ['Closed: 2 done, 0 failed, 0 discarded of 2', 'Open: 3 done, 0 failed, 0 discarded of 3'],
      $stage->notes('group'),
    );
    $this->assertSame([], $this->site->sql('SELECT name FROM queue'));
    $hasContrib || $this->markTestSkipped("The rest has passed, but a backlog's claims need DRUCRON_CONTRIB.");
  }

  /**
   * Leaves a closed group half done, and an open one with keys. Gives its id.
   */
  private function fillGroups(): int {
    $this->site->evaluate(self::ENQUEUER . '
      $enqueuer->addAll($queue, [["id" => "done"], ["id" => "closed"]], group: $group = $enqueuer->group("Closed"));
      $group->close()');
    $this->command('drain', 'drucron_test:b', '--items-limit=1')->wait();
    $this->assertSame(['done'], $this->site->stage->ended('queue:'));
    return $this->site->evaluate(self::ENQUEUER . '
      $enqueuer->addAll($queue, [["id" => "open 1"], ["id" => "open 2"]], key: fn ($part) => $part["id"], group: $group = $enqueuer->group("Open"));
      return $group->id');
  }

  /**
   * Starts a process that stays in a job of Advanced Queue.
   */
  private function startBacklog(): object {
    $this->proxy = stream_socket_server('tcp://127.0.0.1:0');
    $this->site->addSettings('$settings["http_client_config"]["proxy"] = "http://' . stream_socket_get_name($this->proxy, FALSE) . '"');
    $this->site->install('drucron_contrib_test', 'drucron_backlogs');
    $jobs = [['id' => 'claimed', 'do' => 'wait never', 'times' => 1], ['id' => 'behind']];
    $this->site->evaluate(Work::class . '::configure(); ' . Work::class . '::jobs($args)', ...$jobs);
    $drain = $this->command('drain', 'backlog:advancedqueue:default');
    Wait::until(fn () => $this->site->stage->started('advancedqueue'), $drain->describe(...));
    $this->assertSame('1', $this->site->value('SELECT COUNT(*) FROM drucron_backlogs_held WHERE items IS NOT NULL'));
    return $drain;
  }

}
