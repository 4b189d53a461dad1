<?php

declare(strict_types=1);

namespace Drucron\Tests\Browser;

use Composer\Autoload\ClassLoader;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;
use Facebook\WebDriver\Chrome\ChromeDevToolsDriver;
use Facebook\WebDriver\Chrome\ChromeOptions;
use Facebook\WebDriver\Remote\RemoteWebDriver;
use Facebook\WebDriver\Remote\RemoteWebElement;
use Facebook\WebDriver\WebDriverBy;
use Facebook\WebDriver\WebDriverDimension;
use Facebook\WebDriver\WebDriverKeys;

/**
 * Headless Chromium, which can reach nothing but loopback.
 */
final class Browser {

  private const WIDTH = 1200;

  /**
   * ChromeDriver.
   */
  private readonly Process $server;

  /**
   * The session.
   */
  private readonly RemoteWebDriver $driver;

  public function __construct(private readonly string $base) {
    // Not its whole autoloader: the site has its own Symfony.
    $loader = new ClassLoader();
    $loader->addPsr4('Facebook\\WebDriver\\', getenv('DRUCRON_WEBDRIVER') . '/vendor/php-webdriver/webdriver/lib');
    $loader->register();

    $this->server = new Process(['chromedriver', '--port=0']);
    $port = Wait::until(fn () => preg_match('/successfully on port (\d+)/', $this->server->output(), $match) ? $match[1] : NULL, $this->server->describe(...));
    $options = (new ChromeOptions())->addArguments([
      '--headless',
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-dev-shm-usage',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--hide-scrollbars',
      '--window-size=' . self::WIDTH . ',1000',
      ...(posix_geteuid() === 0 ? ['--no-sandbox'] : []),
    ]);
    $this->driver = RemoteWebDriver::create("http://127.0.0.1:$port", $options->toCapabilities());
  }

  /**
   * Ends the browser.
   */
  public function quit(): void {
    $this->driver->quit();
    $this->server->kill();
  }

  /**
   * Opens a page, and gives its HTTP status.
   */
  public function visit(string $path, ?string $base = NULL): int {
    $this->driver->get(($base ?? $this->base) . $path);
    return $this->run('return performance.getEntriesByType("navigation")[0].responseStatus');
  }

  /**
   * Logs in, as nobody else.
   */
  public function logIn(string $name, string $password): void {
    $this->logOut();
    $this->visit('/user/login');
    $this->type('name', $name);
    $this->type('pass', $password);
    $this->leaveBy('#edit-submit');
  }

  /**
   * Becomes the anonymous user.
   */
  public function logOut(): void {
    $this->driver->manage()->deleteAllCookies();
  }

  /**
   * Replaces the text in a field.
   */
  public function type(string $name, string $text): void {
    $this->find("[name='$name']")->sendKeys([WebDriverKeys::CONTROL, 'a', WebDriverKeys::NULL, $text]);
  }

  /**
   * Clicks on what does not lead to another page.
   */
  public function click(string $selector): void {
    $this->find($selector)->click();
  }

  /**
   * Presses a button or a link, and waits for the next page.
   */
  public function press(string $label): void {
    $this->run('[...document.querySelectorAll("main a, main input[type=submit], a.tabs__link")].find(e => (e.value ?? e.textContent).trim() === arguments[0]).dataset.press = 1', $label);
    $this->leaveBy('[data-press]');
  }

  /**
   * Chooses from a list.
   */
  public function choose(string $name, string $value): void {
    $this->click("[name='$name'] option[value='$value']");
  }

  /**
   * Calls a function while the window is as wide as a phone.
   */
  public function onPhone(\Closure $look): void {
    $tools = new ChromeDevToolsDriver($this->driver);
    $tools->execute('Emulation.setDeviceMetricsOverride', [
      'width' => 390,
      'height' => getenv('DRUCRON_SCREENSHOTS') ? 2600 : 800,
      'deviceScaleFactor' => 1,
      'mobile' => FALSE,
    ]);
    try {
      $look();
    }
    finally {
      $tools->execute('Emulation.clearDeviceMetricsOverride');
    }
  }

  /**
   * Replaces the text in a field, presses Enter, and waits for the next page.
   */
  public function enter(string $name, string $text): void {
    $this->leave(fn () => $this->type($name, $text . WebDriverKeys::ENTER), "Enter in $name");
  }

  /**
   * Presses the browser's Back.
   */
  public function back(): void {
    $this->driver->navigate()->back();
  }

  /**
   * Clicks on something, and waits for the next page.
   */
  public function leaveBy(string $selector): void {
    $this->leave(fn () => $this->click($selector), $selector);
  }

  /**
   * The text of each element that fits, with single spaces.
   */
  public function texts(string $selector): array {
    return $this->run('return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.replace(/\s+/g, " ").trim())', $selector);
  }

  /**
   * The text of all elements that fit.
   */
  public function text(string $selector = 'main'): string {
    return implode("\n", $this->texts($selector));
  }

  /**
   * Runs JavaScript in the page.
   */
  public function run(string $script, mixed ...$arguments): mixed {
    return $this->driver->executeScript($script, $arguments);
  }

  /**
   * Saves a picture of the page, if DRUCRON_SCREENSHOTS asks for pictures.
   */
  public function screenshot(string $name): void {
    if ($folder = getenv('DRUCRON_SCREENSHOTS')) {
      $height = $this->run('return Math.ceil(document.body.getBoundingClientRect().height + outerHeight - innerHeight)');
      $this->driver->manage()->window()->setSize(new WebDriverDimension(self::WIDTH, max(min($height, 2400), 600)));
      $this->driver->takeScreenshot("$folder/$name.png");
    }
  }

  /**
   * Does something, and waits for the next page.
   */
  private function leave(\Closure $action, string $name): void {
    $this->run('window.isOld = true');
    $action();
    Wait::until(fn () => $this->run('return !window.isOld && document.readyState === "complete"'), "the page after $name");
  }

  /**
   * The first element that fits.
   */
  private function find(string $selector): RemoteWebElement {
    return $this->driver->findElement(WebDriverBy::cssSelector($selector));
  }

}
