<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Stories;

use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Site;
use Drucron\Tests\System\Support\Wait;
use Drupal\drucron_story_test\Backlogs;
use PHPUnit\Framework\Assert;

/**
 * Plays a day on a site. The clock leaps whenever the site is idle.
 */
final class Player {

  /**
   * For how long a supervisor must do nothing. It counts twice a second.
   */
  private const QUIET = 0.7;

  /**
   * When the day began, by the site's clock.
   */
  private int $start;

  /**
   * The process of drucron:work, if that is the trigger.
   */
  private ?Process $supervisor = NULL;

  /**
   * The runs of cron that have been started.
   */
  private array $runs = [];

  /**
   * The operator's shells, by backlog.
   */
  private array $shells = [];

  public function __construct(private readonly Site $site, private readonly Clock $clock, private readonly Day $day) {}

  /**
   * Gives the outcomes by backlog. The trigger "core" needs no drucron.
   */
  public function play(string $trigger): array {
    // A day later, all that the last play left to expire has done so.
    $this->clock->leapTo($this->clock->now() + 86400);
    $this->start = (intdiv($this->clock->now(), Day::PACE) + 3) * Day::PACE;
    $this->prepare($trigger);
    foreach ($this->day->moments() as $moment) {
      $this->advanceTo($moment);
      $this->save($moment);
      if (in_array($moment, Day::RUNS, TRUE)) {
        $this->runCron($trigger);
      }
      $this->operate($moment);
    }
    $this->advanceTo($moment + Day::PACE - 1);
    $this->supervisor?->signal(SIGTERM);
    $this->supervisor?->succeed();
    return array_map($this->outcome(...), $this->day->stories);
  }

  /**
   * Empties the backlogs, and tells each service of its faults.
   */
  private function prepare(string $trigger): void {
    $stories = $this->day->stories;
    if ($trigger === 'core') {
      $this->site->stopProcesses();
      $this->site->stage->clear();
    }
    else {
      $this->site->reset();
    }
    foreach ($stories as $backlog => $story) {
      $this->site->stage->setHook("service $backlog", ['start' => $this->start, 'faults' => $story->faults]);
    }
    $this->site->addSettings('$config["search_api.index.story"]["options"]["index_directly"] = ' . json_encode(in_array(TRUE, array_column($stories, 'isDirect'), TRUE)));
    $this->site->evaluate(Backlogs::class . '::prepare(...$args)', ...array_keys($stories));
    if ($trigger !== 'core') {
      $options = array_combine(array_map(fn (Story $story) => $story->job(), $stories), array_column($stories, 'options'));
      $this->site->configure($trigger === 'drucron:work' ? ['hook_schedule' => '*/' . Day::PACE / 60 . ' * * * *'] : [], $options);
    }
  }

  /**
   * Saves the items of a moment, in one request.
   */
  private function save(int $moment): void {
    if ($items = array_filter(array_map(fn (Story $story) => $story->saves[$moment] ?? [], $this->day->stories))) {
      $request = $this->site->startCode('return array_walk($args[0], fn ($items, $backlog) => ' . Backlogs::class . '::add($backlog, $items))', $items);
      // It may then fail, if it indexes directly.
      $request->wait();
      Assert::assertStringStartsWith('true', $request->output(), $request->describe());
    }
  }

  /**
   * Starts a run, or the supervisor, which then keeps the pace by itself.
   */
  private function runCron(string $trigger): void {
    $site = $this->site;
    $command = fn (string $name) => $site->start('php', dirname(__DIR__, 3) . '/drupal/bin/drucron', "--root=$site->directory/web", '--uri=http://localhost', $name, '--workers=3');
    if ($trigger === 'drucron:work') {
      $this->supervisor ??= $command($trigger);
      return;
    }
    $this->runs[] = match ($trigger) {
      'core' => $site->startCron(),
      'cron command' => is_dir("$site->directory/vendor/drush") ? $site->start('drush', '--uri=http://localhost', 'cron') : $site->startCronCommand(),
      'drucron:run' => $command($trigger),
      '/cron/KEY' => $site->start('php', '-n', '-r', 'readfile($argv[1]);', $site->env['SITE_URL'] . $site->cronPath()),
    };
  }

  /**
   * Starts the operator's commands of a moment. Their exit codes are printed.
   */
  private function operate(int $moment): void {
    $drush = "{$this->site->directory}/drush";
    foreach ($this->day->stories as $backlog => $story) {
      if (isset($story->commands[$moment])) {
        $script = 'for command; do "$0" --uri=http://localhost $command >&2; echo $?; done';
        $this->shells[$backlog] = new Process(['sh', '-c', $script, $drush, ...$story->commands[$moment]]);
      }
    }
  }

  /**
   * Lets the site work until a moment, or until it is idle and can leap there.
   */
  private function advanceTo(int $moment): void {
    $isIdle = $this->idleness();
    Wait::until(fn () => $this->clock->now() >= $this->start + $moment || $isIdle(), fn () => "an idle site\n{$this->site->describeProcesses()}", Day::PACE);
    $this->clock->leapTo($this->start + $moment);
  }

  /**
   * A condition: no process is at work, and the supervisor wants to start none.
   */
  private function idleness(): \Closure {
    $database = $this->site->connect();
    [$since, $before] = [0, []];
    return function () use ($database, &$since, &$before): bool {
      if (array_filter([...$this->runs, ...$this->shells], fn (Process $process) => $process->isRunning())) {
        return FALSE;
      }
      if ($this->supervisor === NULL) {
        return TRUE;
      }
      // A process that is still booting has no owner row, but uses the CPU.
      $pids = [$this->supervisor->pid, ...Process::descendants($this->supervisor->pid)];
      $ticks = array_combine($pids, array_map(fn (int $pid) => array_sum(array_slice(explode(' ', (string) @file_get_contents("/proc/$pid/stat")), 13, 2)), $pids));
      if ($pids !== array_keys($before) || array_sum($ticks) > array_sum($before) + 3 || $database->query('SELECT 1 FROM drucron_owner')->fetchAll()) {
        [$since, $before] = [microtime(TRUE), $ticks];
      }
      return microtime(TRUE) > $since + self::QUIET;
    };
  }

  /**
   * Reads how a story has ended.
   */
  private function outcome(Story $story): Outcome {
    $calls = $this->site->stage->journal('call', $story->backlog);
    $log = $this->problems($story->backlog);
    $commands = array_merge(...$story->commands);
    $shell = $this->shells[$story->backlog] ?? NULL;
    // Whether the command or cron meets an item that throws is a race.
    $codes = array_map(fn (string $code) => str_contains($shell->errors(), 'Scripted failure') ? 0 : (int) $code, $shell ? explode("\n", trim($shell->output())) : []);
    $line = fn (array $call) => sprintf('%7.1f s  pid %d  %s: %s', $call['time'] - $this->start, $call['pid'], $call['id'], implode(' ', $call['value']));
    $accepted = array_filter($calls, fn (array $call) => $call['id'] === 'accepted');
    $refused = array_column(array_diff_key($calls, $accepted), 'value');
    return new Outcome(
      array_count_values(array_merge(...array_column($accepted, 'value'))),
      $refused,
      [
        'refused calls' => count($refused),
        'log rows' => count($log),
        'errors of commands' => substr_count((string) $shell?->errors(), '[error]'),
        'revisions' => $story->backlog === 'scheduler' ? (int) $this->site->value('SELECT COUNT(*) - COUNT(DISTINCT nid) FROM node_field_revision WHERE status = 0') : 0,
      ],
      array_combine($commands, $codes),
      implode("\n", [...array_map($line, $calls), ...$log, $shell?->errors()]),
    );
  }

  /**
   * The log's warnings and errors, but for those that name only other backlogs.
   */
  private function problems(string $backlog): array {
    $lines = [];
    foreach ($this->site->sql('SELECT * FROM watchdog WHERE severity <= 4 ORDER BY wid') as $row) {
      $variables = array_filter((array) unserialize($row['variables'], ['allowed_classes' => FALSE]), is_scalar(...));
      $text = strtok("$row[type]: " . strtr($row['message'], ['@backtrace_string' => ''] + $variables), "\n");
      // Simplenews's failures are logged by the mail manager.
      $named = array_filter(array_keys($this->day->stories), fn (string $name) => str_contains($row['type'] === 'mail' ? 'simplenews' : $text, $name));
      if (!$named || in_array($backlog, $named, TRUE)) {
        $lines[] = sprintf('%5d s  %.300s', $row['timestamp'] - $this->start, $text);
      }
    }
    return $lines;
  }

}
