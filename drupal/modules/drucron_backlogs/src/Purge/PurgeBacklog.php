<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Purge;

use Drupal\Core\Queue\SuspendQueueException;
use Drupal\drucron\Backlog\BacklogSetInterface;
use Drupal\drucron\Backlog\Batch;
use Drupal\drucron\Text;
use Drupal\drucron_backlogs\ModuleBacklog;
use Drupal\purge\Plugin\Purge\Invalidation\InvalidationInterface;
use Drupal\purge\Plugin\Purge\Processor\ProcessorInterface;
use Drupal\purge\Plugin\Purge\Purger\Exception\CapacityException;
use Drupal\purge\Plugin\Purge\Purger\Exception\DiagnosticsException;
use Drupal\purge\Plugin\Purge\Purger\Exception\LockException;
use Drupal\purge\Plugin\Purge\Queue\DatabaseQueue;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The invalidations in Purge's queue. A batch is what a process may send.
 */
final class PurgeBacklog extends ModuleBacklog implements BacklogSetInterface {

  public function __construct(ContainerInterface $services) {
    parent::__construct($services, 'backlog:purge', 'purge_processor_cron');
  }

  /**
   * There is no job where Purge's queue is a file, or is in memory.
   *
   * Each process reads that file once and writes its copy back when it ends, so
   * one that stays to count would undo what the others have queued.
   */
  public function backlogs(): array {
    return in_array($this->services->get('config.factory')->get('purge.plugins')->get('queue'), ['file', 'memory'], TRUE) ? [] : ['' => $this];
  }

  /**
   * A cron run makes one call.
   */
  public function failuresBeforeRest(): int {
    return 2;
  }

  /**
   * {@inheritdoc}
   */
  public function findItems(array $ids): array {
    $sql = 'SELECT [item_id] FROM {' . DatabaseQueue::TABLE_NAME . '} WHERE [item_id] IN (:ids[])';
    return array_fill_keys(match (TRUE) {
      $this->count() === 0 => [],
      $this->isInTable() => $this->services->get('database')->query($sql, [':ids[]' => array_map(intval(...), $ids)])->fetchCol(),
      default => $ids,
    }, NULL);
  }

  /**
   * {@inheritdoc}
   */
  public function label(): string {
    return Text::t('Purge: Invalidations');
  }

  /**
   * {@inheritdoc}
   */
  public function count(): int {
    return (int) $this->services->get('purge.queue')->numberOfItems();
  }

  /**
   * {@inheritdoc}
   */
  public function defaults(): array {
    return ['enabled' => in_array('cron', $this->services->get('purge.processors')->getPluginsEnabled(), TRUE)];
  }

  /**
   * {@inheritdoc}
   */
  protected function workBatch(Batch $batch, bool $isFirst): void {
    if ($this->count() === 0) {
      return;
    }
    $queue = $this->services->get('purge.queue');
    $purgers = $this->services->get('purge.purgers');
    $processor = $this->processor();
    $size = min($batch->limit, $purgers->capacityTracker()->getRemainingInvalidationsLimit());
    $claims = [];
    foreach ($size > 0 ? $queue->claim($size + count($batch->waiting())) : [] as $claim) {
      $claims[$this->services->get('purge.queue.txbuffer')->getProperty($claim, 'item_id')] = $claim;
    }
    $this->holdings()->hold($this->id, $batch->owner, array_keys($claims));
    $sent = array_intersect_key($claims, array_flip($batch->takeTogether(array_keys($claims), $size)));
    try {
      $purgers->invalidate($processor, array_values($sent));
      // Another processor has claimed them all.
      $batch->isBusy = $size > 0 && !$claims;
    }
    catch (DiagnosticsException $e) {
      throw new SuspendQueueException($e->getMessage(), 0, $e);
    }
    catch (CapacityException | LockException) {
      // Its time has run out, or another processor is at work.
      $batch->isBusy = TRUE;
    }
    finally {
      $queue->handleResults($claims);
      $queue->commit();
      $this->holdings()->release($this->id, $batch->owner);
    }
    foreach ($batch->isBusy ? [] : $sent as $id => $claim) {
      $what = "{$claim->getType()} {$claim->getExpression()}";
      match ($claim->getState()) {
        InvalidationInterface::SUCCEEDED => $batch->done++,
        InvalidationInterface::PROCESSING => $batch->postpone($id),
        InvalidationInterface::NOT_SUPPORTED => $batch->fail($id, "No purger supports the $what"),
        default => $batch->fail($id, "A purger has failed on the $what"),
      };
    }
    $batch->needsNewProcess = $purgers->capacityTracker()->getRemainingInvalidationsLimit() <= 0;
  }

  /**
   * {@inheritdoc}
   */
  protected function free(array $items): void {
    // Purge's own release needs the objects of the claim.
    if ($items && $this->isInTable()) {
      $this->services->get('database')->update(DatabaseQueue::TABLE_NAME)->fields(['expire' => 0])->condition('item_id', $items, 'IN')->execute();
    }
  }

  /**
   * Whether Purge's queue is its own table.
   */
  private function isInTable(): bool {
    return $this->services->get('purge.queue')->getPluginsEnabled() === ['database'];
  }

  /**
   * The processor in whose name to send: cron's, or else any.
   */
  private function processor(): ProcessorInterface {
    $processors = $this->services->get('purge.processors');
    return $processors->get('cron') ?: $processors->get((string) current($processors->getPluginsEnabled())) ?: throw new SuspendQueueException('Purge has no processor enabled.');
  }

}
