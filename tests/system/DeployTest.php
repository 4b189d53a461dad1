<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Process;
use Symfony\Component\Process\ExecutableFinder;
use Symfony\Component\Yaml\Yaml;

/**
 * Tests the files in deploy/.
 */
final class DeployTest extends JobCommandTestCase {

  private const DEPLOY = __DIR__ . '/../../deploy';
  private const DRUSH = '/var/www/site/vendor/drush/drush/drush.php';

  /**
   * Systemd finds nothing to say about the units, and would about a typo.
   */
  public function testSystemdUnits(): void {
    (new ExecutableFinder())->find('systemd-analyze') ?? $this->markTestSkipped('Needs systemd-analyze, from the package systemd.');
    $verify = function (array $replacements): string {
      $units = [];
      foreach (glob(self::DEPLOY . '/systemd/*') as $file) {
        // It insists that the program exists.
        file_put_contents($units[] = "{$this->stage->directory}/" . basename($file), strtr(file_get_contents($file), $replacements + ['/usr/bin/php' => PHP_BINARY]));
      }
      $process = new Process(['systemd-analyze', 'verify', '--man=no', ...$units]);
      $status = $process->wait();
      // The machine's own units are not under test.
      return ($status ? "Status $status. " : '') . implode("\n", preg_grep('/drucron/', explode("\n", $process->output() . $process->errors())));
    };
    $this->assertSame('', $verify([]));
    $this->assertStringContainsString('KillMood', $verify(['KillMode' => 'KillMood']));
  }

  /**
   * The pods keep to the "restricted" profile of Kubernetes' pod security.
   */
  public function testPodsAreRestricted(): void {
    foreach (glob(self::DEPLOY . '/kubernetes/*') as $file) {
      $spec = Yaml::parseFile($file)['spec'];
      $pod = ($spec['jobTemplate']['spec'] ?? $spec)['template']['spec'];
      $context = $pod['containers'][0]['securityContext'] + $pod['securityContext'];
      $this->assertSame([33, TRUE], [$context['runAsUser'], $context['runAsNonRoot']]);
      $this->assertFalse($context['allowPrivilegeEscalation']);
      $this->assertSame(['drop' => ['ALL']], $context['capabilities']);
      $this->assertSame('RuntimeDefault', $context['seccompProfile']['type']);
    }
  }

  /**
   * The command lines for many sites work.
   */
  public function testManySites(): void {
    foreach (['crontab-sites', 'systemd/drucron-sites.service'] as $file) {
      $this->assertSame(1, preg_match('~/usr/bin/php (/var/www/site/\S+/bin/drucron .*)~', file_get_contents(self::DEPLOY . "/$file"), $line));
      $this->site->enqueue('a', $file);
      $process = $this->site->start('php', ...str_replace('/var/www/site', $this->site->directory, explode(' ', $line[1])));
      $this->awaitEnd($file);
      if (str_contains($line[1], 'drucron:work')) {
        $process->signal(SIGTERM);
      }
      $this->assertSame(0, $process->wait(), $process->describe());
    }
  }

  /**
   * Every file's command line works, and a stop lets the item in hand end.
   */
  public function testCommandLines(): void {
    $texts = array_map(file_get_contents(...), [self::DEPLOY . '/crontab', ...glob(self::DEPLOY . '/systemd/*.service')]);
    foreach (glob(self::DEPLOY . '/kubernetes/*') as $file) {
      $spec = Yaml::parseFile($file)['spec'];
      $container = ($spec['jobTemplate']['spec'] ?? $spec)['template']['spec']['containers'][0];
      $texts[] = implode(' ', [...$container['command'], ...$container['args']]);
    }
    preg_match_all('~' . self::DRUSH . ' (.*)~', implode("\n", $texts), $lines);
    $this->assertCount(5, $lines[1]);

    $drush = str_replace('/var/www/site', $this->site->directory, self::DRUSH);
    foreach (array_unique($lines[1]) as $line) {
      $this->site->enqueue('a', ['id' => $line, 'do' => 'wait ' . md5($line)]);
      $process = $this->site->start('php', is_file($drush) ? $drush : self::BIN, "--root={$this->site->directory}/web", ...explode(' ', $line));
      $this->awaitStart($line);
      if (str_contains($line, 'drucron:work')) {
        $process->signal(SIGTERM);
      }
      $this->stage->cue(md5($line));
      $this->assertSame(0, $process->wait(), $process->describe());
      $this->assertContains($line, $this->stage->ended());
    }
  }

}
