<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\CommandFileTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Tests the commands of drucron.yml, and further attempts of scheduled jobs.
 */
final class CommandStepsTest extends CommandFileTestCase {

  protected const MODULES = ['drucron_commands', 'drucron_ui'];
  private const JOB = 'command:nightly';
  private const PAGE = '/admin/config/system/cron/drucron/job/command:nightly';
  private const UNTIL_CUE = 'until [ -e STAGE/cue-go ]; do sleep 0.05; done';

  /**
   * Steps run in order and leave their output, but no secret gets out.
   */
  public function testSteps(): void {
    $this->define(<<<'YAML'
      nightly:
        schedule: 1h
        env: {TOKEN: hunter2, EMPTY: ''}
        steps:
          - shell: echo "$PWD $DRUCRON_URI $DRUCRON_JOB $TOKEN ${EMPTY-unset}"; cat; echo '<b>' >&2
          - shell: while :; do echo y; done | head -1; exit 3
            success_codes: [3]
          - shell: head -c 100000000 /dev/zero | tr '\0' x; echo end; exit 1
            allow_failure: true
          - shell: echo hunter2; exit 4
          - shell: echo never >> STAGE/trace
      broken:
        schedule: */5 * * * *
        steps:
          - shell: echo broken >> STAGE/trace
      of_production:
        steps:
          - shell: echo production >> STAGE/trace
      of_site:
        steps:
          - shell: echo project >> STAGE/trace
      YAML);
    $this->define("of_site:\n  steps:\n    - shell: echo site >> STAGE/trace", 'web/sites/default');
    $this->site->addSettings('$config["drucron.jobs"]["jobs"]["command:of_production"]["enabled"] = FALSE');

    $error = $this->report(1, 'run')[self::JOB]['error'];
    $this->assertSame('RuntimeException: Step 4 of 5 (drucron.yml, line 11) exited with code 4.', $error);
    $this->assertSame(['site'], $this->trace());
    $steps = json_decode($this->command('output', 'Nightly', '--format=json')->succeed(), TRUE);
    $this->assertSame([0, 3, 1, 4], array_column($steps, 'code'));
    $this->assertSame(realpath($this->site->directory) . " https://example.test/sub command:nightly hunter2 \n<b>\n", $steps[0]['output']);
    $this->assertSame("y\n", $steps[1]['output']);
    $this->assertSame([100000004, str_repeat('x', 65532) . "end\n"], [$steps[2]['bytes'], $steps[2]['output']]);
    $this->assertLessThan(64 << 20, (int) $this->site->value('SELECT memory FROM drucron_history WHERE job = ?', self::JOB));

    $public = $this->site->log() . $this->command('metrics')->succeed() . $this->command('status', '--format=json')->succeed()
      . json_encode($this->site->sql('SELECT * FROM drucron_history'));
    $this->assertStringContainsString('command:broken does not run, because its file is wrong: drucron.yml, line 14: ', $public);
    $this->assertStringContainsString('Step 2 of 5 exited with code 3 after', $public);
    $page = (string) $this->site->admin()->get(self::PAGE)->getBody();
    $this->assertStringContainsString("hunter2 \n&lt;b&gt;", $page);
    $this->site->evaluate('user_role_grant_permissions("anonymous", ["view drucron"])');
    $public .= $page = (string) $this->site->http()->get(self::PAGE)->getBody();
    $this->site->evaluate('user_role_revoke_permissions("anonymous", ["view drucron"])');
    $this->assertStringContainsString('Step 4 of 5 exited with code 4', $page);
    $this->assertStringNotContainsString('hunter2', $public);
  }

  /**
   * A Drush step gets this site and this PHP, no shell and no terminal.
   */
  public function testDrush(): void {
    $this->requireCommand('drush');
    $this->define(<<<'YAML'
      nightly:
        steps:
          - drush: php:eval 'echo \Drupal::request()->getHost(), (int) extension_loaded("drucron"), (int) Drush\Drush::input()->isInteractive();'
          - drush: state:set drucron.said $HOME;*
          - drush: [state:get, drucron.said]
      YAML);
    $this->site->start('drush', '--uri=https://example.test', 'cron')->succeed();
    $this->assertSame(['example.test10', '', "\$HOME;*\n"], $this->site->column('SELECT output FROM drucron_command_step ORDER BY step'));
  }

  /**
   * Under a cron command it holds up nothing, and can be followed.
   */
  public function testLongCommand(): void {
    $this->define("nightly:\n  time_limit: 2h\n  steps:\n    - shell: echo began | tee -a STAGE/trace; " . self::UNTIL_CUE . '; echo ended');
    $this->site->enqueue('a', 'item');
    $first = $this->site->startCronCommand();
    $this->awaitTrace('began');
    Wait::until(fn () => $this->site->cronLast() !== NULL && !$this->site->sql("SELECT 1 FROM semaphore WHERE name = 'cron'"), 'the end of the rest');
    $this->assertSame([self::HOOK, self::LATE, 'item'], $this->stage->ended());

    $this->assertSame('locked', $this->report(0, 'run')[self::JOB]['outcome']);
    $this->assertCount(2, $this->deliveries(self::HOOK));
    $follower = $this->command('output', 'nightly', '--follow');
    $this->awaitOutput($follower, "\n  began\n");
    $this->assertStringContainsString('Step 1 of 1 has run for', $this->command('status')->succeed());

    $this->stage->cue('go');
    $first->succeed();
    $this->assertMatchesRegularExpression('/\n  began\n  ended\nStep 1 of 1 exited with code 0 after \S+\n$/', $follower->succeed());
    $this->assertSame([['began'], ['succeeded']], [$this->trace(), $this->outcomes(self::JOB)]);
  }

  /**
   * Neither cron on the web nor Run now starts it there.
   */
  public function testNeverOnTheWeb(): void {
    $this->define("nightly:\n  enabled: false\n  steps:\n    - shell: echo asked >> STAGE/trace\nalways:\n  steps:\n    - shell: echo always >> STAGE/trace");
    $admin = $this->site->admin();
    preg_match('~/admin/[^"]*/act/run/[^"]*~', (string) $admin->get(self::PAGE)->getBody(), $link);
    $this->assertStringContainsString('It waits for the next cron run on the command line.', (string) $admin->get(html_entity_decode($link[0]))->getBody());
    $this->site->http()->get($this->site->cronPath());
    $this->assertSame([[self::HOOK, self::LATE], []], [$this->stage->ended(), $this->trace()]);

    $this->site->startCronCommand()->succeed();
    $this->assertEqualsCanonicalizing(['asked', 'always'], $this->trace());
  }

  /**
   * A stop and a time limit let traps run, and attempts go on from their step.
   */
  public function testAttempts(): void {
    $this->define(<<<'YAML'
      nightly:
        schedule: 1h
        max_attempts: 2
        backoff: 1s
        steps:
          - shell: echo one >> STAGE/trace
          - shell: |
              trap 'echo cleaning; echo trap >> STAGE/trace; exit 0' TERM
              echo two >> STAGE/trace
              sleep 90 & wait
          - shell: echo three >> STAGE/trace
      YAML);
    $supervisor = $this->command('work', '--workers=1');
    $this->awaitTrace('two');
    $this->site->enqueue('a', 'beside it');
    $this->awaitEnd('beside it', self::LATE);
    $supervisor->signal(SIGTERM);
    $supervisor->succeed();
    $this->assertSame([['one', 'two', 'trap'], ['interrupted']], [$this->trace(), $this->outcomes(self::JOB)]);

    $this->site->configure([], [self::JOB => ['time_limit' => '1s']]);
    $supervisor = $this->command('work');
    Wait::until(fn () => count($this->outcomes(self::JOB)) === 3, $this->site->describeProcesses(...));
    $supervisor->signal(SIGTERM);
    $supervisor->succeed();
    $this->assertSame(['interrupted', 'failed', 'failed'], $this->outcomes(self::JOB));
    $this->assertSame(['one', 'two', 'trap', 'two', 'trap', 'two', 'trap'], $this->trace());
    $this->assertSame(array_fill(0, 3, "cleaning\n"), $this->site->column('SELECT output FROM drucron_command_step WHERE step = 2'));
    $this->assertGreaterThan(time() + 3000, $this->due(self::JOB));
  }

  /**
   * A scheduled hook is tried again after a failure or a death, if it asks.
   */
  public function testAttemptsOfHooks(): void {
    $this->site->configure([], [
      self::HOOK => ['schedule' => '1d', 'max_attempts' => 3, 'backoff' => '1s, 1h'],
      self::LATE => ['schedule' => '1d'],
    ]);
    $this->stage->setHook(self::HOOK, 'kill');
    $this->stage->setHook(self::LATE, 'throw');
    $this->report(1, 'run');
    $this->stage->setHook(self::HOOK, 'throw');
    Wait::until(fn () => $this->site->cron() && count($this->deliveries(self::HOOK)) === 2, 'the second attempt');
    $this->assertEqualsWithDelta(time() + 3600, $this->due(self::HOOK), 120);
    $this->assertEqualsWithDelta(time() + 86400, $this->due(self::LATE), 120);

    $this->stage->setHook(self::HOOK, []);
    $this->report(0, 'run', self::HOOK);
    $this->assertEqualsWithDelta(time() + 86400, $this->due(self::HOOK), 120);
  }

  /**
   * A step does not outlive the processes that hold its job's lock.
   */
  public function testAllKilled(): void {
    $this->define("nightly:\n  steps:\n    - shell: echo \$\$ \$PPID began >> STAGE/trace; " . self::UNTIL_CUE);
    $run = $this->command('run', 'nightly');
    $this->awaitTrace('began');
    Wait::until(fn () => $this->site->sql('SELECT 1 FROM drucron_command_step'), 'the record of the step');
    [$step, $job] = array_map(intval(...), $this->trace());
    $state = fn (int $pid): array => explode(' ', (string) strrchr((string) @file_get_contents("/proc/$pid/stat"), ')')) + [1 => 'Z'];
    posix_kill((int) $state($job)[2], SIGKILL);
    posix_kill($job, SIGKILL);
    $run->kill();
    Wait::until(fn () => $state($step)[1] === 'Z', 'the end of the step');
    $this->assertEnds(0, "Step 1 of 1 ended with its job's process", $this->command('output', 'nightly'));
  }

  /**
   * What a run remembers of idle commands keeps none from its time.
   */
  public function testIdleCommands(): void {
    $define = fn (string $schedule) => $this->define("nightly:\n  schedule: $schedule\n  steps:\n    - shell: echo ran >> STAGE/trace");
    $never = sprintf("'0 0 1 %d *'", (date('n') + 5) % 12 + 1);
    $define($never);
    $this->report(0, 'run');
    $this->assertSame([], $this->trace());
    $define('2s');
    Wait::until(fn () => $this->report(0, 'run') && count($this->trace()) >= 2, 'two runs');

    $define($never);
    $this->report(0, 'run');
    $this->site->addSettings('$config["drucron.jobs"]["jobs"]["command:nightly"]["schedule"] = "1h"');
    $this->assertSame('succeeded', $this->report(0, 'run')[self::JOB]['outcome']);
  }

  /**
   * The file for a crontab runs what its lines did.
   */
  public function testImport(): void {
    $stage = $this->stage->directory;
    file_put_contents("$stage/crontab", "WORD=one\n@daily root cd $stage && echo \$WORD >> trace && echo 100\\% >> trace\n@hourly root drush cron\n");
    $file = $this->command('import-crontab', "$stage/crontab")->succeed();
    $this->assertStringContainsString('Line 3 (cron) is needless.', $file);
    $this->assertSame([], $this->trace());
    file_put_contents("{$this->site->directory}/drucron.yml", $file);
    $this->report(0, 'run', 'echo');
    $this->assertSame(['one', '100%'], $this->trace());
  }

  /**
   * The Unix time of a job's next run.
   */
  private function due(string $job): int {
    return strtotime(json_decode($this->command('set', $job, '--format=json')->succeed(), TRUE)['next'][0]);
  }

}
