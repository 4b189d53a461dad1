<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Unit;

use Drupal\drucron\Console\Output;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\TestCase;
use Symfony\Component\Console\Input\ArrayInput;
use Symfony\Component\Console\Output\BufferedOutput;

/**
 * Tests that users' text stays text on a terminal.
 *
 * @group drucron
 */
#[Group('drucron')]
final class OutputTest extends TestCase {

  private const HOSTILE = "<error>a</error>\e[2J\u{9B}\u{202E}\r\n\x7F\\";

  /**
   * Lines, messages and cells show escapes and markup for what they are.
   */
  public function testText(): void {
    $output = new Output(new ArrayInput([]), $buffer = new BufferedOutput(decorated: TRUE));
    $output->line(self::HOSTILE);
    $output->error(self::HOSTILE);
    $output->table(['x'], [[self::HOSTILE]]);
    $this->assertSame(3, substr_count($buffer->fetch(), '<error>a</error>\x1B[2J\x9B\u202E\r\n\x7F\\'));
  }

  /**
   * JSON has no control character, and loses nothing that is UTF-8.
   */
  public function testJson(): void {
    (new Output(new ArrayInput([]), $buffer = new BufferedOutput(decorated: TRUE)))->json([self::HOSTILE, "\xFF"]);
    $json = $buffer->fetch();
    $this->assertMatchesRegularExpression('/^[ -~\n]+$/D', $json);
    $this->assertSame([self::HOSTILE, "\u{FFFD}"], json_decode($json));
  }

  /**
   * Columns line up by what is seen, and numbers to the right.
   */
  public function testTable(): void {
    (new Output(new ArrayInput([]), $buffer = new BufferedOutput()))->table(['Name', 'Items', 'Note'], [
      ['日本語', 5, NULL],
      ['a', '1,000', 'x'],
    ]);
    $this->assertSame("Name    Items  Note\n日本語      5\na       1,000  x\n", $buffer->fetch());
  }

}
