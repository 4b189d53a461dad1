<?php

declare(strict_types=1);

namespace Drupal\drucron_test\Plugin\QueueWorker;

use Drupal\Core\Queue\Attribute\QueueWorker;
use Drupal\Core\Queue\QueueWorkerBase;
use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\drucron_test\Plugin\Derivative\ScriptedQueues;
use Drupal\drucron_test\Script;
use Drupal\drucron_test\Stage;

/**
 * Does what each item's payload says.
 */
#[QueueWorker(id: 'drucron_test', title: new TranslatableMarkup('Scripted'), deriver: ScriptedQueues::class)]
final class ScriptedWorker extends QueueWorkerBase {

  /**
   * Where deliveries are written down.
   */
  private Stage $stage;

  public function __construct(array $configuration, $plugin_id, $plugin_definition) {
    parent::__construct($configuration, $plugin_id, $plugin_definition);
    if (!empty($plugin_definition['broken'])) {
      match ($plugin_definition['broken']) {
        'exit' => exit,
        'hang' => sleep(90),
        default => NULL,
      };
      throw new \LogicException("The worker of $plugin_id cannot be built.");
    }
    $this->stage = Stage::current();
  }

  /**
   * {@inheritdoc}
   */
  public function processItem($data): void {
    $part = is_array($data) ? $data : ['id' => is_string($data) ? $data : json_encode($data)];
    (new Script($this->stage, 'queue:' . $this->getPluginId(), (string) ($part['id'] ?? '')))->play($part);
  }

}
