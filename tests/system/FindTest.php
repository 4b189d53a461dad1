<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;

/**
 * Items are found by what the pages show of them, and put first.
 */
final class FindTest extends JobCommandTestCase {

  /**
   * Tests keys with values, numbers and other text.
   */
  public function testFind(): void {
    $expected = [
      'nid: 42' => ['number', 'text', 'deep', 'long', 'object'],
      'NID=42' => ['number', 'text', 'deep', 'long', 'object'],
      '"nid" => "42",' => ['number', 'text', 'deep', 'long', 'object'],
      '42' => ['number', 'text', 'deep', 'long', 'other key', 'fraction', 'sentence', 'object'],
      'i:420;' => ['longer numbers'],
      's:2:"42";' => ['text'],
      'nid: 42.5' => ['fraction'],
      'draft: true' => ['deep'],
      'to: anna@example.test' => ['mail'],
      'to: anna' => [],
      'ANNA@' => ['mail'],
      'node:42' => ['sentence'],
      '[nid: 42, draft: true]' => ['deep'],
      '1: "b"' => ['list'],
      '100%_\\' => [],
    ];
    $found = $this->site->evaluate('
      $queue = Drupal::queue("drucron_test:a");
      // So that no item has the id 42.
      array_map(Drupal::queue("other")->createItem(...), range(1, 42));
      $payloads = [
        "number" => ["nid" => 42],
        "text" => ["nid" => "42"],
        "deep" => ["entity" => ["nid" => 42, "draft" => TRUE]],
        "long" => ["body" => str_repeat("x", 100000), "nid" => 42],
        "longer numbers" => ["nid" => 420, "vid" => 142, "path" => "node:421"],
        "other key" => ["parent_nid" => 42, "nid" => 7],
        "fraction" => ["nid" => 42.5],
        "of that length" => str_repeat("x", 42),
        "sentence" => "See node:42 now",
        "mail" => ["to" => "anna@example.test"],
        "list" => ["a", "b"],
        "object" => NULL,
      ];
      $names = array_flip(array_map($queue->createItem(...), $payloads));
      Drupal::database()->update("queue")->fields(["data" => "O:4:\"Gone\":1:{s:6:\"\0*\0nid\";i:42;}"])->condition("item_id", array_key_last($names))->execute();
      $find = fn ($text) => array_map(fn ($id) => $names[$id], Drupal::service(Drupal\drucron\Triage\ItemSearch::class)->find("drucron_test:a", (string) $text, 50));
      return array_map($find, array_combine($args, $args))', ...array_keys($expected));
    $this->assertSame($expected, $found);
    $this->assertCount(5, json_decode($this->command('find', 'drucron_test:a', 'nid:', '42', '--format=json')->succeed(), TRUE));
  }

  /**
   * Tests that an item which is put first during a run does not wait its turn.
   */
  public function testFirstDuringRun(): void {
    $this->site->enqueue('a', ...self::items('early', 5, 'sleep 0.2'), ...self::items('x', 300, 'sleep 0.2'), ...self::items('urgent', 1));
    $this->command('drain', self::A);
    $this->awaitStart('early3');
    $before = $this->site->evaluate('
      $choices = Drupal::service(Drupal\drucron\Triage\ItemInspector::class)->choose("drucron_test:a", $args);
      Drupal::service(Drupal\drucron\Triage\Triage::class)->runFirst("drucron_test:a", $choices);
      return count(Drupal\drucron_test\Stage::current()->started())', $this->site->value('SELECT MAX(item_id) FROM queue'));
    $this->awaitStart('urgent1');
    $this->assertLessThan($before + 20, array_search('urgent1', $this->stage->started()));
  }

}
