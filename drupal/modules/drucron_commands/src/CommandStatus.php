<?php

declare(strict_types=1);

namespace Drupal\drucron_commands;

use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\Section;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Text;
use Drupal\drucron_commands\Migrate\Migrations;
use Drupal\drucron_commands\Run\StepRecord;
use Drupal\drucron_commands\Run\StepRecords;

/**
 * How far running commands and migrations have got. It has no secrets.
 */
final class CommandStatus {

  public function __construct(
    private readonly Commands $commands,
    private readonly StepRecords $records,
    private readonly ?Migrations $migrations = NULL,
  ) {}

  /**
   * The part of the status.
   */
  public function __invoke(): Section {
    $entries = array_map(fn (StepRecord $step): array => [
      'job' => $step->job,
      'text' => $step->summary(),
      'step' => $step->step,
    ], $this->records->running());
    $samples = [];
    foreach ($this->migrations?->running() ?? [] as $pass) {
      $entries[] = [
        'job' => $pass->job,
        'text' => Text::t('The migration @id has done @rows.', [
          '@id' => $pass->migration,
          '@rows' => Text::formatPlural($pass->rows, '1 row', '@count rows'),
        ]),
        'migration' => $pass->migration,
        'rows' => $pass->rows,
      ];
      $samples[] = ['migration_rows', $pass->rows, ['cron_job' => $pass->job, 'migration' => $pass->migration]];
    }
    return new Section(
      name: 'progress',
      title: Text::t('Progress'),
      entries: $entries,
      headers: [Text::t('Job'), Text::t('Progress')],
      rows: array_map(fn (array $entry): array => [$entry['job'], $entry['text']], $entries),
      findings: array_map(fn (string $mistake): Finding => new Finding(
        'wrong-option',
        Severity::Warning,
        Text::t('A file of commands has a mistake'),
        $mistake,
        Text::t('Correct the file. Until then, commands may be missing.'),
      ), $this->commands->catalog()->mistakes),
      help: ['migration_rows' => 'The rows that a migration has done in the run of a job that is under way.'],
      samples: $samples,
    );
  }

}
