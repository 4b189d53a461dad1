<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\StatusReader;
use Symfony\Component\Console\Tester\CommandTester;

/**
 * What the tests of the status and of the operators' commands share.
 */
abstract class OperatorTestBase extends CronTestBase {

  protected const A = 'queue:drucron_test:a';

  /**
   * The status now.
   */
  protected function read(): Status {
    return \Drupal::service(StatusReader::class)->read();
  }

  /**
   * Asserts the findings of drucron:health, and gives their text.
   */
  protected function assertFindings(string ...$expected): string {
    $findings = \Drupal::service(Diagnosis::class)->health($this->read());
    $text = implode("\n", array_map(fn ($finding) => "$finding->title | $finding->cause | $finding->command", $findings));
    $this->assertSame($expected, array_map(fn ($finding) => "{$finding->severity->value} $finding->code", $findings), $text);
    $manual = file_get_contents(dirname(__DIR__, 4) . '/docs/troubleshooting.md');
    foreach ($findings as $finding) {
      $this->assertStringContainsString("\n### $finding->code\n", $manual);
    }
    return $text;
  }

  /**
   * Runs a command, asserts its exit code, and gives all that it printed.
   */
  protected function command(int $status, string $name, array $input = [], array $answers = []): string {
    $tester = new CommandTester(current(array_filter(DrucronCommand::all(\Drupal::getContainer()), fn ($command) => $command->getName() === "drucron:$name")));
    $tester->setInputs($answers);
    $this->assertSame($status, $tester->execute($input, ['interactive' => (bool) $answers]), $tester->getDisplay());
    return $tester->getDisplay();
  }

  /**
   * Adds the row of a process on another host, some seconds in the past.
   */
  protected function addProcess(array $fields, int $silence = 0, int $busyFor = 0): void {
    $now = (int) (microtime(TRUE) * 1000);
    $this->database->insert('drucron_owner')->fields($fields + [
      'id' => bin2hex(random_bytes(8)),
      'host' => 'elsewhere',
      'pid' => 77,
      'started' => $now - 1000 * max($silence, $busyFor),
      'beat' => $now - 1000 * $silence,
      'since' => $now - 1000 * $busyFor,
      'patience' => 60000,
      'heartbeat' => 1,
      'slot' => 0,
    ])->execute();
  }

  /**
   * The id of the item with a payload, which is a string or has that "id".
   */
  protected function idOf(string $name, string $queue = 'a'): string {
    $ids = $this->database->query('SELECT [item_id] FROM {queue} WHERE [name] = :name ORDER BY [item_id]', [':name' => "drucron_test:$queue"])->fetchCol();
    return (string) array_combine(array_keys($this->items($queue)), $ids)[$name];
  }

  /**
   * Sets an item's expire value.
   */
  protected function setExpire(string $name, int $expire): void {
    $this->database->update('queue')->fields(['expire' => $expire])->condition('item_id', $this->idOf($name))->execute();
  }

}
