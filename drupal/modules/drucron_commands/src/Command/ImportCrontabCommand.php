<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Process\Launcher;
use Drupal\drucron_commands\Commands;
use Drupal\drucron_commands\Crontab\Crontab;
use Drupal\drucron_commands\Crontab\Translation;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\Console\Output\OutputInterface;
use Symfony\Component\Filesystem\Path;

/**
 * Prints the drucron.yml for a crontab.
 */
#[AsCommand(name: 'drucron:import-crontab', description: 'Print the drucron.yml for a crontab. Nothing is changed or run.')]
final class ImportCrontabCommand extends DrucronCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('file', InputArgument::REQUIRED, 'The crontab, or - for standard input')
      ->addOption('users', NULL, InputOption::VALUE_NEGATABLE, "Whether a user's name follows each schedule, as in /etc/crontab; by default the lines decide");
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $file = (string) $input->argument('file');
    // The console has changed to Drupal's root.
    $path = in_array($file, ['-', '/dev/stdin'], TRUE) ? 'php://stdin' : Path::makeAbsolute($file, getenv('PWD') ?: (string) getcwd());
    $text = is_dir($path) ? FALSE : @file_get_contents($path);
    if ($text === FALSE || str_contains($text, "\0")) {
      throw new InvalidValueException($text === FALSE ? "$path cannot be read." : "$path is not UTF-8 text.");
    }
    $crontab = new Crontab($text, $input->raw->getOption('users') ?? (preg_match('~^/etc/(crontab$|cron\.d/)~', $path) ? TRUE : NULL));
    if (!$crontab->entries) {
      throw new InvalidValueException("$path has no line that runs anything.");
    }
    $translation = new Translation($crontab, $this->get(Commands::class)->projectRoot(), $this->get(Launcher::class)->site()['uri'], $this->get(JobSettings::class)->zone(''));
    $output->raw->writeln($translation->lines, OutputInterface::OUTPUT_RAW);
    return self::SUCCESS;
  }

}
