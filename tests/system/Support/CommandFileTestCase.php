<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

/**
 * A test of a site that has drucron_commands, and a drucron.yml.
 */
abstract class CommandFileTestCase extends JobCommandTestCase {

  /**
   * What is installed for the tests of the class.
   */
  protected const MODULES = ['drucron_commands'];

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->site->install(...static::MODULES);
    $this->site->sql('DELETE FROM drucron_command_step');
  }

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    parent::tearDown();
    array_map(unlink(...), glob("{$this->site->directory}/{.,web/sites/default}/drucron.yml", GLOB_BRACE));
  }

  /**
   * {@inheritdoc}
   */
  public static function tearDownAfterClass(): void {
    (new Site(getenv('DRUCRON_SITE')))->uninstall(...static::MODULES);
  }

  /**
   * Writes a file of commands. STAGE stands for the folder of the stage.
   */
  protected function define(string $commands, string $folder = '.'): void {
    $text = "commands:\n" . preg_replace('/^/m', '  ', str_replace('STAGE', $this->stage->directory, $commands));
    file_put_contents("{$this->site->directory}/$folder/drucron.yml", "$text\n");
  }

  /**
   * The words that steps have added to the file STAGE/trace.
   */
  protected function trace(): array {
    return preg_split('/\s+/', (string) @file_get_contents("{$this->stage->directory}/trace"), flags: PREG_SPLIT_NO_EMPTY);
  }

  /**
   * Waits until a step has added a word there.
   */
  protected function awaitTrace(string $word): void {
    Wait::until(fn () => in_array($word, $this->trace(), TRUE), fn () => "\"$word\" in the trace\n" . $this->site->describeProcesses());
  }

  /**
   * The outcomes of a job's runs, the oldest first.
   */
  protected function outcomes(string $job): array {
    return $this->site->column('SELECT outcome FROM drucron_history WHERE job = ? ORDER BY id', $job);
  }

}
