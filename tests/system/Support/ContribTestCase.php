<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

use Drupal\drucron_contrib_test\Work;

/**
 * A test on a site with the real contributed modules.
 */
abstract class ContribTestCase extends JobCommandTestCase {

  /**
   * Takes the site's web requests, of which there must be none.
   *
   * @var resource
   */
  private $proxy;

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    $this->proxy = stream_socket_server('tcp://127.0.0.1:0');
    parent::setUp();
    $this->requireContrib('advancedqueue', 'feeds', 'purge', 'scheduler', 'search_api', 'simplenews', 'xmlsitemap');
    $this->startAfresh();
  }

  /**
   * {@inheritdoc}
   */
  protected function assertPostConditions(): void {
    $this->assertFalse(@stream_socket_accept($this->proxy, 0), 'No module has called out.');
  }

  /**
   * Leaves the modules set up, with no content and no work.
   */
  protected function startAfresh(): void {
    $this->stage->clear();
    $this->site->addSettings('$settings["http_client_config"]["proxy"] = "http://' . stream_socket_get_name($this->proxy, FALSE) . '"');
    $this->site->install('drucron_contrib_test');
    $this->work('configure');
    $this->work('clear');
  }

  /**
   * Calls a method of Work on the site.
   */
  protected function work(string $method, mixed ...$arguments): mixed {
    return $this->site->evaluate('return ' . Work::class . "::$method(...\$args)", ...$arguments);
  }

}
