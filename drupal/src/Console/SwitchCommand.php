<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\Job\JobFinder;
use Drupal\drucron\Job\JobSettings;
use Symfony\Component\Console\Input\InputArgument;

/**
 * What turning jobs on and turning them off share.
 */
abstract class SwitchCommand extends DrucronCommand {

  public function __construct(
    private readonly JobFinder $finder,
    private readonly JobSettings $settings,
  ) {
    parent::__construct();
  }

  /**
   * Whether the command turns jobs on.
   */
  abstract protected function enables(): bool;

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
    foreach (array_map($this->finder->job(...), $input->arguments('jobs')) as $job) {
      if ($job->options->enabled !== $this->enables()) {
        $this->settings->save($job->id, ['enabled' => $this->enables()]);
      }
      $states[$job->id] = $this->finder->job($job->id)->options->enabled;
    }
    $output->isJson() && $output->json(['enabled' => $states]);
    foreach ($states as $id => $enabled) {
      $state = "$id is " . ($enabled ? 'on' : 'off');
      if ($enabled !== $this->enables()) {
        $output->error("$state still, as an override in settings.php wins over the saved option.");
      }
      elseif (!$output->isJson()) {
        $output->line("$state.");
      }
    }
    return in_array(!$this->enables(), $states, TRUE) ? self::FAILURE : self::SUCCESS;
  }

}
