<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\Availability;
use Drupal\drucron\Multisite\Site;
use Drupal\drucron\Process\Launch;
use Drupal\drucron\Process\ProcessRunner;
use Drupal\drucron\Status\SiteCheck;
use Drupal\drucron\Status\Words;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The base of the commands that put one question to each of many sites.
 */
abstract class SitesCommand extends DrucronCommand {

  /**
   * The seconds that a site has to boot and answer.
   */
  private const PATIENCE = 60;

  /**
   * Is called in a site's own process.
   *
   * @phpstan-param array<string, mixed> $question
   * @phpstan-return array<string, mixed>
   */
  final public static function visit(ContainerInterface $site, array $question): array {
    $hasModule = $site->has(Availability::class);
    if ($hasModule && !$site->get(Availability::class)->isContainerCurrent()) {
      return ['error' => Availability::OUTDATED];
    }
    try {
      return ['cron' => $hasModule ? 'drucron' : 'core'] + (new static($site))->answer($site, $question);
    }
    catch (\Throwable $error) {
      return ['error' => $error->getMessage()];
    }
  }

  /**
   * What a booted site answers, in arrays and scalars. It may lack the module.
   *
   * @phpstan-param array<string, mixed> $question
   * @phpstan-return array<string, mixed>
   */
  abstract protected function answer(ContainerInterface $site, array $question): array;

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addSitesOption()->addOption('workers', NULL, InputOption::VALUE_REQUIRED, 'With --sites: how many to ask at once', '3');
  }

  /**
   * Asks each site in a process of its own.
   *
   * @phpstan-param array<\Drupal\drucron\Multisite\Site> $sites
   * @phpstan-param array<string, mixed> $question
   * @phpstan-return array<array-key, array<string, mixed>>
   *   Something for every site, by its name: "site", "uri", "cron" and "error",
   *   and its answer unless there is an error.
   */
  protected function ask(string $appRoot, array $sites, Input $input, array $question = []): array {
    $answers = [];
    $note = function (Site $site, mixed $answer, ?string $error) use (&$answers): void {
      $error = is_array($answer) ? $answer['error'] ?? NULL : $error ?? 'It gave no answer';
      $sentence = preg_replace('/(?<![.?])$/D', '.', Words::brief($error));
      $answers[$site->name] = ['site' => $site->name, 'uri' => $site->uri]
        + ($error === NULL
          ? ['cron' => $answer['cron'], 'error' => NULL] + $answer
          : ['cron' => NULL, 'error' => $sentence]);
    };
    array_map(fn (Site $site) => $note($site, NULL, 'The command was stopped before it got there'), $sites);
    (new Launch($appRoot))->visit($sites, static::class, $question, $note, (int) $input->integer('workers', 1, ProcessRunner::MOST_WORKERS), self::PATIENCE);
    return $answers;
  }

  /**
   * Prints answers that have a "text" and a "code", and gives the worst code.
   *
   * @phpstan-param array<array<string, mixed>> $answers
   */
  protected static function tell(array $answers, Output $output): int {
    $done = $undone = [];
    foreach ($answers as $answer) {
      match (TRUE) {
        $answer['cron'] === 'drucron' && $answer['code'] === self::SUCCESS => $done[$answer['text']][] = $answer['site'],
        default => $undone[$answer['error'] ?? $answer['text'] ?? SiteCheck::NO_MODULE . ', which has no pauses.'][] = $answer['site'],
      };
    }
    if ($output->isJson()) {
      $data = fn (array $answer): array => array_diff_key($answer, ['text' => 0, 'code' => 0]);
      $output->json(['sites' => array_map($data, array_values($answers))]);
    }
    foreach ($output->isJson() ? [] : $done as $text => $names) {
      $output->line((count($names) > 5 ? number_format(count($names)) . ' sites' : implode(', ', $names)) . ": $text");
    }
    foreach ($undone as $text => $names) {
      $output->error(implode(', ', $names) . ": $text");
    }
    return max(array_map(fn (array $answer): int => $answer['error'] === NULL ? $answer['code'] ?? self::SUCCESS : self::FAILURE, $answers));
  }

}
