<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs;

use Drupal\Core\Cache\CacheCollectorInterface;
use Drupal\drucron\Backlog\Backlog;
use Drupal\drucron\Backlog\Batch;
use Drupal\drucron\Backlog\NamedItemsInterface;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * A backlog that its module also works in a cron hook.
 *
 * Every run lists the backlogs, so a module's services are only fetched when
 * they are needed.
 */
abstract class ModuleBacklog extends Backlog implements NamedItemsInterface {

  /**
   * The owner of the last batch, which is a new one in each run.
   */
  private ?string $owner = NULL;

  /**
   * Whether that batch has not returned.
   */
  private bool $wasCutShort = FALSE;

  public function __construct(
    protected readonly ContainerInterface $services,
    // The job id.
    public readonly string $id,
    // The module that has the hook.
    private readonly string $hook,
  ) {}

  /**
   * {@inheritdoc}
   */
  final public function work(Batch $batch): void {
    $isFirst = $batch->owner !== $this->owner;
    if ($isFirst && $this->services->get(HookSharing::class)->belongsToHook($this->id, $this->hook)) {
      return;
    }
    $this->owner = $batch->owner;
    if ($isFirst && ($state = $this->services->get('state')) instanceof CacheCollectorInterface) {
      // A hook's batch under Drush has changed the state in another process.
      $state->reset();
    }
    foreach ($isFirst || $this->wasCutShort ? $this->holdings()->takeAbandoned($this->id, $batch->owner) : [] as $items) {
      $this->free($items);
    }
    $this->wasCutShort = TRUE;
    $this->workBatch($batch, $isFirst);
    $this->wasCutShort = FALSE;
  }

  /**
   * {@inheritdoc}
   */
  public function retryItems(array $ids): void {}

  /**
   * Runs a hook that has no other duty, unless the job does the work.
   */
  public function runHook(\Closure $hook): void {
    if (!$this->belongsToJob()) {
      $hook();
    }
  }

  /**
   * Whether the hook must leave it alone now.
   */
  public function belongsToJob(): bool {
    return $this->services->get(HookSharing::class)->belongsToJob($this->id);
  }

  /**
   * Does one batch, which may be the first of this process's run.
   */
  abstract protected function workBatch(Batch $batch, bool $isFirst): void;

  /**
   * Frees what a process held when it ended, as far as that is safe.
   *
   * @phpstan-param list<int|string> $items
   */
  protected function free(array $items): void {}

  /**
   * Where a batch writes down what it holds.
   */
  protected function holdings(): Holdings {
    return $this->services->get(Holdings::class);
  }

}
