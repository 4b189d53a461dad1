<?php

declare(strict_types=1);

namespace Drucron\Tests\Browser;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Site;
use Drucron\Tests\System\Support\Wait;

require_once __DIR__ . '/Browser.php';

/**
 * A test of drucron_ui's pages, in Claro.
 */
abstract class PageTestCase extends JobCommandTestCase {

  protected const OVERVIEW = '/admin/config/system/cron/drucron';
  protected const JOB = self::OVERVIEW . '/job/' . self::HOOK;
  protected const QUEUE = self::OVERVIEW . '/queue/drucron_test:a';

  /**
   * The browser, logged in with the permission to administer and no other.
   */
  protected static Browser $browser;

  /**
   * The password of the users.
   */
  protected static string $password;

  /**
   * {@inheritdoc}
   */
  public static function setUpBeforeClass(): void {
    $site = new Site(getenv('DRUCRON_SITE'));
    self::$password = md5($site->env['SITE_ADMIN_PASSWORD']);
    $site->install('drucron_ui', ...Site::MODULES);
    $site->evaluate('
      Drupal::service("theme_installer")->install(["claro"]);
      Drupal::configFactory()->getEditable("system.theme")->set("admin", "claro")->save();
      foreach (["operator" => ["administer drucron"], "viewer" => ["view drucron"], "stranger" => []] as $name => $permissions) {
        if (!Drupal\user\Entity\Role::load($name)) {
          Drupal\user\Entity\Role::create(["id" => $name, "label" => $name, "permissions" => [...$permissions, "view the administration theme"]])->save();
          Drupal\user\Entity\User::create(["name" => $name, "pass" => $args[0], "status" => 1, "roles" => [$name]])->save();
        }
      }', self::$password);
    self::$browser = new Browser($site->env['SITE_URL']);
    self::$browser->logIn('operator', self::$password);
  }

  /**
   * {@inheritdoc}
   */
  public static function tearDownAfterClass(): void {
    self::$browser->quit();
  }

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    // A page that follows would go on asking while the site is reset.
    self::$browser->visit('/robots.txt');
    parent::tearDown();
  }

  /**
   * {@inheritdoc}
   */
  protected function assertPostConditions(): void {
    $this->assertSame('', $this->site->log('php'));
  }

  /**
   * Asserts that the page has these texts.
   */
  protected function assertShows(string ...$texts): void {
    $page = self::$browser->text();
    foreach ($texts as $text) {
      $this->assertStringContainsString($text, $page);
    }
  }

  /**
   * Waits until the page, or a part of it, has a text.
   */
  protected function awaitText(string $text, string $selector = 'main'): void {
    Wait::until(fn () => str_contains(self::$browser->text($selector), $text), fn () => "\"$text\" in " . self::$browser->text());
  }

  /**
   * Presses Run now, and waits for a message of a type.
   */
  protected function runNow(string $text, string $type = 'status'): void {
    self::$browser->press('Run now');
    $this->awaitText($text, ".messages--$type");
  }

  /**
   * Asserts that nothing sticks out to the side.
   */
  protected function assertFitsTheWindow(): void {
    $this->assertSame(0, self::$browser->run('return document.documentElement.scrollWidth - document.documentElement.clientWidth'));
  }

  /**
   * Asserts that too, and that no table scrolls or breaks a word of a name.
   */
  protected function assertFitsThePhone(): void {
    $this->assertFitsTheWindow();
    $this->assertSame([], self::$browser->run('
      const wide = [...document.querySelectorAll("main table")].filter((table) => table.getBoundingClientRect().right > innerWidth);
      const broken = [...document.querySelectorAll("td a, td.drucron-short, td.drucron-number")].flatMap((cell) => [...cell.childNodes])
        .filter((node) => node.nodeType === Node.TEXT_NODE).flatMap((node) => [...node.data.matchAll(/\w+/g)].filter((word) => {
          const range = new Range();
          range.setStart(node, word.index);
          range.setEnd(node, word.index + word[0].length);
          return range.getClientRects().length > 1;
        }));
      return [...wide.map((table) => table.id), ...broken.map(String)]'));
  }

  /**
   * The saved options of all jobs.
   */
  protected function stored(): array {
    return unserialize($this->site->value("SELECT data FROM config WHERE name = 'drucron.jobs'"), ['allowed_classes' => FALSE])['jobs'];
  }

}
