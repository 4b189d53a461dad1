<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * Every command, page and API, on a small site and on a very large one.
 *
 * The queue load:q0 has set-aside items, and load:q1, which is off, has half
 * of all items. The other queues share the rest, which are delayed.
 */
final class BreadthWorkloads {

  private const MODULES = ['drucron_ui', 'drucron_alerts', 'drucron_enqueue'];

  private const PAGES = '/admin/config/system/cron/drucron';

  /**
   * The served site's address.
   */
  private string $url;

  /**
   * The administrator's session.
   */
  private string $cookie = '';

  public function __construct(private readonly Site $site, private readonly CronWorkloads $cron) {}

  /**
   * Milliseconds, the small site's first.
   */
  public function breadth(): array {
    $settings = "{$this->site->dir}/web/sites/default/settings.load.php";
    $usual = file_get_contents($settings);
    $this->evaluate('Drupal::service("module_installer")->install(' . var_export(self::MODULES, TRUE) . ')');
    try {
      $sites = [[5, 10, 2000, 1000], [500, 300, 2000000, 80000]];
      [$small, $large] = array_map(function (array $sizes) use ($settings, $usual): array {
        $jobs = $this->writeJobs($sizes[1]);
        file_put_contents($settings, "$usual\$settings['container_yamls'][] = '$jobs';");
        $this->grow(...$sizes);
        return [...$this->views(), ...$this->pages(), ...$this->calls(), ...$this->changes()];
      }, $sites);
    }
    finally {
      file_put_contents($settings, $usual);
      $this->emptyTables();
      $this->evaluate('Drupal::service("module_installer")->uninstall(' . var_export(self::MODULES, TRUE) . ')');
    }
    $cell = fn (float $time): string => number_format($time, $time < 1 ? 3 : (int) ($time < 10));
    return array_combine(array_keys($small), array_map(fn (float $one, float $other): string => "{$cell($one)} | {$cell($other)}", $small, $large));
  }

  /**
   * Empties what grow() fills.
   */
  private function emptyTables(): void {
    foreach (['queue', 'drucron_failure', 'drucron_history'] as $table) {
      $this->site->query("TRUNCATE $table");
    }
  }

  /**
   * Writes a file with so many services that are jobs, and gives its name.
   */
  private function writeJobs(int $jobs): string {
    $tag = ['name' => 'drucron.job', 'method' => 'count', 'schedule' => '1d'];
    $ids = array_map(fn (int $n): string => "job$n", range(1, $jobs));
    $services = array_map(fn (string $id): array => ['class' => 'ArrayObject', 'tags' => [['id' => $id] + $tag]], $ids);
    file_put_contents($file = "{$this->site->dir}/jobs-$jobs.yml", json_encode(['services' => array_combine($ids, $services)]));
    return $file;
  }

  /**
   * Gives the site its size. One item in twenty is set aside.
   */
  private function grow(int $queues, int $jobs, int $items, int $history): void {
    $this->site->configure(array_fill(0, $queues, 3600), ['queue:load:q1' => ['enabled' => FALSE]]);
    $this->emptyTables();
    $add = fn (string $name, string $expire, int $count) => $this->site->query("INSERT INTO queue (name, data, expire, created)
      SELECT $name, CONCAT('s:12:\"node:', LPAD(seq, 7, 0), '\";'), $expire, UNIX_TIMESTAMP() - 60 FROM seq_1_to_$count");
    $add("'load:q0'", '253402300799', intdiv($items, 20));
    $this->cron->recordFailures('aside');
    $add("'load:q1'", '0', intdiv($items, 2));
    $add("CONCAT('load:q', 2 + seq % ($queues - 2))", 'UNIX_TIMESTAMP() + 86400', intdiv($items * 9, 20));
    $this->site->query("INSERT INTO drucron_history (job, started, microseconds, outcome, host)
      SELECT IF(seq % 2, CONCAT('queue:load:q', seq DIV 2 % $queues), CONCAT('job', 1 + seq DIV 2 % $jobs)), (UNIX_TIMESTAMP() - seq) * 1000, 1000, 'succeeded', 'host'
      FROM seq_1_to_$history");
    $this->site->query('ANALYZE TABLE queue, drucron_failure, drucron_history')->fetchAll();
    $this->cron->time('drucron');
  }

  /**
   * The commands that can be repeated.
   */
  private function views(): array {
    $rows = ['The cron service, with nothing due' => 1000 * $this->cron->time('drucron')['seconds']];
    $this->evaluate('Drupal::state()->delete("drucron.housekeeping_last")');
    $rows['The same when it also counts the queues, every five minutes'] = 1000 * $this->cron->time('drucron')['seconds'];
    $this->evaluate('Drupal::keyValue("state")->delete("drucron.census")');
    $rows['`drucron:status`, when it has to count all items itself'] = $this->command('status');
    $commands = [
      '`drucron:run`' => ['run'],
      '`drucron:status`' => ['status'],
      '`drucron:health`' => ['health'],
      '`drucron:metrics`' => ['metrics'],
      '`drucron:log`' => ['log'],
      '`drucron:log JOB`' => ['log', 'load:q0'],
      '`drucron:failed`' => ['failed'],
      '`drucron:find`, for the last item of the longest queue' => ['find', 'load:q1', $this->lastPayload()],
      '`drucron:drain`, for 100 items' => ['drain', 'load:q1', '--items-limit=100'],
      '`drucron:try`' => ['try', 'load:q0', '1', '--keep'],
      '`drucron:unlock`' => ['unlock'],
    ];
    return $rows + array_map(fn (array $arguments): float => $this->command(...$arguments), $commands);
  }

  /**
   * The pages, once each has been served before.
   */
  private function pages(): array {
    $this->url = trim($this->site->run([dirname(__DIR__, 2) . '/site', 'serve', $this->site->dir]));
    $password = $this->site->env['SITE_ADMIN_PASSWORD'];
    $this->request('/user/login', ['form_id' => 'user_login_form', 'name' => 'admin', 'pass' => $password]);
    $paths = [
      'The overview page' => '',
      "A job's page" => '/job/job1',
      "A job's settings" => '/job/queue:load:q1/settings',
      'The page of the queue with set-aside items' => '/queue/load:q0',
      'The page of the longest queue' => '/queue/load:q1',
      "An item's page" => '/queue/load:q0/item/1',
      'The question before a queue is emptied' => '/queue/load:q1/empty',
      'The help page' => '/help',
      'The settings of alerts' => '-alerts',
    ];
    $paths = array_map(fn (string $path): string => self::PAGES . $path, $paths) + ["Drupal's Status report" => '/admin/reports/status'];
    return array_map(fn (string $path): float => min($this->request($path), $this->request($path)), $paths);
  }

  /**
   * One call of each API, on the longest queue.
   */
  private function calls(): array {
    return json_decode($this->site->run(["{$this->site->dir}/script", __DIR__ . '/calls.php']), TRUE);
  }

  /**
   * The commands that change the site.
   */
  private function changes(): array {
    $rows = [
      '`drucron:set`' => $this->command('set', 'load:q2', '--budget=5s'),
      '`drucron:disable`' => $this->command('disable', 'load:q2'),
      '`drucron:enable`' => $this->command('enable', 'load:q2'),
      '`drucron:pause`' => $this->command('pause'),
      '`drucron:resume`' => $this->command('resume'),
      '`drucron:group close`' => $this->command('group', 'close', (string) $this->site->query('SELECT MAX(id) FROM drucron_group')->fetchColumn()),
      '`drucron:work`, until its first item is done' => $this->startUp(),
      '`drucron:retry` of all set-aside items' => $this->command('retry', 'load:q0'),
    ];
    $this->site->query("UPDATE queue SET expire = 253402300799 WHERE name = 'load:q0'");
    $this->cron->recordFailures('aside');
    $rows['`drucron:discard` of them'] = $this->command('discard', 'load:q0', '--yes');
    $rows['`drucron:clear` of the longest queue'] = $this->command('clear', 'load:q1', '--yes');
    $left = $this->site->query("SELECT 1 FROM queue WHERE name IN ('load:q0', 'load:q1') LIMIT 1")->fetch();
    return $left ? throw new \RuntimeException('Items are left.') : $rows;
  }

  /**
   * How long a supervisor takes to start and to work one item.
   */
  private function startUp(): float {
    $id = $this->site->query("INSERT INTO queue (name, data, created) VALUES ('load:q2', 'N;', UNIX_TIMESTAMP()) RETURNING item_id")->fetchColumn();
    $started = hrtime(TRUE);
    $supervisor = $this->site->startCommand('drucron:work');
    while ($this->site->query("SELECT 1 FROM queue WHERE item_id = $id")->fetch()) {
      $supervisor->isRunning() && hrtime(TRUE) - $started < 60e9 ? usleep(5000) : throw new \RuntimeException('The supervisor does not work.');
    }
    $time = (hrtime(TRUE) - $started) / 1e6;
    $supervisor->stop();
    return $time;
  }

  /**
   * The text of the longest queue's last item.
   */
  private function lastPayload(): string {
    return explode('"', $this->site->query("SELECT data FROM queue WHERE name = 'load:q1' ORDER BY created DESC, item_id DESC LIMIT 1")->fetchColumn())[1];
  }

  /**
   * How long a command takes, PHP's start included.
   */
  private function command(string $name, string ...$arguments): float {
    $started = hrtime(TRUE);
    // Set-aside items are a warning, or worse.
    $this->site->run($this->site->command("drucron:$name", ...$arguments), $name === 'health' ? 2 : 0);
    return (hrtime(TRUE) - $started) / 1e6;
  }

  /**
   * How long a page takes. With a form, it logs in.
   */
  private function request(string $path, ?array $form = NULL): float {
    $options = ['follow_location' => 0, 'timeout' => 120] + ($form === NULL
      ? ['header' => "Cookie: $this->cookie"]
      : [
        'method' => 'POST',
        'header' => 'Content-Type: application/x-www-form-urlencoded',
        'content' => http_build_query($form),
      ]);
    $started = hrtime(TRUE);
    $stream = @fopen(rtrim($this->url, '/') . $path, 'r', FALSE, stream_context_create(['http' => $options])) ?: throw new \RuntimeException(error_get_last()['message']);
    stream_get_contents($stream);
    $headers = implode("\n", stream_get_meta_data($stream)['wrapper_data']);
    if ($form !== NULL) {
      $this->cookie = preg_match('/^Set-Cookie: (S?SESS[^;]+)/mi', $headers, $match) ? $match[1] : throw new \RuntimeException('The login has failed.');
    }
    elseif (!preg_match('/^\S+ 200/', $headers)) {
      throw new \RuntimeException("$path has answered: " . strtok($headers, "\n"));
    }
    return (hrtime(TRUE) - $started) / 1e6;
  }

  /**
   * Runs PHP code on the booted site.
   */
  private function evaluate(string $code): void {
    $this->site->run(["{$this->site->dir}/script", '-r', $code]);
  }

}
