<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\KernelTests\KernelTestBase;
use Drupal\nightly_sync\Sync;
use GuzzleHttp\Client;
use GuzzleHttp\Handler\MockHandler;
use GuzzleHttp\HandlerStack;
use GuzzleHttp\Psr7\Response;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * The nightly sync, from its start to its final step.
 */
#[RunTestsInSeparateProcesses]
final class NightlySyncTest extends KernelTestBase {

  /**
   * {@inheritdoc}
   */
  protected static $modules = ['drucron', 'drucron_enqueue', 'nightly_sync'];

  /**
   * One product is there, one is gone, and one has to wait.
   */
  public function testSync(): void {
    $this->installConfig(['drucron']);
    $tables = ['drucron_key', 'drucron_group', 'drucron_group_item', 'drucron_shared_item'];
    $this->installSchema('drucron_enqueue', $tables);
    \Drupal::keyValue('products')->set('2', ['body' => 'Coffee', 'seen' => time() - 86400]);
    $shop = new MockHandler([
      new Response(body: '{"ids": [1, 2], "next": "https://shop.example/products?page=2"}'),
      new Response(body: '{"ids": [2, 3], "next": null}'),
      new Response(body: 'Tea'),
      new Response(404),
      new Response(429, ['Retry-After' => '1']),
      new Response(body: 'Milk'),
    ]);
    $this->container->set('http_client', new Client(['handler' => HandlerStack::create($shop)]));

    $group = $this->container->get(Sync::class)->start();
    $this->assertSame('0 of 3', $group->progress()->summary());
    $this->container->get('cron')->run();

    $this->assertSame('3 of 3', $group->progress()->summary());
    $this->assertEquals([1 => 'Tea', 3 => 'Milk'], array_map(fn (array $product) => $product['body'], \Drupal::keyValue('products')->getAll()));
  }

}
