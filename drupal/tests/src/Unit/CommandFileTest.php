<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Unit;

use Drupal\drucron\Job\JobSettings;
use Drupal\drucron_commands\Crontab\Crontab;
use Drupal\drucron_commands\Crontab\Translation;
use Drupal\drucron_commands\File\Catalog;
use Drupal\drucron_commands\File\Definition;
use Drupal\drucron_commands\File\Step;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\TestCase;

/**
 * Tests drucron.yml as it is typed, and as it is made from a crontab.
 *
 * @group drucron
 */
#[Group('drucron')]
final class CommandFileTest extends TestCase {

  private const FILE = <<<'YAML'
    # Jobs.
    commands:
      before:
        steps:
          - shell: echo before
      nightly:
        schedule: '0 2 * * *'
        time_limit: 2h
        steps:
          - drush: migrate:import products --update
          # With a secret.
          - shell: publish --key=hunter2
            success_codes: [3, 4]
      after:
        steps:
          - shell: echo after
    YAML;

  /**
   * Other ways to write the file give the same commands.
   */
  public function testSpellings(): void {
    $expected = self::summary(self::read(self::FILE));
    $this->assertSame([
      ['schedule' => '0 2 * * *', 'time_limit' => '2h'],
      ['drush migrate:import products --update', 'publish --key=hunter2 or 3 4'],
    ], $expected['command:nightly']);
    $changes = [
      ["\n" => "\r\n", '# Jobs' => "\u{FEFF}---\n# Caf\xE9"],
      ['# Jobs.' => '```yaml', 'echo after' => "echo after\n```", ': ' => ":\u{A0}", '  ' => " \u{A0}"],
      ['  ' => '    ', '    success' => '      success'],
      ["\n      " => "\n    "],
      ['nightly' => '"Nightly"', 'time_limit' => 'Time-Limit', 'success_codes' => 'successCodes', 'steps' => 'Steps'],
      ['drush: m' => 'drush: vendor/bin/drush  m', '[3, 4]' => '3, 4'],
      ['migrate:import products --update' => '[migrate:import, products, --update]'],
      ['products --update' => "'products'\n          --update"],
      ['  after' => "commands:\n  after"],
      ['# Jobs.' => "x-long: &long\n  time_limit: 2h", '    time_limit: 2h' => '    <<: *long'],
      ['shell: publish' => "shell: |\n          publish"],
    ];
    foreach ($changes as $change) {
      $this->assertSame($expected, self::summary($catalog = self::read(strtr(self::FILE, $change))), print_r($change, TRUE));
      $this->assertSame([], $catalog->mistakes);
    }
    $this->assertSame(['command:a' => [[], ['b']]], self::summary(self::read('{"commands": {"a": {"steps": [{"shell": "b"}]}}}')));
  }

  /**
   * A mistake stops its own command, and is named by its line alone.
   */
  public function testMistakes(): void {
    $cases = [
      ["'0 2 * * *'", '*/5 * * * *', 7, 'put quotes'],
      ["'0 2 * * *'", "'0 2 * * *", 7, 'not valid YAML'],
      ["'0 2 * * *'", "'0 25 * * *'", 7, 'schedule: '],
      [" '0 2 * * *'", '', 7, 'no value'],
      ['schedule', 'shedule', 7, 'no such key'],
      ['    time_limit: 2h', "\ttime_limit: 2h", 8, 'tabs'],
      ['time_limit: 2h', 'time_limit: soon', 8, 'not a duration'],
      ['time_limit: 2h', "schedule: '@daily'", 8, 'twice'],
      ['[3, 4]', "[3]\n  enabled: false", 14, 'indent'],
      ['[3, 4]', "[3]\nenabled: false", 14, 'indent'],
      ['[3, 4]', '[300]', 12, 'success_codes: '],
      ['success_codes', 'hunter2', 12, 'unknown key'],
      ['shell: publish', 'publish', 12, 'either'],
      ['drush: migrate', 'drush migrate', 10, 'either'],
      ['--update', '&& echo hunter2', 10, 'no shell'],
      ['--update', '"hunter2', 10, 'not closed'],
      ['publish', 'publish: now', 12, 'put quotes'],
      ['publish', "caf\xE9", 12, 'UTF-8'],
      ['publish --key=hunter2', '1.10', 12, 'Put quotes'],
      ['  nightly:', '  nightly', 6, ''],
      ['  after', "  Nightly:\n    label: Again\n  after", 14, 'same name'],
    ];
    foreach ($cases as [$right, $wrong, $line, $cause]) {
      $commands = self::read(str_replace($right, $wrong, self::FILE))->commands;
      $this->assertSame(['command:before', 'command:nightly', 'command:after'], array_keys($commands), $wrong);
      $this->assertSame([NULL, NULL], [$commands['command:before']->mistake, $commands['command:after']->mistake], $wrong);
      $mistake = (string) $commands['command:nightly']->mistake;
      $this->assertMatchesRegularExpression("/^drucron.yml, line $line: .*$cause/", $mistake, $wrong);
      $this->assertStringNotContainsString('hunter2', $mistake);
    }
    $this->assertStringStartsWith('drucron.yml, line 2: The commands must stand below', self::read(str_replace('commands', 'jobs', self::FILE))->mistakes[0]);
  }

  /**
   * The site's file wins key by key.
   */
  public function testSiteWins(): void {
    $catalog = self::read(self::FILE, "commands:\n  nightly:\n    time_limit: 1h\n  after:\n    steps: [{shell: other}]");
    $this->assertSame(['schedule' => '0 2 * * *', 'time_limit' => '1h'], self::summary($catalog)['command:nightly'][0]);
    $this->assertSame(['other'], self::summary($catalog)['command:after'][1]);
  }

  /**
   * Each line of a crontab gives its steps, or a reason why it has none.
   */
  public function testCrontabLines(): void {
    $cases = [
      'cd /srv/site && vendor/bin/drush -r web --uri=example.com mim a -y >> /var/log/a.log 2>&1' => ['drush mim a -y'],
      'flock -n -w 5 /tmp/a.lock $DRUSH @self cr && ./publish.sh >/dev/null' => ['drush cr', './publish.sh'],
      "flock /tmp/a.lock -c 'cd /data && php vendor/bin/drush cr && sync.sh'" => ['drush cr', 'cd /data && sync.sh'],
      'drush mrs a; drush mim a # nightly' => ['drush mrs a, may fail', 'drush mim a'],
      'drush ev "\Drupal::service(\'a\')->b();" 2>&1 | logger -t a' => ['drush ev "\Drupal::service(\'a\')->b();"'],
      'drush sql:dump > /backup/$(date +\%F).sql' => ['drush sql:dump > /backup/$(date +%F).sql'],
      'drush a "$UNKNOWN"' => ['drush a "$UNKNOWN"'],
      'mail -s Hello ops%One%Two' => ["printf '%s\\n' One Two | (mail -s Hello ops)"],
      'a && b || c' => ['a && b || c'],
      'a && b; c' => ['a && b; c'],
      '. ~/.env && a' => ['. ~/.env && a'],
      'a && cd /tmp && b' => ['a && cd /tmp && b'],
      'timeout 50 drush -q cron' => 'Line 2 (cron) is needless',
      'drush queue:run mail --time-limit=50' => 'Line 2 (queue:run mail) is needless',
      'drush scheduler:cron && drush p:queue-work' => 'Line 2 (scheduler:cron, p:queue-work) is needless',
      'drush advancedqueue:queue:process orders' => 'turn it on with drucron:enable',
      'curl -s https://example.com/cron/hunter2 >/dev/null' => 'Line 2 (curl) is needless',
      '* drush cr' => 'more than five fields',
    ];
    foreach ($cases as $line => $expected) {
      $file = self::translate("DRUSH = \"/usr/bin/drush\"\n0 2 * * *\t$line");
      $commands = array_values(self::summary(self::read($file)));
      $this->assertSame(is_array($expected) ? [[['schedule' => '0 2 * * *'], $expected]] : [], $commands, $line);
      $this->assertStringContainsString(is_array($expected) ? 'DRUSH: /usr/bin/drush' : $expected, $file);
      $this->assertStringNotContainsString('hunter2', $file);
    }
  }

  /**
   * What a line means can depend on the others.
   */
  public function testWholeCrontab(): void {
    $file = self::translate(<<<'CRONTAB'
      CRON_TZ=Europe/Berlin
      # The catalogue
      @daily www-data flock /tmp/both drush -l example.com mim a
      @hourly deploy flock /tmp/both other.sh
      5 * * * * deploy drush -l https://example.com mim a
      5 * * * * deploy drush -l other.example cron
      5 * * * * deploy backup $(date +%F)
      @reboot root start.sh
      CRONTAB);
    $options = ['schedule' => '5 * * * *', 'timezone' => 'Europe/Berlin'];
    $this->assertSame([
      'command:mim_a' => [['schedule' => '@daily'] + $options, ['flock /tmp/both drush -l example.com mim a']],
      'command:both' => [['schedule' => '@hourly'] + $options, ['flock /tmp/both other.sh']],
      'command:mim_a_2' => [$options, ['drush mim a']],
      'command:cron' => [$options, ['drush -l other.example cron']],
      'command:shell' => [['enabled' => FALSE] + $options, ['backup $(date +%F)']],
    ], self::summary($catalog = self::read($file)));
    $this->assertSame('The catalogue', $catalog->commands['command:mim_a']->label);
    $this->assertSame(['mim', 'a'], $catalog->commands['command:mim_a_2']->steps[0]->drush);
    $this->assertNull($catalog->commands['command:cron']->steps[0]->drush);
    $this->assertStringContainsString('Line 8 stays in the crontab', $file);
  }

  /**
   * The file for a crontab.
   */
  private static function translate(string $crontab): string {
    return implode("\n", (new Translation(new Crontab($crontab, NULL), '/srv/site', 'https://example.com', new \DateTimeZone('UTC')))->lines);
  }

  /**
   * Reads the project's file, and the site's.
   */
  private static function read(string $project, string $site = ''): Catalog {
    $settings = (new \ReflectionClass(JobSettings::class))->newInstanceWithoutConstructor();
    return new Catalog(['drucron.yml' => $project, 'sites/default/drucron.yml' => $site], $settings->parse(...));
  }

  /**
   * Each command's mistake, or its options and steps.
   */
  private static function summary(Catalog $catalog): array {
    $describe = fn (Step $step): string => $step->line . ($step->mayFail ? ', may fail' : '') . preg_replace('/^ or 0$| 0/', '', ' or ' . implode(' ', $step->successCodes));
    $sound = fn (Definition $command): array => [$command->options, array_map($describe, $command->steps)];
    return array_map(fn (Definition $command): array|string => $command->mistake ?? $sound($command), $catalog->commands);
  }

}
