<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Component\Render\PlainTextOutput;
use Drupal\Core\Extension\ModuleExtensionList;
use Drupal\Core\Queue\QueueWorkerManagerInterface;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Text;

/**
 * Names jobs as people know them: by their module, and their worker's title.
 */
final class JobNames {

  /**
   * By job id, once they have been read.
   *
   * @var array<string, string>|null
   */
  private ?array $names = NULL;

  public function __construct(
    private readonly JobRepository $jobs,
    private readonly ModuleExtensionList $modules,
    private readonly QueueWorkerManagerInterface $workers,
  ) {}

  /**
   * A job's name, or for a queue without a worker its own.
   */
  public function of(string $id): string {
    $this->names ??= self::distinct(array_map(function (Job $job): string {
      $module = $this->modules->exists($job->provider) ? $this->modules->getName($job->provider) : $job->provider;
      if ($job->kind === JobKind::Command) {
        return $job->label ?: substr($job->id, strlen(Job::COMMAND_PREFIX));
      }
      if ($label = $job->backlog?->label()) {
        return $label;
      }
      $title = match ($job->kind) {
        JobKind::Queue => $this->workers->getDefinition(Job::nameOf($job->id))['title'] ?? '',
        JobKind::Backlog => Text::t('backlog'),
        default => '',
      };
      return implode(': ', array_filter([$module, PlainTextOutput::renderFromHtml((string) $title)])) ?: $job->id;
    }, $this->jobs->all()));
    return $this->names[$id] ?? (Job::isQueue($id) ? Job::nameOf($id) : $id);
  }

  /**
   * A finding's title, with its job's name in place of the id.
   */
  public function inTitle(Finding $finding): string {
    $id = (string) $finding->job;
    $ids = preg_quote($id, '/') . (Job::isQueue($id) ? '|' . preg_quote(Job::nameOf($id), '/') : '');
    return $id === '' ? $finding->title : (string) preg_replace_callback("/(?<!\\S)(?:$ids)(?![^\\s,.])/", fn (): string => $this->of($id), $finding->title, 1);
  }

  /**
   * Adds to names that several jobs share what tells their ids apart.
   *
   * @phpstan-param array<string, string> $names
   *
   * @phpstan-return array<string, string>
   */
  private static function distinct(array $names): array {
    foreach (array_keys(array_diff(array_count_values($names), [1])) as $name) {
      $ids = array_map(strval(...), array_keys($names, (string) $name, TRUE));
      $ends = (array) preg_replace('/^.*:(?=.)/s', '', $ids);
      foreach ($ids as $index => $id) {
        $names[$id] = "$name (" . (array_unique($ends) === $ends ? $ends[$index] : $id) . ')';
      }
    }
    return $names;
  }

}
