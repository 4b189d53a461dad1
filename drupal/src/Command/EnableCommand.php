<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;

/**
 * Turns jobs on.
 */
#[AsCommand(name: 'drucron:enable', description: 'Turn jobs on.')]
class EnableCommand extends DrucronCommand {

  protected const ENABLES = TRUE;

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('jobs', InputArgument::REQUIRED | InputArgument::IS_ARRAY, 'Job ids, modules or queues')->addFormatOption();
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    // All names first, so that one that is mistyped changes nothing.
    $states = [];
    foreach (array_map($this->get(JobFinder::class)->job(...), $input->arguments('jobs')) as $job) {
      if ($job->options->enabled !== static::ENABLES) {
        $this->get(JobSettings::class)->save($job->id, ['enabled' => static::ENABLES]);
      }
      $states[$job->id] = $this->get(JobFinder::class)->job($job->id)->options->enabled;
    }
    if ($output->isJson()) {
      $output->json(['enabled' => $states]);
    }
    foreach ($states as $id => $enabled) {
      $state = "$id is " . ($enabled ? 'on' : 'off');
      if ($enabled !== static::ENABLES) {
        $output->error("$state still, as an override in settings.php wins over the saved option.");
      }
      elseif (!$output->isJson()) {
        $output->line("$state.");
      }
    }
    return in_array(!static::ENABLES, $states, TRUE) ? self::FAILURE : self::SUCCESS;
  }

}
