<?php

declare(strict_types=1);

namespace Drupal\drucron_story_test;

use Drupal\advancedqueue\Entity\Queue;
use Drupal\advancedqueue\Job;
use Drupal\drucron_test\Stage;
use Drupal\node\Entity\Node;
use Drupal\node\Entity\NodeType;
use Drupal\search_api\Entity\Index;
use Drupal\search_api\Entity\Server;

/**
 * Sets the stories' backlogs up, and adds to them as their modules do.
 */
final class Backlogs {

  /**
   * Leaves them ready and empty, with an empty log.
   */
  public static function prepare(string ...$backlogs): void {
    $tables = ['semaphore', 'watchdog'];
    if (in_array('search_api', $backlogs, TRUE)) {
      Index::load('story') || self::configureModules();
      $nodes = \Drupal::entityTypeManager()->getStorage('node');
      $nodes->delete($nodes->loadMultiple());
      \Drupal::service('purge.queue')->emptyQueue();
      $tables = ['advancedqueue', 'simplenews_mail_spool', ...$tables];
    }
    else {
      array_map(fn (Outbox $outbox) => $outbox->rows->deleteAll(), Outbox::all());
      Stage::current()->setHook('drucron_test_cron', 'php ' . Outbox::class . '::cron()');
    }
    array_map(fn (string $table) => \Drupal::database()->delete($table)->execute(), $tables);
  }

  /**
   * Adds items, by their names.
   */
  public static function add(string $backlog, array $items): void {
    $node = fn (array $values) => fn (string $item) => Node::create(['title' => $item] + $values)->save();
    match ($backlog) {
      'advancedqueue' => Queue::load('story')->enqueueJobs(array_map(fn (string $item) => Job::create('story', [$item]), $items)),
      'purge' => self::addTags($items),
      'scheduler' => array_map($node(['type' => 'scheduled', 'status' => 0, 'publish_on' => time() - 1]), $items),
      'search_api' => array_map($node(['type' => 'indexed']), $items),
      'simplenews' => self::addIssue($items),
      default => (new Outbox($backlog))->rows->setMultiple(array_fill_keys($items, 0)),
    };
  }

  /**
   * Gives each module a service that follows the story.
   */
  private static function configureModules(): void {
    Queue::create([
      'id' => 'story',
      'label' => 'Story',
      'backend' => 'database',
      'backend_configuration' => ['lease_time' => 2],
    ])->save();
    \Drupal::service('purge.purgers')->setPluginsEnabled(['story' => 'story']);
    \Drupal::service('purge.queuers')->setPluginsEnabled(['drush_purge_queue_add']);
    \Drupal::service('purge.processors')->setPluginsEnabled(['cron', 'drush_purge_queue_work']);
    \Drupal::configFactory()->getEditable('system.mail')->set('interface.simplenews', 'story')->save();
    $scheduler = ['publish_enable' => TRUE, 'publish_revision' => TRUE, 'publish_past_date' => 'schedule'];
    NodeType::create(['type' => 'scheduled', 'name' => 'Scheduled', 'third_party_settings' => compact('scheduler')])->save();
    NodeType::create(['type' => 'indexed', 'name' => 'Indexed'])->save();
    Server::create(['id' => 'story', 'name' => 'Story', 'backend' => 'story'])->save();
    Index::create([
      'id' => 'story',
      'name' => 'Story',
      'server' => 'story',
      'datasource_settings' => ['entity:node' => ['bundles' => ['default' => FALSE, 'selected' => ['indexed']]]],
      'tracker_settings' => ['default' => []],
      'options' => ['index_directly' => FALSE, 'cron_limit' => 50],
    ])->save();
  }

  /**
   * Queues cache tags for the CDN.
   */
  private static function addTags(array $tags): void {
    $invalidations = array_map(fn (string $tag) => \Drupal::service('purge.invalidation.factory')->get('tag', $tag), $tags);
    \Drupal::service('purge.queue')->add(\Drupal::service('purge.queuers')->get('drush_purge_queue_add'), $invalidations);
  }

  /**
   * Sends an issue to the readers with these names.
   */
  private static function addIssue(array $readers): void {
    $issue = Node::create([
      'type' => 'simplenews_issue',
      'title' => 'Issue',
      'simplenews_issue' => ['target_id' => 'default', 'status' => SIMPLENEWS_STATUS_SEND_PENDING],
    ]);
    // The module spools an issue in one statement.
    $transaction = \Drupal::database()->startTransaction();
    $issue->save();
    $mail = ['entity_type' => 'node', 'entity_id' => $issue->id(), 'newsletter_id' => 'default'];
    foreach ($readers as $reader) {
      \Drupal::service('simplenews.spool_storage')->addMail($mail + ['data' => ['mail' => "$reader@example.test"]]);
    }
    unset($transaction);
  }

}
