<?php

declare(strict_types=1);

namespace Drucron\Tests\Contrib;

use Drucron\Tests\System\Support\ContribTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Real modules get the same results from each trigger as from core's cron.
 */
final class SameResultsTest extends ContribTestCase {

  private const URI = '--uri=https://example.test';

  /**
   * The runs after which core has nothing left: hooks follow up on queues.
   */
  private const RUNS = 2;

  /**
   * Compares every trigger, without and with the adapters, to "drush cron".
   */
  public function testEveryTrigger(): void {
    $this->requireCommand('drush');
    $this->site->uninstall('drucron');
    $this->assertSame('Drupal\Core\Cron', str_replace('\ProxyClass', '', $this->site->evaluate('return Drupal::service("cron")::class')));
    $core = $this->resultsOf(fn () => $this->site->start('drush', self::URI, 'cron')->succeed());
    $this->assertSame(['later'], $core['still scheduled']);
    $this->assertSame(['queued' => 0, 'processing' => 0, 'success' => 12, 'failure' => 1], $core['jobs']);
    $this->assertSame([[20, FALSE, 0]], $core['feeds']);
    $this->assertCount(5, $core['sitemap before its rebuild']);
    $this->assertCount(26, $core['published']);
    $this->assertSame($core['published'], $core['sitemap']);
    $this->assertSame($core['published'], array_keys(array_filter($core['indexed'])));

    $differences = [];
    foreach (['drucron', 'drucron_backlogs'] as $module) {
      $this->site->install($module);
      foreach ($this->triggers() as $name => $trigger) {
        $results = $this->resultsOf($trigger);
        $differences["$name, with $module"] = array_filter($results, fn (mixed $value, string $key) => $value !== $core[$key], ARRAY_FILTER_USE_BOTH);
      }
    }
    $this->assertSame([], array_filter($differences));
  }

  /**
   * What runs cron once, by name.
   */
  private function triggers(): array {
    $path = $this->site->cronPath();
    return array_filter([
      'drush cron' => fn () => $this->site->start('drush', self::URI, 'cron')->succeed(),
      'drush drucron:run' => fn () => $this->site->start('drush', self::URI, 'drucron:run', '--workers=3')->wait(),
      'drush drucron:work' => fn () => $this->round('drush', self::URI),
      'bin/drucron drucron:run' => fn () => $this->command('run')->wait(),
      'bin/drucron drucron:work' => fn () => $this->round('php', self::BIN, "--root={$this->site->directory}/web", self::URI),
      'dr cron' => file_exists("{$this->site->directory}/dr") ? fn () => $this->site->start('dr', 'cron')->succeed() : NULL,
      '/cron/KEY' => fn () => $this->assertSame(204, $this->site->http()->get($path)->getStatusCode()),
      'Automated Cron' => $this->visit(...),
    ]);
  }

  /**
   * Has Automated Cron run after a page.
   */
  private function visit(): void {
    $this->site->evaluate('
      Drupal::service("module_installer")->install(["automated_cron"]);
      Drupal::configFactory()->getEditable("automated_cron.settings")->set("interval", 0)->save();
      Drupal::state()->delete("system.cron_last")');
    $this->site->addSettings('$config["automated_cron.settings"]["interval"] = PHP_SAPI === "cli" ? 0 : 3600');
    $this->site->http()->get('/user/login?' . hrtime(TRUE));
    Wait::until(fn () => $this->site->cronLast() && !$this->site->value('SELECT COUNT(*) FROM drucron_owner'), 'Automated Cron');
  }

  /**
   * Lets a supervisor have one round of hooks, and work all that it can.
   */
  private function round(string ...$console): void {
    $this->site->evaluate('Drupal::state()->delete("system.cron_last"); Drupal::database()->delete("drucron_schedule")->execute()');
    $work = $this->site->start(...$console, ...['drucron:work']);
    $isBusy = fn () => $this->site->value('
      SELECT (SELECT COUNT(*) FROM queue WHERE expire = 0) + (SELECT COUNT(*) FROM drucron_owner) +
      (SELECT COUNT(*) FROM advancedqueue WHERE state = ?)', 'queued');
    Wait::until(fn () => $this->site->cronLast() && !$isBusy(), $work->describe(...));
    $work->signal(SIGTERM);
    $work->succeed();
  }

  /**
   * Gives every module work, runs cron, and says what has come of it.
   */
  private function resultsOf(\Closure $trigger): array {
    $this->startAfresh();
    $this->site->sql('DELETE FROM watchdog');
    $this->site->evaluate('
      $work = Drupal\drucron_contrib_test\Work::class;
      $work::articles(5);
      $work::article("due", ["status" => 0, "publish_on" => time() - 5]);
      $work::article("expired", ["unpublish_on" => time() - 5]);
      $work::article("later", ["status" => 0, "publish_on" => time() + 86400]);
      $work::jobs($args[0]);
      $work::feed(20)', [...self::items('j', 12), ['id' => 'bad', 'do' => 'throw']]);
    array_map($trigger, range(1, self::RUNS));
    // XML sitemap can miss what changes during or after its batch, as the feed
    // does under core's Drush. So only what was there before counts.
    $regenerated = array_values(preg_grep('/^n/', $this->work('results')['sitemap']));

    // A supervisor works queues beside hooks, and the module's regeneration
    // and rebuild write the same files under different locks.
    $this->site->addSettings('$config["xmlsitemap.settings"]["disable_cron_regeneration"] = TRUE');
    // Only the rebuild brings these links back.
    $this->site->sql("UPDATE xmlsitemap SET access = 0 WHERE type = 'node'");
    $this->site->evaluate('Drupal::state()->set("xmlsitemap_rebuild_needed", TRUE)');
    $this->site->enqueue('a', [
      'id' => 'rebuild',
      'do' => 'php xmlsitemap_run_unprogressive_batch("xmlsitemap_rebuild_batch", ["node"], TRUE)',
    ]);
    $trigger();
    $problems = $this->site->sql('SELECT message, variables FROM watchdog WHERE severity <= 4 ORDER BY wid');
    $text = fn (array $row) => strtr($row['message'], array_filter((array) unserialize($row['variables'], ['allowed_classes' => FALSE]), is_scalar(...)));
    return $this->work('results') + [
      'sitemap before its rebuild' => $regenerated,
      'deliveries of jobs' => $this->stage->started('advancedqueue'),
      'rebuilds' => [count($this->stage->started(self::A)), count($this->stage->ended(self::A))],
      'problems' => array_map($text, $problems),
    ];
  }

}
