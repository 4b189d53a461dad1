<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\PayloadText;
use Drupal\drucron\Triage\Triage;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * The commands that list and change jobs and items.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class OperatorCommandsTest extends OperatorTestBase {

  /**
   * Retry and discard take failed items, also in a subclass's table.
   */
  public function testRetryAndDiscard(): void {
    $this->makePortable('b');
    foreach (['a', 'b'] as $queue) {
      $this->reset();
      $name = "drucron_test:$queue";
      \Drupal::service(JobSettings::class)->save("queue:$name", ['max_attempts' => 1]);
      $this->enqueue($queue, ['id' => 'x', 'do' => 'throw', 'times' => 1], ['id' => 'y', 'do' => 'throw']);
      $this->cron();
      \Drupal::service(JobSettings::class)->save("queue:$name", ['max_attempts' => 0]);
      $this->enqueue($queue, ['id' => 'z', 'do' => 'throw']);
      $this->enqueue('c', ['id' => 'other', 'do' => 'throw']);
      $this->cron();
      $this->enqueue($queue, 'healthy');
      $failed = json_decode($this->command(0, 'failed', ['queue' => strtoupper(" $name "), '--format' => 'json']), TRUE);
      $this->assertSame(['aside', 'aside', 'failing'], array_column($failed, 'state'));
      $this->assertStringContainsString('more than these 1', $this->command(0, 'failed', ['--limit' => '1']));

      $before = $this->items($queue);
      $refused = [
        "Did you mean queue:$name" => ["drucron_tst:$queue"],
        'has no item' => [$name, $failed[0]['id'], $this->idOf('other', 'c')],
        'has no item 1x, 99999999999' => [$name, '1x', '99999999999'],
        'is empty' => [$name, ''],
        'name its queue first' => [$this->idOf('healthy', $queue)],
      ];
      foreach ($refused as $message => $target) {
        $this->assertStringContainsString($message, $this->command(2, 'discard', ['target' => $target, '--yes' => TRUE]));
      }
      $this->command(1, 'discard', ['target' => [$name]]);
      $this->assertStringContainsString('Delete 3 items', $this->command(1, 'discard', ['target' => [$name]], ['no']));
      $this->assertSame($before, $this->items($queue));

      $this->assertSame("Retried 1 item.\n", $this->command(0, 'retry', ['target' => ["#{$failed[0]['id']},"]]));
      $this->command(0, 'discard', ['target' => [$name], '--aside' => TRUE], ['yes']);
      $this->assertSame(['x' => 0, 'z' => $before['z'], 'healthy' => 0], $this->items($queue));
      $this->command(0, 'discard', ['target' => [$name], '--yes' => TRUE]);
      $this->cron();
      $this->assertSame(['x', 'healthy'], $this->stage->ended("queue:$name"));
      $this->assertSame(['other'], array_keys($this->items('c')));
      $this->assertSame(['queue:drucron_test:c'], $this->database->query('SELECT [job] FROM {drucron_failure}')->fetchCol());
      $this->assertMatchesRegularExpression("/Discarded 1 item of the queue $name: \d+\./", $this->log());
    }
  }

  /**
   * An item that any worker may have is left alone, and no other.
   */
  public function testHeldItems(): void {
    $this->enqueue('a', ['id' => 'x', 'do' => 'throw']);
    $id = $this->idOf('x');
    $isHeld = fn () => \Drupal::service(ItemInspector::class)->inspect('drucron_test:a', [$id])->current()->held;
    // After each failure, through the growing delays and up to the longest.
    for ($attempt = 1; $attempt <= 11; $attempt++) {
      $this->setExpire('x', 0);
      $this->cron();
      $this->assertFalse($isHeld(), "After attempt $attempt");
    }
    $this->assertEqualsWithDelta(time() + 3600, $pause = $this->items('a')['x'], 30);

    $cases = [
      'claimed by a stock consumer after its pause' => [TRUE, $pause + 15, NULL],
      'in a batch' => [TRUE, time() + 15, ['batch' => $id]],
      'in a batch, and reset by garbage collection' => [TRUE, 0, ['batch' => $id]],
      'beside a batch' => [FALSE, 0, ['batch' => '999']],
      'with a portable worker' => [TRUE, time() + 10, ['announced' => $id]],
      'with a portable worker, and released' => [TRUE, 0, ['announced' => $id]],
      'beside a portable worker' => [FALSE, $pause, ['announced' => '999']],
    ];
    foreach ($cases as $case => [$held, $expire, $process]) {
      $this->database->delete('drucron_owner')->execute();
      $this->setExpire('x', $expire);
      if ($process !== NULL) {
        $this->addProcess(['job' => self::A] + $process);
      }
      $this->assertSame($held, $isHeld(), $case);
      if ($held) {
        $this->assertStringContainsString('Left 1 item', $this->command(1, 'retry', ['target' => [$id]]));
        $this->command(1, 'discard', ['target' => [$id], '--yes' => TRUE]);
        $this->assertSame(['x' => $expire], $this->items('a'), $case);
      }
    }

    $this->database->delete('drucron_owner')->execute();
    $this->setExpire('x', 0);
    $items = \Drupal::service(ItemAccess::class)->of('drucron_test:a');
    $seen = $items->find([$id])[$id];
    \Drupal::queue('drucron_test:a')->claimItem(9999);
    $this->assertSame(0, $items->delete([$seen]), 'It was claimed after it was looked at.');
    $this->assertSame(1, \Drupal::service(Triage::class)->discard('drucron_test:b', [$id => '0'])->missing);
    $this->assertCount(1, $this->items('a'));
  }

  /**
   * Jobs are switched and their log is shown, with hostile text made harmless.
   */
  public function testJobsAndHostileText(): void {
    $refusal = $this->command(2, 'disable', ['jobs' => ['dblog', 'systm']]);
    $this->assertStringContainsString('Did you mean system_cron?', $refusal);
    $this->assertSame([], $this->config('drucron.jobs')->get('jobs'));
    $this->assertSame("drucron_test_cron is off.\n", $this->command(0, 'disable', ['jobs' => ['Drucron_Test']]));
    $this->cron();
    $this->assertSame([], $this->stage->started('drucron_test_cron'));
    $this->command(0, 'enable', ['jobs' => ['drucron_test_cron']]);

    $hostile = "<error>\e[2J\"\\|'</error>";
    $this->stage->setHook('drucron_test_cron', ["log $hostile", 'throw']);
    $this->setQueues([$hostile => 15, 'é' => 15]);
    $this->assertSame("No item is failing or set aside.\n", $this->command(0, 'failed', ['queue' => 'drucron_test:é']));
    $this->setQueues([$hostile => 15]);
    $this->enqueue($hostile, ['id' => $hostile, 'do' => 'throw', 'secret' => 'hunter2']);
    $this->cron();
    $shown = '<error>\x1B[2J"\\';
    $outputs = [
      [$shown, $this->command(0, 'log', ['job' => 'drucron_test'])],
      [$shown, $this->command(0, 'log')],
      [$shown, $this->command(0, 'status')],
      ['<error>\u001b[2J', $this->command(0, 'status', ['--format' => 'json'])],
      [$shown, $this->command(0, 'failed')],
      ["$shown/", $this->command(1, 'health')],
      [addcslashes($shown, '"\\'), $this->command(0, 'metrics')],
    ];
    foreach ($outputs as [$expected, $output]) {
      $this->assertStringContainsString($expected, $output);
      $this->assertDoesNotMatchRegularExpression('/\e|hunter2/', $output);
    }
    $this->command(3, 'health', ['--format' => 'xml']);

    $command = array_column(json_decode($outputs[3][1], TRUE)['findings'], 'command', 'code')['poison-item'];
    $this->assertSame("queue:drucron_test:$hostile", shell_exec(str_replace('drush drucron:failed', 'printf %s', $command)));

    $this->database->schema()->dropField('drucron_owner', 'started');
    if ($this->database->databaseType() !== 'sqlite') {
      $this->assertStringStartsWith('DRUCRON CRITICAL - The status cannot be read', $this->command(2, 'health'));
    }
  }

  /**
   * A payload is cut by the database, and read without making an object.
   */
  public function testPayloadPreview(): void {
    $object = 'O:7:"Missing":2:{s:4:"' . "\0*\0" . 'a";i:1;s:1:"b";E:6:"Suit:X";}';
    $id = \Drupal::queue('drucron_test:a')->createItem("\0" . str_repeat('x', 2000000));
    $head = \Drupal::service(ItemAccess::class)->of('drucron_test:a')->payloads([$id], PayloadText::LINE_BYTES + 1)[$id];
    $this->assertSame(PayloadText::LINE_BYTES + 1, strlen($head));
    $this->assertMatchesRegularExpression('/^"\0x{988}…$/u', PayloadText::line($head));

    spl_autoload_register(fn ($class) => in_array($class, ['Missing', 'Suit'], TRUE) && $this->fail("$class was loaded."));
    $this->assertSame('Missing {a: 1, b: Suit:X}', PayloadText::line($object));
    $array = serialize(['a' => [1.5, NULL], 'b' => FALSE, 'c' => '";}']);
    $this->assertSame('[a: [0: 1.5, 1: null], b: false, c: "";}"]', PayloadText::line($array));
    $this->assertSame("[\n  a: [\n    0: 1\n  ]\n]", PayloadText::tree(serialize(['a' => [1]])));
    $this->assertSame('not serialized', PayloadText::line('not serialized'));
    for ($length = 0; $length < strlen($object); $length++) {
      $this->assertLessThanOrEqual($length + 2, strlen(PayloadText::line(substr($object, 0, $length))));
    }
  }

}
