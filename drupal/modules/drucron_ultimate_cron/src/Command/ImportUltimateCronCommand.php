<?php

declare(strict_types=1);

namespace Drupal\drucron_ultimate_cron\Command;

use Drupal\Core\Config\FileStorage;
use Drupal\Core\Config\StorageInterface;
use Drupal\Core\Site\Settings;
use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron_ultimate_cron\ImportedJob;
use Drupal\drucron_ultimate_cron\UltimateCronImporter;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\Filesystem\Path;

/**
 * Carries Ultimate Cron's schedules and disabled jobs over.
 */
#[AsCommand(name: 'drucron:import-ultimate-cron', description: "Carry Ultimate Cron's schedules and disabled jobs over.")]
final class ImportUltimateCronCommand extends DrucronCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addOption('dry-run', NULL, InputOption::VALUE_NONE, 'Show what would be carried, and change nothing')
      ->addOption('source', NULL, InputOption::VALUE_REQUIRED, "A folder of exported configuration, in place of the site's own")
      ->addFormatOption()
      ->setHelp('Run it before you uninstall Ultimate Cron, which deletes its jobs. The exit code is 1 if something could not be carried.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $plan = $this->get(UltimateCronImporter::class)->plan($this->source($input->text('source'), $output));
    if (!$input->flag('dry-run')) {
      array_map($this->get(UltimateCronImporter::class)->save(...), $plan);
    }

    if ($output->isJson()) {
      $output->json(array_map(fn (ImportedJob $job): array => [
        'source' => $job->source,
        'options' => (object) array_filter($job->options),
        'problems' => $job->problems,
        'notes' => $job->notes,
      ], $plan));
    }
    else {
      $this->show($plan, $output);
    }
    $output->note($input->flag('dry-run') ? 'This was a dry run: nothing was changed.' : 'Saved in drucron.jobs.');
    return array_filter(array_column($plan, 'problems')) ? self::FAILURE : self::SUCCESS;
  }

  /**
   * The configuration that has Ultimate Cron's jobs.
   */
  private function source(?string $folder, Output $output): StorageInterface {
    if ($folder === NULL && $this->get(UltimateCronImporter::class)->activeConfig->listAll(UltimateCronImporter::PREFIX)) {
      return $this->get(UltimateCronImporter::class)->activeConfig;
    }
    // Drush and dr have left the folder in which the path was typed.
    $path = $folder === NULL ? (string) Settings::get('config_sync_directory') : Path::makeAbsolute(trim($folder), getenv('PWD') ?: (string) getcwd());
    $export = new FileStorage($path);
    if (!$export->listAll(UltimateCronImporter::PREFIX)) {
      throw new InvalidValueException($folder === NULL
        ? 'Neither the site nor its configuration sync folder has jobs of Ultimate Cron. Uninstalling it deletes them: name an earlier export with --source.'
        : "There is no file " . UltimateCronImporter::PREFIX . "*.yml in $path.");
    }
    $output->note("Reading the export in $path.");
    return $export;
  }

  /**
   * Prints a line for each job, and then what is not carried.
   *
   * @phpstan-param list<\Drupal\drucron_ultimate_cron\ImportedJob> $plan
   */
  private function show(array $plan, Output $output): void {
    $rows = [];
    foreach ($plan as $job) {
      foreach ($job->options as $id => $options) {
        $state = isset($options['enabled']) ? 'off' : '';
        $rows[] = [$job->source, $id, $state, $options['schedule'] ?? '', $options['order'] ?? ''];
      }
      if (!$job->options) {
        $rows[] = [$job->source, $job->problems ? 'not carried' : 'not needed', '', '', ''];
      }
    }
    $output->table(['Ultimate Cron', 'drucron', 'State', 'Schedule', 'Order'], $rows);
    foreach ($plan as $job) {
      foreach ($job->problems as $problem) {
        $output->warning("$job->source: $problem");
      }
      foreach ($job->notes as $note) {
        $output->note("$job->source: $note");
      }
    }
  }

}
