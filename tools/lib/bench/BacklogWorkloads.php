<?php

declare(strict_types=1);

namespace Drucron\Tools;

use Drupal\drucron_test\Stage;

/**
 * The backlogs of real modules, which need Drush and DRUCRON_CONTRIB.
 *
 * A row has drucron:work, core's "drush cron" every minute, and the module's
 * own command. The modules stay installed, so these workloads go last.
 */
final class BacklogWorkloads {

  /**
   * Directs the modules' work, and tells what they did.
   */
  private readonly Stage $stage;

  /**
   * Takes any web request that a module makes.
   *
   * @var resource
   */
  private $proxy;

  public function __construct(private readonly Site $site) {
    if (!is_dir("$site->dir/web/modules/contrib/simplenews") || !is_dir("$site->dir/vendor/drush/drush")) {
      throw new \RuntimeException('It needs DRUCRON_CONTRIB, and a DRUPAL_ROOT with Drush.');
    }
    require_once dirname(__DIR__, 3) . '/drupal/tests/modules/drucron_test/src/Stage.php';
    $this->stage = new Stage("$site->dir/drucron_test");
    $this->stage->clear();
    $this->proxy = stream_socket_server('tcp://127.0.0.1:0');
    $proxy = 'http://' . stream_socket_get_name($this->proxy, FALSE);
    file_put_contents("$site->dir/web/sites/default/settings.load.php", "\$settings['http_client_config']['proxy'] = '$proxy';\n", FILE_APPEND);
    $this->install();
    // Other workloads leave more nodes than Drupal can load to delete them.
    foreach (['node', 'node_field_data'] as $table) {
      $site->query("DELETE FROM $table WHERE type = 'page'");
    }
    $this->evaluate('Work::configure(); Drupal::configFactory()->getEditable("xmlsitemap.settings")->set("disable_cron_regeneration", TRUE)->save()');
    $this->evaluate('Work::clear()');
  }

  /**
   * How soon Purge sends a saved node's tags, and Scheduler publishes a node.
   */
  public function waking(): array {
    $supervisor = $this->start(2);
    $purged = $published = [];
    foreach (range(1, 5) as $round) {
      $due = time() + 4;
      $node = $this->evaluate("echo Work::article('due $round', ['status' => 0, 'publish_on' => $due])");
      $saved = microtime(TRUE);
      $purged[] = $this->await(fn () => in_array('node_list', array_column(array_filter($this->stage->journal('start', 'purge'), fn (array $line): bool => $line['time'] > $due - 4), 'id'), TRUE)) - $saved;
      $published[] = $this->await(fn () => $this->site->query('SELECT status FROM node_field_data WHERE nid = ?', [$node])->fetchColumn()) - $due;
      $this->await(fn () => in_array("node:$node", $this->stage->ended('purge'), TRUE));
      $this->stage->clear();
      usleep(random_int(1000000, 1500000));
    }
    $supervisor->stop();
    $this->evaluate('Work::article("due", ["status" => 0, "publish_on" => time() - 1])');
    $this->removeDrucron();
    $scheduler = $this->drush('scheduler:cron');
    $this->drush('p:processor-add', 'drush_purge_queue_work');
    $purge = $this->drush('p:queue-work');
    $core = $this->drush('cron');
    $this->install();
    $cells = fn (array $waits, float $own): string => sprintf('within %.1f s | within %.0f s | %.1f s after it is started', max($waits), 60 + $core, $own);
    return [
      "Purge sends a saved node's tags" => $cells($purged, $purge),
      'Scheduler publishes a node that is due' => $cells($published, $scheduler),
    ];
  }

  /**
   * Search API indexes 5,000 nodes.
   */
  public function indexing(): array {
    // In several processes, as saves get slower the more tags one has seen.
    array_map(fn () => $this->evaluate('Work::articles(500)'), range(1, 10));
    $this->evaluate('Drupal::service("purge.queue")->emptyQueue()');
    $this->stage->setHook('index', 'block 0.01');
    $reindex = fn () => $this->site->query('UPDATE search_api_item SET status = 1');
    $left = fn (): int => (int) $this->site->query('SELECT COUNT(*) FROM search_api_item WHERE status = 1')->fetchColumn();
    $this->removeDrucron();
    $own = $this->drush('search-api:index');
    $reindex();
    $core = self::everyMinute(5000, $this->drush('cron'), 5000 - $left());
    $this->install();
    $this->site->query('UPDATE search_api_item SET status = 0');
    $supervisor = $this->start(2);
    $started = microtime(TRUE);
    $reindex();
    $took = $this->await(fn (): bool => $left() === 0) - $started;
    $supervisor->stop();
    return ['Search API indexes 5,000 nodes of 10 ms' => sprintf("%.0f s, %.0f%% of the command's rate | %s | %.0f s", $took, 100 * $own / $took, $core, $own)];
  }

  /**
   * Advanced Queue works 2,000 jobs. The others' times are from 400.
   */
  public function jobs(): array {
    $add = fn (int $count) => $this->evaluate("Work::jobs(array_map(fn (\$n) => ['id' => \"j\$n\", 'do' => 'block 0.025'], range(1, $count)))");
    $this->removeDrucron();
    $add(400);
    $this->drush('cron');
    $core = 5 * $this->span('advancedqueue', 400);
    $add(400);
    $this->drush('advancedqueue:queue:process', 'default');
    $own = 5 * $this->span('advancedqueue', 400);
    $this->install();
    $supervisor = $this->start(8, ['backlog:advancedqueue:default' => ['concurrency' => 8]]);
    $add(2000);
    $added = microtime(TRUE);
    $wait = $this->await(fn () => $this->stage->started('advancedqueue')) - $added;
    $this->await(fn (): bool => !$this->site->query("SELECT 1 FROM advancedqueue WHERE state IN ('queued', 'processing') LIMIT 1")->fetchColumn());
    $supervisor->stop();
    $took = $this->span('advancedqueue', 2000);
    $cells = sprintf("starts within %.1f s; %.1f s on 8 workers, %.1f times the command's rate | starts within a minute; %.0f s | %.0f s", $wait, $took, $own / $took, $core, $own);
    return ['Advanced Queue works 2,000 jobs of 25 ms' => $cells];
  }

  /**
   * Simplenews sends 3,000 mails. Its command's time is from 200.
   */
  public function mails(): array {
    $this->stage->setHook('mail', 'block 0.05');
    $this->removeDrucron();
    $this->evaluate('Work::newsletter(220)');
    $core = self::everyMinute(3000, $this->drush('cron'), count($this->stage->ended('mail')));
    $this->forgetJournal();
    $this->drush('simplenews:spool-send', '0');
    $own = 15 * $this->span('mail', 200);
    $this->install();
    $supervisor = $this->start(6, ['backlog:simplenews' => ['enabled' => TRUE, 'concurrency' => 6]]);
    $issue = $this->evaluate('echo Work::newsletter(3000)');
    $started = microtime(TRUE);
    $took = $this->await(fn (): bool => !$this->site->query('SELECT 1 FROM simplenews_mail_spool WHERE status IN (1, 3) LIMIT 1')->fetchColumn()) - $started;
    $supervisor->stop();
    $this->span('mail', 3000);
    $counted = $this->evaluate("echo json_encode(Work::newsletterState($issue))");
    if ($counted !== '[3000,true]') {
      throw new \RuntimeException("Simplenews's own count and state are $counted.");
    }
    return ['Simplenews sends 3,000 mails of 50 ms' => sprintf('%.0f s on 6 workers | %s | %.0f s', $took, $core, $own)];
  }

  /**
   * What a supervisor costs that has all five to watch, over their minute.
   */
  public function watching(): array {
    $supervisor = $this->start(2, ['backlog:simplenews' => ['enabled' => TRUE]], ['hook_schedule' => '@yearly']);
    $rows = 'SELECT (SELECT COUNT(*) FROM watchdog) + (SELECT COUNT(*) FROM drucron_history)';
    $read = fn (): array => [array_sum($supervisor->tree()), $this->site->query($rows)->fetchColumn()];
    $before = $read();
    sleep(62);
    $after = $read();
    $supervisor->stop();
    return ['Watching all five while they are empty' => sprintf('%.1f%% of a core; %d rows of log or history | |', ($after[0] - $before[0]) / 62, $after[1] - $before[1])];
  }

  /**
   * Starts a supervisor, and lets it do what is due.
   */
  private function start(int $workers, array $jobs = [], array $settings = []): Process {
    $this->site->configure([3600], $jobs, $settings);
    $supervisor = $this->site->startCommand('drucron:work', "--workers=$workers");
    sleep(3);
    $this->forgetJournal();
    return $supervisor;
  }

  /**
   * Leaves cron to core, with warm caches.
   */
  private function removeDrucron(): void {
    $this->evaluate('Drupal::service("module_installer")->uninstall(["drucron"])');
    $this->drush('php:eval', '1');
  }

  /**
   * Installs drucron and the modules.
   */
  private function install(): void {
    $this->evaluate('Drupal::service("module_installer")->install(["drucron_contrib_test", "drucron_backlogs"])');
  }

  /**
   * The seconds from the first item's start to the last's end, each being once.
   */
  private function span(string $job, int $count): float {
    $starts = $this->stage->journal('start', $job);
    if (count($starts) !== $count || count(array_unique(array_column($starts, 'id'))) !== $count) {
      throw new \RuntimeException(count($starts) . " deliveries of $count items.");
    }
    $span = max(array_column($this->stage->journal('end', $job), 'time')) - min(array_column($starts, 'time'));
    $this->forgetJournal();
    return $span;
  }

  /**
   * How long all items take, if a run like the one measured starts each minute.
   */
  private static function everyMinute(int $items, float $runTook, int $runDid): string {
    return sprintf('%.0f min, at %s a run', (ceil($items / $runDid) - 1) + $runTook / 60, number_format($runDid));
  }

  /**
   * Empties the journal.
   */
  private function forgetJournal(): void {
    file_put_contents("{$this->stage->directory}/journal", '');
  }

  /**
   * Waits for a condition, and says when it held.
   */
  private function await(\Closure $condition): float {
    for ($until = time() + 300; !$condition(); usleep(50000)) {
      if (time() > $until) {
        throw new \RuntimeException('The backlog was not worked: ' . file_get_contents("{$this->site->dir}/load.log"));
      }
    }
    return microtime(TRUE);
  }

  /**
   * Runs a Drush command, and says how many seconds it took.
   */
  private function drush(string ...$arguments): float {
    $started = microtime(TRUE);
    $this->site->run(["{$this->site->dir}/drush", '--uri=http://localhost', '--quiet', ...$arguments]);
    return microtime(TRUE) - $started;
  }

  /**
   * Runs code on the site, and gives its output.
   */
  private function evaluate(string $code): string {
    return $this->site->run(["{$this->site->dir}/script", '-r', "use Drupal\\drucron_contrib_test\\Work; $code"]);
  }

}
