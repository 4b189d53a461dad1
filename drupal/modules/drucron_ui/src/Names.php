<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Component\Render\PlainTextOutput;
use Drupal\Core\Extension\ModuleExtensionList;
use Drupal\Core\Queue\QueueWorkerManagerInterface;
use Drupal\Core\Url;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobRepository;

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
    $this->names ??= array_map(function (Job $job): string {
      $module = $this->modules->exists($job->provider) ? $this->modules->getName($job->provider) : $job->provider;
      $title = $job->kind === JobKind::Queue ? $this->workers->getDefinition((string) $job->queueName())['title'] ?? '' : '';
      return implode(': ', array_filter([$module, PlainTextOutput::renderFromHtml((string) $title)])) ?: $job->id;
    }, $this->jobs->all());
    return $this->names[$id] ?? Job::nameOf($id);
  }

  /**
   * A link with the job's name, and its id beside it.
   *
   * @phpstan-return array<string, mixed>
   */
  public function link(string $id, Url $url): array {
    return ['name' => Cells::link($this->of($id), $url), 'id' => Cells::tag('div', $id, 'drucron-quiet')];
  }

}
