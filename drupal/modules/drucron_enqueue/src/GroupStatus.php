<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\Section;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;

/**
 * The groups, as the status, the metrics and the pages show them.
 */
final class GroupStatus {

  /**
   * The seconds without a new item after which an open group is reported.
   */
  private const FORGOTTEN_AFTER = 3600;

  private const METRICS = [
    'group_items' => 'Items of each group that has not finished, by state.',
    'group_seconds_left' => 'The time that its waiting items take at its pace so far.',
  ];

  public function __construct(private readonly Groups $groups, private readonly TimeInterface $time) {}

  /**
   * Reads the groups.
   */
  public function __invoke(): Section {
    $groups = $this->groups->current();
    $samples = [];
    foreach (array_filter($groups, fn (GroupProgress $group): bool => $group->state !== GroupState::Finished) as $group) {
      $labels = ['group' => $group->label, 'id' => (string) $group->id];
      foreach (['done', 'failed', 'discarded', 'waiting'] as $state) {
        $samples[] = ['group_items', $group->$state, $labels + ['state' => $state]];
      }
      $samples[] = ['group_seconds_left', $group->secondsLeft, $labels];
    }
    return new Section(
      name: 'groups',
      title: Text::t('Groups'),
      entries: $groups,
      headers: [
        Text::t('Group'), Text::t('Id'), Text::t('State'), Text::t('Progress'),
        Text::t('Done'), Text::t('Failed'), Text::t('Discarded'), Text::t('Waiting'), Text::t('Time left'),
      ],
      rows: array_map(self::cells(...), $groups),
      findings: array_map($this->neverClosed(...), $groups),
      help: self::METRICS,
      samples: $samples,
    );
  }

  /**
   * A group's row.
   *
   * @phpstan-return list<string>
   */
  public static function cells(GroupProgress $group): array {
    $state = match (TRUE) {
      $group->cancelled => Text::t('cancelled'),
      $group->state === GroupState::Open => Text::t('open'),
      $group->paused => Text::t('paused'),
      $group->waiting > 0 => $group->done + $group->failed > 0 ? Text::t('running') : Text::t('waiting'),
      $group->state !== GroupState::Finished => Text::t('finishing'),
      $group->done < $group->total => Text::t('incomplete'),
      default => Text::t('finished'),
    };
    return [
      $group->label,
      (string) $group->id,
      $state,
      $group->summary(),
      ...array_map(number_format(...), [$group->done, $group->failed, $group->discarded, $group->waiting]),
      $group->secondsLeft ? Words::span($group->secondsLeft) : '',
    ];
  }

  /**
   * What to tell an operator who has just closed or cancelled a group.
   */
  public static function afterAction(GroupProgress $group): string {
    $values = ['@id' => $group->id, '@label' => $group->label, '@items' => Words::items($group->waiting)];
    return match (TRUE) {
      !$group->cancelled => Text::t('Closed the group @id, "@label".', $values),
      $group->waiting === 0 => Text::t('Cancelled the group @id, "@label".', $values),
      default => Text::t('Cancelled the group @id, "@label". @items may still run: those that a process has in hand, that another caller has asked for too, or that are in a unique queue.', $values),
    };
  }

  /**
   * The finding for a group that its code has left open, or NULL.
   */
  private function neverClosed(GroupProgress $group): ?Finding {
    $idle = $this->time->getCurrentTime() - $group->changed;
    return $group->state !== GroupState::Open || $idle < self::FORGOTTEN_AFTER ? NULL : new Finding(
      'group-never-closed',
      Severity::Warning,
      Text::t('The group "@label" was never closed', ['@label' => $group->label]),
      Text::t('It has had no new item for @span, and its final step cannot run. The code that filled it may have failed halfway. Items worked: @progress.', [
        '@span' => Words::span($idle),
        '@progress' => $group->summary(),
      ]),
      Text::t('Cancel it. If it does have all its items, close it instead.'),
      command: Finding::command('group', 'cancel', (string) $group->id),
      onPages: Text::t('Cancel it. If it does have all its items, close it in the table of groups instead.'),
    );
  }

}
