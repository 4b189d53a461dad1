<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Unit;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Multisite\Site;
use Drupal\drucron\Multisite\Sites;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\TestCase;
use Symfony\Component\Filesystem\Filesystem;

/**
 * Tests how --sites leads to sites.
 *
 * @group drucron
 */
#[Group('drucron')]
final class SitesTest extends TestCase {

  /**
   * A Drupal root that has nothing but its folder "sites".
   */
  private string $root;

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    $this->root = sys_get_temp_dir() . '/drucron-sites-' . bin2hex(random_bytes(6));
    foreach (['default', 'site2', 'site10', 'example.com', 'shop', '7'] as $folder) {
      $this->write("sites/$folder/settings.php", '');
    }
    $this->write('sites/all/modules/README.txt', '');
    symlink('shop', "$this->root/sites/boutique");
    $this->aliases([
      'two.test' => 'site2',
      'www.two.org' => 'site2',
      '8080.localhost' => 'site10',
      'dev.example.net' => 'example.com',
      'main.test' => 'default',
      'gone.test' => 'gone',
    ]);
  }

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    (new Filesystem())->remove($this->root);
  }

  /**
   * Each folder is one site, with an address that leads to it.
   */
  public function testAll(): void {
    $this->assertSame([
      7 => 'http://7',
      'default' => 'http://main.test',
      'example.com' => 'http://example.com',
      'shop' => 'http://shop',
      'site2' => 'http://two.test',
      'site10' => 'http://localhost:8080',
    ], $this->select(' All '));
    foreach (Sites::select($this->root, 'all') as $site) {
      $this->assertSame("sites/$site->name", $site->folder);
      $site->verify($this->root);
    }
  }

  /**
   * Names, patterns and addresses, as people type them.
   */
  public function testNames(): void {
    $two = ['site2' => 'http://two.test'];
    $both = $two + ['site10' => 'http://localhost:8080'];
    $cases = [
      'SITE2' => $two,
      'sites/site2/' => $two,
      'site2,two.test,' => $two,
      "'site*'" => $both,
      "site10;\u{A0}site2" => $both,
      '*.org' => ['site2' => 'http://www.two.org'],
      'HTTPS://www.Two.org/' => ['site2' => 'https://www.two.org'],
      'https://www.example.com' => ['example.com' => 'https://www.example.com'],
      'https://main.test' => ['default' => 'https://main.test'],
      'localhost:8080' => ['site10' => 'http://localhost:8080'],
      'boutique shop' => ['shop' => 'http://boutique'],
    ];
    foreach ($cases as $typed => $sites) {
      $this->assertSame($sites, $this->select($typed), $typed);
    }
  }

  /**
   * A file has an address on each line.
   */
  public function testFile(): void {
    $this->write('list.txt', "\u{FEFF}# Ours\r\n\r\n B.example/ \r\n\"https://a.example:443/de/\", # German\r\nhttp://b.example\r\nc.example:8080/index.php");
    $this->assertSame([
      'a.example/de' => 'https://a.example/de',
      'b.example' => 'http://b.example',
      'c.example:8080' => 'http://c.example:8080',
    ], $this->select('@list.txt'));
  }

  /**
   * A mistake is named, and selects nothing.
   */
  public function testMistakes(): void {
    $this->write('two.txt', "a.example\nb.example c.example\n");
    $this->write('empty.txt', "# None yet\n");
    $this->write('wide.txt', "a\0\n\0");
    $messages = [
      'site2,shpo' => 'There is no site "shpo". Did you mean shop?',
      'https://twoo.test' => 'There is no site "https://twoo.test". Did you mean two.test?',
      'https://me:secret@nowhere.example' => 'There is no site "https://nowhere.example".',
      'gone.test' => 'There is no site "gone.test".',
      ' , ' => 'Name the sites',
      '@none.txt' => "The file $this->root/none.txt cannot be read.",
      '@two.txt' => "Line 2 of $this->root/two.txt is not one address",
      '@empty.txt' => 'empty.txt lists no site.',
      '@wide.txt' => 'as UTF-8 text',
    ];
    foreach ($messages as $typed => $message) {
      $this->assertStringContainsString($message, $this->refusal(fn () => $this->select($typed)));
    }
    $this->write('sites/sites.php', '<?php $sites[');
    $this->assertStringContainsString('sites.php has failed', $this->refusal(fn () => $this->select('all')));
  }

  /**
   * A later look sees what has come and gone.
   */
  public function testChanges(): void {
    $this->select('site2,site1*');
    (new Filesystem())->remove("$this->root/sites/site2");
    $this->write('sites/site11/settings.php', '');
    $this->aliases(['eleven.test' => 'site11']);
    $this->assertSame(['site10' => 'http://site10', 'site11' => 'http://eleven.test'], $this->select('site2,site1*', FALSE));
  }

  /**
   * A site that would boot as another is listed, and says why it cannot.
   */
  public function testUnreachable(): void {
    $verify = fn (string $name): string => $this->refusal(fn () => Sites::select($this->root, 'all')[$name]->verify($this->root));
    $this->aliases(['site2' => 'shop', 'new.test' => 'all']);
    $this->assertStringContainsString('http://site2 leads to sites/shop', $verify('site2'));
    $this->assertStringContainsString('sites/all/settings.php is missing', $verify('all'));
    unlink("$this->root/sites/sites.php");
    $this->assertStringContainsString('There is no sites/sites.php', $verify('shop'));
  }

  /**
   * The addresses of the sites, by their names.
   */
  private function select(string $typed, bool $strict = TRUE): array {
    return array_map(fn (Site $site): string => $site->uri, Sites::select($this->root, $typed, $strict, $this->root));
  }

  /**
   * The message that a function throws.
   */
  private function refusal(\Closure $try): string {
    try {
      $try();
    }
    catch (InvalidValueException | \RuntimeException $e) {
      return $e->getMessage();
    }
    $this->fail('It was accepted.');
  }

  /**
   * Writes sites.php.
   */
  private function aliases(array $sites): void {
    $this->write('sites/sites.php', '<?php $sites = ' . var_export($sites, TRUE) . ';');
  }

  /**
   * Writes a file below the root.
   */
  private function write(string $path, string $text): void {
    (new Filesystem())->dumpFile("$this->root/$path", $text);
  }

}
