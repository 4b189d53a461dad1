<?php

declare(strict_types=1);

namespace Drupal\drucron\Backlog;

use Drupal\Core\DependencyInjection\ClassResolverInterface;
use Drupal\drucron\Availability;

/**
 * The backlogs that modules declare.
 */
final class Backlogs {

  public const PREFIX = 'backlog:';

  /**
   * Constructs the list from the services' tags.
   *
   * @phpstan-param array<string, array{service: string, provider: string, hook: string}> $declared
   */
  public function __construct(
    private readonly ClassResolverInterface $services,
    private readonly Availability $availability,
    private readonly array $declared,
  ) {}

  /**
   * Each backlog and its module, by job id. A broken service fails alone.
   *
   * @phpstan-return \Generator<string, array{\Drupal\drucron\Backlog\Backlog, string}>
   */
  public function all(): \Generator {
    foreach ($this->declared as $id => $tag) {
      try {
        $service = $this->services->getInstanceFromDefinition($tag['service']);
        $backlogs = $service instanceof BacklogSetInterface ? $service->backlogs() : ['' => $service];
        array_map(fn (Backlog $backlog): array => [
          $backlog->defaults(), $backlog->isParallel(), $backlog->failuresBeforeRest(),
        ], $backlogs);
      }
      catch (\Throwable $e) {
        $backlogs = ['' => new BrokenBacklog($e)];
      }
      foreach ($backlogs as $name => $backlog) {
        yield self::PREFIX . $id . ($name === '' ? '' : ":$name") => [$backlog, $tag['provider']];
      }
    }
  }

  /**
   * The backlog with a job id, if there is one.
   */
  public function find(string $id): ?Backlog {
    return str_starts_with($id, self::PREFIX) ? [...$this->all()][$id][0] ?? NULL : NULL;
  }

  /**
   * Those of some failed items that a backlog still has, each with its link.
   *
   * @phpstan-param list<string> $ids
   * @phpstan-return array<int|string, \Drupal\Core\Url|null>
   */
  public function findItems(string $id, array $ids): array {
    $backlog = $this->find($id);
    $whole = $backlog instanceof NamedItemsInterface ? array_values(array_filter($ids, Batch::isWholeId(...))) : [];
    // Of the others, it is only known that an empty backlog has none.
    $others = array_diff($ids, $whole);
    return ($whole ? $backlog->findItems($whole) : []) + array_fill_keys($others && $backlog?->count() > 0 ? $others : [], NULL);
  }

  /**
   * A module's cron hook, through the runHook() of a service that names it.
   *
   * Core's loop does too little of a backlog to stand in for the hook.
   */
  public function wrapHook(string $module, \Closure $hook): \Closure {
    $service = array_column($this->declared, 'service', 'hook')[$module] ?? NULL;
    return $service === NULL || $this->availability->extensionProblem() !== NULL ? $hook : fn (): mixed => $this->services->getInstanceFromDefinition($service)->runHook($hook);
  }

}
