<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Purge;

use Drupal\Core\Queue\SuspendQueueException;
use Drupal\drucron\Backlog\Batch;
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
final class PurgeBacklog extends ModuleBacklog {

  public function __construct(ContainerInterface $services) {
    parent::__construct($services, 'backlog:purge', 'purge_processor_cron');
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
    $claims = $size > 0 ? $queue->claim($size) : [];
    $buffer = $this->services->get('purge.queue.txbuffer');
    $this->holdings()->hold($this->id, $batch->owner, array_values(array_map(fn (InvalidationInterface $claim): mixed => $buffer->getProperty($claim, 'item_id'), $claims)));
    try {
      $purgers->invalidate($processor, $claims);
    }
    catch (DiagnosticsException $e) {
      throw new SuspendQueueException($e->getMessage(), 0, $e);
    }
    catch (CapacityException | LockException) {
      // Its time has run out, or another processor is at work.
    }
    finally {
      $queue->handleResults($claims);
      $queue->commit();
      $this->holdings()->release($this->id, $batch->owner);
    }
    $batch->done = count(array_filter($claims, fn (InvalidationInterface $claim): bool => $claim->getState() === InvalidationInterface::SUCCEEDED));
    $batch->needsNewProcess = $purgers->capacityTracker()->getRemainingInvalidationsLimit() <= 0;
  }

  /**
   * {@inheritdoc}
   */
  protected function free(array $items): void {
    // Purge's own release needs the objects of the claim.
    if ($items && $this->services->get('purge.queue')->getPluginsEnabled() === ['database']) {
      $this->services->get('database')->update(DatabaseQueue::TABLE_NAME)->fields(['expire' => 0])->condition('item_id', $items, 'IN')->execute();
    }
  }

  /**
   * The processor in whose name to send: cron's, or else any.
   */
  private function processor(): ProcessorInterface {
    $processors = $this->services->get('purge.processors');
    return $processors->get('cron') ?: $processors->get((string) current($processors->getPluginsEnabled())) ?: throw new SuspendQueueException('Purge has no processor enabled.');
  }

}
