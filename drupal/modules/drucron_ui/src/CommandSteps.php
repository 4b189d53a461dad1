<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\drucron_commands\Run\StepRecord;
use Drupal\drucron_commands\Run\StepRecords;
use Symfony\Component\HttpFoundation\RequestStack;

/**
 * The steps of a command's run, for those who may see its secrets.
 */
final class CommandSteps {

  use StringTranslationTrait;

  public function __construct(
    private readonly Actions $actions,
    private readonly Charts $charts,
    private readonly RequestStack $requests,
    private readonly ?StepRecords $records = NULL,
  ) {}

  /**
   * The run that the address names, or else the last.
   *
   * @phpstan-return list<array<mixed>>
   */
  public function build(string $job): array {
    $runs = $this->actions->mayChange() ? $this->records?->runs($job) : NULL;
    $request = $this->requests->getCurrentRequest();
    if (!$runs || $request === NULL) {
      return [];
    }
    $at = (int) array_search((int) Cells::typed($request, 'run'), $runs, TRUE);
    $link = fn (\Stringable $text, int $to): array => !isset($runs[$to]) ? [] : Cells::link((string) $text, Cells::jobUrl($job)->setOption('query', $to > 0 ? ['run' => $runs[$to]] : []));
    return [
      Cells::heading($this->t('Output')),
      [
        '#type' => 'container',
        '#attributes' => ['class' => ['drucron-actions']],
        'time' => Cells::tag('span', $this->t('The run of @time.', ['@time' => $this->charts->when($runs[$at] / 1e3)])),
        'earlier' => $link($this->t('Earlier run'), $at + 1),
        'later' => $link($this->t('Later run'), $at - 1),
      ],
      ...array_map(fn (StepRecord $step): array => [
        Cells::tag('h3', $step->summary(), 'drucron-step'),
        Cells::tag('pre', $step->line, 'drucron-quiet'),
        $step->bytes === 0 ? [] : Cells::tag('pre', $step->text(), 'drucron-output'),
      ], $this->records->ofRun($job, $runs[$at])),
    ];
  }

}
