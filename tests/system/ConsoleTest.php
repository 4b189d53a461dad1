<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;

/**
 * A job sees what it would see in the console that started its supervisor.
 */
final class ConsoleTest extends JobCommandTestCase {

  /**
   * Drush's functions, settings and logger are there, and a batch runs.
   */
  public function testDrush(): void {
    $this->requireCommand('drush');
    $this->site->addSettings('if (!function_exists("batch_step")) { function batch_step($id) { Drupal::queue("drucron_test:unworked")->createItem($id); } }');
    $look = 'php return [Drush\Drush::config()->get("own.key"), Drush\Drush::simulate(), Drush\Drush::affirmative(), Drupal\Core\Url::fromRoute("<front>")->setAbsolute()->toString()]';
    foreach (['cron', 'drucron:run', 'drucron:work'] as $command) {
      $steps = [
        "php batch_set(['operations' => [['batch_step', ['$command']]]]); drush_backend_batch_process()",
        "php Drush\\Drush::logger()->warning('said by $command')",
        $look,
      ];
      $this->site->enqueue('a', ['id' => $command, 'do' => $steps]);
      $process = $this->site->start('drush', '--uri=https://example.test/sub', $command, '--define=own.key=value', ...($command === 'cron' ? [] : ['--workers=2']));
      $this->awaitEnd($command);
      if ($command === 'drucron:work') {
        $process->signal(SIGTERM);
      }
      $this->assertEnds(0, "[warning] said by $command", $process);
      $this->assertStringNotContainsString('abnormally', $process->errors());
    }
    $this->assertSame(array_fill(0, 3, ['value', FALSE, FALSE, 'https://example.test/sub/']), $this->stage->notes());
    $this->assertSame(['cron', 'drucron:run', 'drucron:work'], array_keys($this->site->items('unworked')));
  }

  /**
   * Each job process loads the site's variables anew, and terminates once.
   */
  public function testEnvironment(): void {
    $file = "{$this->stage->directory}/value";
    $steps = [
      'php return [getenv("LOADED"), getenv("DRUCRON_SITE"), Drupal::config("automated_cron.settings")->get("interval")]',
      'php Drupal::service("event_dispatcher")->addListener("kernel.terminate", fn () => Drupal\drucron_test\Stage::current()->record("note", "", "", "terminated"))',
    ];
    $consoles = array_filter(['drush', 'dr'], fn ($name) => file_exists("{$this->site->directory}/vendor/bin/$name"));
    foreach (['bin', ...$consoles] as $console) {
      $this->stage->clear();
      // As loaders of .env do, which leave alone what is set already.
      $this->site->addSettings("getenv('LOADED') || putenv('LOADED=' . file_get_contents('$file'))");
      file_put_contents($file, 'old');
      $work = $console === 'bin' ? $this->command('work', '--no-hooks') : $this->site->start($console, 'drucron:work', '--no-hooks');
      $this->awaitOutput($work, 'Working');
      file_put_contents($file, 'new');
      $this->site->enqueue('a', ['id' => $console, 'do' => [...$steps, 'php return isset($_SERVER["APP_RUNTIME"])']]);
      $this->awaitEnd($console);
      $work->signal(SIGTERM);
      $work->succeed();
      $this->assertSame([['new', $this->site->directory, 0], $console === 'dr', 'terminated'], $this->stage->notes(), $console);
    }
  }

}
