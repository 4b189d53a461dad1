<?php

declare(strict_types=1);

namespace Drupal\drucron_contrib_test;

use Drupal\advancedqueue\Entity\Queue;
use Drupal\advancedqueue\Job;
use Drupal\feeds\Entity\Feed;
use Drupal\feeds\Entity\FeedType;
use Drupal\node\Entity\Node;
use Drupal\node\Entity\NodeType;
use Drupal\search_api\Entity\Index;
use Drupal\search_api\Entity\Server;
use Drupal\user\Entity\Role;

/**
 * Sets the modules up, and gives them work through their own interfaces.
 */
final class Work {

  /**
   * Configures the modules, unless that has been done.
   */
  public static function configure(): void {
    if (FeedType::load('articles')) {
      return;
    }
    NodeType::create([
      'type' => 'article',
      'name' => 'Article',
      'third_party_settings' => [
        'scheduler' => ['publish_enable' => TRUE, 'unpublish_enable' => TRUE, 'publish_past_date' => 'schedule'],
      ],
    ])->save();
    Role::load('anonymous')->grantPermission('access content')->save();
    xmlsitemap_link_bundle_settings_save('node', 'article', ['status' => 1, 'priority' => 0.5, 'changefreq' => 0]);
    \Drupal::state()->set('xmlsitemap_base_url', 'https://example.test');
    \Drupal::configFactory()->getEditable('system.mail')->set('interface.simplenews', 'scripted')->save();
    \Drupal::service('purge.purgers')->setPluginsEnabled(['scripted' => 'scripted']);
    Server::create([
      'id' => 'database',
      'name' => 'Database',
      'backend' => 'search_api_db',
      'backend_config' => ['database' => 'default:default'],
    ])->save();
    Index::create([
      'id' => 'articles',
      'name' => 'Articles',
      'server' => 'database',
      'datasource_settings' => ['entity:node' => ['bundles' => ['default' => FALSE, 'selected' => ['article']]]],
      'tracker_settings' => ['default' => []],
      'field_settings' => [
        'title' => ['datasource_id' => 'entity:node', 'property_path' => 'title', 'type' => 'string'],
        'status' => ['datasource_id' => 'entity:node', 'property_path' => 'status', 'type' => 'boolean'],
      ],
      'options' => ['index_directly' => FALSE, 'cron_limit' => 50],
    ])->save();
    FeedType::create([
      'id' => 'articles',
      'label' => 'Articles',
      'import_period' => 3600,
      'fetcher' => 'directory',
      'fetcher_configuration' => ['allowed_extensions' => 'csv', 'allowed_schemes' => ['public']],
      'parser' => 'csv',
      'parser_configuration' => ['line_limit' => 7],
      'processor' => 'entity:node',
      'processor_configuration' => ['values' => ['type' => 'article'], 'authorize' => FALSE],
      'custom_sources' => ['title' => ['value' => 'title', 'machine_name' => 'title', 'type' => 'csv']],
      'mappings' => [['target' => 'title', 'map' => ['value' => 'title'], 'unique' => ['value' => 1]]],
    ])->save();
  }

  /**
   * Takes away all content and all work.
   */
  public static function clear(): void {
    foreach (['feeds_feed', 'node'] as $type) {
      $storage = \Drupal::entityTypeManager()->getStorage($type);
      $storage->delete($storage->loadMultiple());
    }
    \Drupal::service('search_api.index_task_manager')->addItemsAll(Index::load('articles'));
    \Drupal::service('purge.queue')->emptyQueue();
    foreach (['advancedqueue', 'simplenews_mail_spool', 'queue'] as $table) {
      \Drupal::database()->delete($table)->execute();
    }
    \Drupal::service('file_system')->deleteRecursive('public://xmlsitemap');
    xmlsitemap_check_all_directories();
  }

  /**
   * Saves an article, and gives its id.
   */
  public static function article(string $title, array $values = []): int {
    $node = Node::create(['type' => 'article', 'title' => $title] + $values);
    $node->save();
    return (int) $node->id();
  }

  /**
   * Saves the articles "n1", "n2" and so on.
   */
  public static function articles(int $count): void {
    array_map(fn (int $number): int => self::article("n$number"), range(1, $count));
  }

  /**
   * Gives Advanced Queue a job for each part.
   */
  public static function jobs(array $parts): void {
    Queue::load('default')->enqueueJobs(array_map(fn (array $part): Job => Job::create('scripted', $part), $parts));
  }

  /**
   * Gives Purge the tags "t1", "t2" and so on.
   */
  public static function tags(int $count): void {
    $tags = array_map(fn (int $number): object => \Drupal::service('purge.invalidation.factory')->get('tag', "t$number"), range(1, $count));
    \Drupal::service('purge.queue')->add(\Drupal::service('purge.queuers')->get('coretags'), $tags);
    \Drupal::service('purge.queue')->commit();
  }

  /**
   * Has Simplenews send an issue to "r1@example.test" and so on. Gives its id.
   */
  public static function newsletter(int $count): int {
    $issue = Node::create([
      'type' => 'simplenews_issue',
      'title' => 'Issue',
      'simplenews_issue' => ['target_id' => 'default', 'status' => SIMPLENEWS_STATUS_SEND_PENDING],
    ]);
    $issue->save();
    $transaction = \Drupal::database()->startTransaction();
    foreach (range(1, $count) as $number) {
      \Drupal::service('simplenews.spool_storage')->addMail([
        'entity_type' => 'node',
        'entity_id' => $issue->id(),
        'newsletter_id' => 'default',
        'data' => ['mail' => "r$number@example.test"],
      ]);
    }
    unset($transaction);
    return (int) $issue->id();
  }

  /**
   * An issue's own count of sent mails, and whether it is done.
   */
  public static function newsletterState(int $id): array {
    $state = Node::load($id)->simplenews_issue;
    return [(int) $state->sent_count, (int) $state->status === SIMPLENEWS_STATUS_SEND_READY];
  }

  /**
   * Makes a feed of the articles "f1", "f2" and so on, which is due.
   */
  public static function feed(int $count): void {
    file_put_contents('public://articles.csv', "title\nf" . implode("\nf", range(1, $count)));
    Feed::create(['type' => 'articles', 'title' => 'Articles', 'source' => 'public://articles.csv', 'next' => 1])->save();
  }

  /**
   * What the site's users would see of all that, without ids or times.
   */
  public static function results(): array {
    $nodes = Node::loadMultiple();
    $sorted = fn (array $values): array => sort($values) ? $values : [];
    $titles = fn (array $ids): array => $sorted(array_map(fn (int|string $id): string => $nodes[$id]->label(), $ids));
    $indexed = \Drupal::database()->query('SELECT [title], [status] FROM {search_api_db_articles}')->fetchAllKeyed();
    ksort($indexed);
    $sitemap = implode(array_map(file_get_contents(...), glob(\Drupal::service('file_system')->realpath('public://xmlsitemap') . '/*/1.xml')));
    preg_match_all('~/node/(\d+)</loc>~', $sitemap, $listed);
    return [
      'published' => $titles(array_keys(array_filter($nodes, fn (Node $node): bool => $node->isPublished()))),
      'still scheduled' => $titles(array_keys(array_filter($nodes, fn (Node $node): bool => $node->publish_on->value || $node->unpublish_on->value))),
      'authors' => array_values(array_unique(array_map(fn (Node $node): int => (int) $node->getOwnerId(), $nodes))),
      'indexed' => array_map(intval(...), $indexed),
      'to index' => Index::load('articles')->getTrackerInstance()->getRemainingItemsCount(),
      'jobs' => array_map(intval(...), Queue::load('default')->getBackend()->countJobs()),
      'feeds' => array_values(array_map(fn (Feed $feed): array => [
        (int) $feed->getItemCount(), $feed->isLocked(), (int) $feed->getQueuedTime(),
      ], Feed::loadMultiple())),
      'sitemap' => $titles($listed[1]),
      'sitemap needs a rebuild' => (bool) \Drupal::state()->get('xmlsitemap_rebuild_needed'),
    ];
  }

}
