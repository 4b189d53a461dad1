<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;

/**
 * Follows docs/guide.md word for word.
 */
final class GuideTest extends JobCommandTestCase {

  private const MODULES = ['drucron_ui', 'drucron_backlogs', 'drucron_commands', 'drucron_alerts'];

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    parent::tearDown();
    @unlink("{$this->site->directory}/drucron.yml");
    $this->site->uninstall(...self::MODULES);
  }

  /**
   * Every command succeeds, and each step does what the guide says.
   */
  public function testGuide(): void {
    $this->site->addSettings('$config["system.mail"]["interface"]["default"] = "test_mail_collector"');
    preg_match_all('/^```(sh|yaml)\n(.*?)^```/ms', file_get_contents(__DIR__ . '/../../docs/guide.md'), $blocks, PREG_SET_ORDER);
    $printed = '';
    foreach ($blocks as [, $language, $text]) {
      if ($language === 'yaml') {
        file_put_contents("{$this->site->directory}/drucron.yml", $text);
        continue;
      }
      foreach (explode("\n", trim($text)) as $line) {
        $process = $this->drush(...array_slice(explode(' ', $line), 1));
        if (str_ends_with($line, 'drucron:work')) {
          $this->site->enqueue('a', 'at once');
          $this->awaitEnd('at once');
          $process->signal(SIGINT);
        }
        $printed .= $process->succeed();
      }
    }
    $this->assertMatchesRegularExpression('~\d\w?\s+web/sites/default/files~', $printed);
    $this->assertStringContainsString('DRUCRON OK', $printed);

    $this->stage->setHook(self::HOOK, 'throw');
    $this->command('run')->wait();
    $recipients = fn () => $this->site->evaluate('return array_column(Drupal::state()->get("system.test_mail_collector", []), "to")');
    Wait::until(fn () => in_array('ops@example.com', $recipients(), TRUE), 'the alert');
    $this->site->evaluate('Drupal::state()->delete("system.test_mail_collector")');
  }

  /**
   * Starts Drush, or does the same without it where the code base has none.
   */
  private function drush(string ...$words): Process {
    return match (TRUE) {
      is_dir("{$this->site->directory}/vendor/drush/drush") => $this->site->start('drush', ...$words),
      $words[0] === 'pm:install' => $this->site->startCode('Drupal::service("module_installer")->install($args)', ...array_slice($words, 1)),
      $words[0] === 'config:set' => $this->site->startCode('Drupal::configFactory()->getEditable($args[0])->set($args[1], $args[2])->save()', ...array_slice($words, 2)),
      default => $this->site->start('php', self::BIN, "--root={$this->site->directory}/web", ...$words),
    };
  }

}
