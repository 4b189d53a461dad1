<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

/**
 * Runs the scripts in the folder "redis" on any client of the Redis module.
 */
final class RedisClient {

  /**
   * The result of a script.
   *
   * @phpstan-param list<string> $keys
   */
  public static function run(mixed $client, string $name, array $keys, int|string ...$arguments): mixed {
    static $scripts = [];
    $script = $scripts[$name] ??= file_get_contents(dirname(__DIR__, 2) . "/redis/$name.lua");
    $values = [...$keys, ...$arguments];
    $result = str_contains($client::class, 'Predis') ? $client->eval($script, count($keys), ...$values) : $client->eval($script, $values, count($keys));
    return $result === FALSE ? throw new \RuntimeException("Redis refused drucron's script $name.lua: {$client->getLastError()}") : $result;
  }

}
