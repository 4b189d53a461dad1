<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Duration;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\HookPace;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOptions;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Schedule\Timetable;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;

/**
 * Shows and changes a job's options.
 */
#[AsCommand(name: 'drucron:set', description: "Show or change a job's schedule and other options.")]
final class SetCommand extends DrucronCommand {

  private const HELP = [
    'enabled' => 'yes or no',
    'schedule' => 'A crontab expression, an alias such as @daily, or an interval such as 15m; empty for whenever cron runs',
    'timezone' => "Of the schedule, if not the site's",
    'order' => 'Lower goes first',
    'time_limit' => 'Of the hook or command, or of one item; 0 for none',
    'budget' => "A queue's working time in one run",
    'concurrency' => 'How many processes may work a queue at once',
    'rate' => 'The most items in a span of time, over all hosts, such as 100/m; none for no limit',
    'max_attempts' => 'Failures after which an item is set aside, or a scheduled job waits for its next time; 0 for no number',
    'backoff' => 'The waits between attempts, such as 10s,1m,10m; the last is repeated',
    'commit_each' => 'yes to delete every item before the next starts',
    'unique' => 'yes to work only one of identical items that are waiting',
    'atomic' => "yes to commit an item's writes together with its deletion",
  ];

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('job', InputArgument::REQUIRED, 'A job id, a module or a queue')->addFormatOption();
    foreach (self::HELP as $option => $help) {
      $this->addOption(strtr($option, '_', '-'), NULL, InputOption::VALUE_REQUIRED, $help);
    }
    $this->setHelp('The value "default" takes an option back to its default. If one value is wrong, nothing is changed.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $id = $this->get(JobFinder::class)->job((string) $input->argument('job'))->id;
    $changes = [];
    foreach (array_keys(self::HELP) as $option) {
      $value = $input->text(strtr($option, '_', '-'));
      if ($value !== NULL) {
        $changes[$option] = strtolower(trim($value)) === 'default' ? NULL : $value;
      }
    }
    if ($changes) {
      try {
        $this->get(JobSettings::class)->save($id, $changes);
      }
      catch (InvalidValueException $e) {
        throw new InvalidValueException("{$e->getMessage()} Nothing was changed.", 0, $e);
      }
    }
    foreach ($this->get(JobSettings::class)->overridden($id, array_keys($changes)) as $option) {
      $output->warning("$option was saved, but an override in settings.php wins over it.");
    }
    $this->show($this->get(JobFinder::class)->job($id), $output);
    return self::SUCCESS;
  }

  /**
   * Prints the options in force and the next run times.
   */
  private function show(Job $job, Output $output): void {
    $options = [];
    foreach ($this->get(JobSettings::class)->optionsOf($job->id) as $option) {
      $options[$option] = $job->options->{JobOptions::property($option)};
    }
    $next = [];
    $pace = $this->get(HookPace::class);
    $schedule = $pace->governed([$job]) ? $pace->schedule() : $job->schedule;
    if ($schedule !== NULL && $job->isActive()) {
      $due = $job->schedule === NULL ? $pace->nextRound() : $this->get(Timetable::class)->dueTimes([$job->id => $schedule])[$job->id];
      $first = max($due, $this->get(TimeInterface::class)->getCurrentTime());
      $zone = $this->get(JobSettings::class)->zone($job->options->timezone);
      $next = array_map(
        fn (int $time): string => (new \DateTimeImmutable("@$time"))->setTimezone($zone)->format(DATE_ATOM),
        [$first, ...$schedule->upcoming($first, 2)],
      );
    }
    foreach ($job->problems as $option => $problem) {
      $output->warning("$option: $problem");
    }
    if ($output->isJson()) {
      $output->json(['job' => $job->id, 'options' => $options, 'next' => $next]);
      return;
    }
    $unscheduled = 'whenever cron runs' . (HookPace::covers($job) ? "; under drucron:work {$pace->text()}" : '');
    $rows = array_map(fn (string $option, mixed $value): array => [
      $option,
      match (TRUE) {
        is_bool($value) => $value ? 'yes' : 'no',
        is_float($value) => $value > 0 ? Duration::format($value) : 'none',
        $value === '' => ['schedule' => $unscheduled, 'rate' => 'none'][$option] ?? "the site's",
        default => $value,
      },
    ], array_keys($options), $options);
    $output->table([$job->id, ''], $next ? [...$rows, ['next runs', implode(', ', $next)]] : $rows);
  }

}
