<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Component\Render\PlainTextOutput;
use Drupal\Core\Extension\ModuleExtensionList;
use Drupal\Core\Queue\QueueWorkerManagerInterface;
use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\Core\Url;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Status\Finding;

/**
 * Names jobs as people know them: by their module, and their worker's title.
 */
final class Names {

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
      $title = match ($job->kind) {
        JobKind::Queue => $this->workers->getDefinition(Job::nameOf($job->id))['title'] ?? '',
        JobKind::Backlog => new TranslatableMarkup('backlog'),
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
   * A link with the job's name, and its id beside it.
   *
   * @phpstan-return array<string, mixed>
   */
  public function link(string $id, Url $url): array {
    return ['name' => Cells::link($this->of($id), $url), 'id' => Cells::tag('div', $id, 'drucron-quiet')];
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
