<?php

declare(strict_types=1);

namespace Drupal\drucron\Status\Check;

use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\Repeats;
use Drupal\drucron\Status\FailedItems;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\ItemState;
use Drupal\drucron\Status\JobStatus;
use Drupal\drucron\Status\QueueStatus;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Thresholds;

/**
 * Whether items fail, or wait for an operator.
 */
final class ItemCheck {

  /**
   * The delays that an item asks for until that is a notice, and a warning.
   */
  private const DELAYS = [10, 100];

  public function __construct(
    private readonly Thresholds $thresholds,
    private readonly FailedItems $failedItems,
    private readonly Repeats $repeats,
  ) {}

  /**
   * The findings of the queues whose items queue themselves again and again.
   */
  public function polling(Status $status): \Generator {
    foreach (array_intersect_key($this->repeats->resting(), $status->queues) as $job => $since) {
      $queue = $status->queues[$job];
      yield $queue->ready + $queue->leased + $queue->delayed === 0 ? NULL : new Finding(
        'polling-item',
        $status->now - $since >= $this->thresholds->seconds('stalled_after') ? Severity::Warning : Severity::Notice,
        Text::t('An item of @queue keeps queueing itself', ['@queue' => $queue->name]),
        Text::t("Its worker has queued the same payload again for @span. Such items get the queue's budget in each round of the hooks.", ['@span' => Words::span($status->now - (int) $since)]),
        Text::t('Check what its worker waits for. If that will never come, drop the item with drucron:discard.'),
        $job,
        onPages: Text::t("Check what its worker waits for. If that will never come, discard the item on the queue's page."),
      );
    }
  }

  /**
   * The findings of one queue, between which may be NULL.
   */
  public function findings(QueueStatus $queue, ?JobStatus $job, Status $status, bool $hasRecords): \Generator {
    yield $this->setAside($queue);
    yield $this->keptFailures($queue);
    yield $hasRecords ? $this->delaying($queue) : NULL;
    yield $forCli = $hasRecords ? $this->forCli($queue) : NULL;
    yield $this->outage($queue, $job, $status) ?? ($forCli && $queue->mostAttempts === 0 ? NULL : $this->failing($queue));
  }

  /**
   * Items wait for an operator.
   */
  private function setAside(QueueStatus $queue): ?Finding {
    return $queue->aside === 0 ? NULL : new Finding(
      'poison-item',
      Severity::Warning,
      Text::t('@queue has @items set aside', [
        '@queue' => $queue->name,
        '@items' => Words::items($queue->aside),
      ]),
      $this->example($queue, TRUE) . Text::t('What is set aside is kept, but no longer delivered.'),
      Job::isQueue($queue->id)
        ? Text::t('Fix the cause, and then retry. drucron:failed lists what is set aside, drucron:try runs one item in a terminal, and drucron:discard drops them.')
        : Text::t('Fix the cause, and then retry. drucron:failed lists what is set aside.'),
      $queue->id,
      Finding::command('retry', $queue->id, '--aside'),
      Job::isQueue($queue->id)
        ? Text::t('Fix the cause, and then press "Retry". The page of its items lists what is set aside, and can discard it.')
        : Text::t('Fix the cause, and then press "Retry". Its page lists what is set aside.'),
    );
  }

  /**
   * A backlog's module keeps items that have failed, perhaps for ever.
   */
  private function keptFailures(QueueStatus $queue): ?Finding {
    return !$queue->failed ? NULL : new Finding(
      'backlog-failures',
      Severity::Notice,
      Text::t('@backlog keeps @items that failed', ['@backlog' => $queue->id, '@items' => Words::items($queue->failed)]),
      Text::t('Its module has given up on them.') . ($queue->lastError === NULL ? '' : ' ' . Text::t('The last error: @error.', ['@error' => Words::brief($queue->lastError)])),
      Text::t("Retry or delete them with that module's own pages or commands."),
      $queue->id,
    );
  }

  /**
   * An item asks for a delay again and again.
   */
  private function delaying(QueueStatus $queue): ?Finding {
    $record = $this->failedItems->mostDelayed($queue->id, ItemState::Delayed, self::DELAYS[0]);
    return $record === NULL ? NULL : new Finding(
      'delaying-item',
      $record->delays >= self::DELAYS[1] ? Severity::Warning : Severity::Notice,
      Text::t('An item of @queue keeps delaying itself', ['@queue' => $queue->name]),
      Text::t('Item @item has asked for a delay @count times.', ['@item' => $record->item, '@count' => $record->delays]),
      Text::t('Check what its worker waits for. If that will never come, drop the item with drucron:discard.'),
      $queue->id,
      onPages: Text::t("Check what its worker waits for. If that will never come, discard the item on the queue's page."),
    );
  }

  /**
   * An item is too much for a web request.
   */
  private function forCli(QueueStatus $queue): ?Finding {
    $record = $this->failedItems->mostDelayed($queue->id, ItemState::ForCli);
    return $record === NULL ? NULL : new Finding(
      'needs-command-line',
      Severity::Warning,
      Text::t('An item of @queue waits for cron on the command line', ['@queue' => $queue->name]),
      Text::t('Item @item needs more time or memory than a web request has, so cron on the web passes it over.', ['@item' => $record->item]),
      Text::t("Run cron on the command line, or raise the web server's limits and use drucron:retry."),
      $queue->id,
      Finding::command('run', $queue->id),
      Text::t("Run cron on the command line, or raise the web server's limits and retry the item on the queue's page."),
    );
  }

  /**
   * Every item fails, as when a remote service is down.
   */
  private function outage(QueueStatus $queue, ?JobStatus $job, Status $status): ?Finding {
    return $job?->outageSince === NULL || $queue->failing === 0 ? NULL : new Finding(
      'outage',
      Severity::Warning,
      Text::t('Every item of @queue fails', ['@queue' => $queue->name]),
      Text::t('None has succeeded since @time (@since). The last error: @error.', [
        '@time' => date('Y-m-d H:i T', $job->outageSince),
        '@since' => Words::relative($job->outageSince, $status->now),
        '@error' => Words::brief($job->last?->error),
      ]),
      Text::t('Check the service that its worker calls. No item is lost. drucron:work tries a few a minute, and goes back to full speed at the first success.'),
      $queue->id,
      Finding::command('failed', $queue->id),
      Text::t('Check the service that its worker calls. No item is lost. A supervisor tries a few a minute, and goes back to full speed at the first success.'),
    );
  }

  /**
   * Items have failed, and will be tried again.
   */
  private function failing(QueueStatus $queue): ?Finding {
    return $queue->failing === 0 ? NULL : new Finding(
      'poison-item',
      $queue->mostAttempts >= $this->thresholds->count('failures_warning') ? Severity::Warning : Severity::Notice,
      Text::t('@queue has @items failing', [
        '@queue' => $queue->name,
        '@items' => Words::items($queue->failing),
      ]),
      $this->example($queue, FALSE) . Text::t('What fails is tried again, and does not hold up the rest.'),
      Job::isQueue($queue->id)
        ? Text::t('List such items; then fix the cause and use drucron:retry, or drop them with drucron:discard.')
        : Text::t('List such items; then fix the cause and use drucron:retry.'),
      $queue->id,
      Finding::command('failed', $queue->id),
      Job::isQueue($queue->id)
        ? Text::t('Fix the cause and retry them on the page of its items, or discard them there.')
        : Text::t('Its page lists such items. Fix the cause, and retry them there.'),
    );
  }

  /**
   * The latest failure of a kind, as a sentence.
   */
  private function example(QueueStatus $queue, bool $aside): string {
    $record = $this->failedItems->latest($queue->id, $aside);
    if ($record === NULL) {
      return '';
    }
    $link = $this->failedItems->links($queue->id, [$record->item])[$record->item] ?? NULL;
    $values = [
      '@item' => $link === NULL ? $record->item : "$record->item ($link)",
      '@times' => Text::formatPlural($record->deaths ?: $record->attempts, 'once', '@count times'),
      '@error' => Words::brief($record->error),
    ];
    return match (TRUE) {
      $record->deaths > 0 => Text::t('Item @item ended the process @times: @error.', $values),
      $record->attempts > 0 => Text::t('Item @item failed @times: @error.', $values),
      default => Text::t('Item @item may have ended the process: @error.', $values),
    } . ' ';
  }

}
