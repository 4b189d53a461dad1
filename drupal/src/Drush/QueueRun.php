<?php

declare(strict_types=1);

namespace Drupal\drucron\Drush;

use Consolidation\AnnotatedCommand\AnnotatedCommand;
use Consolidation\AnnotatedCommand\Hooks\HookManager;
use Drucron\RunStatus;
use Drucron\StopReason;
use Drupal\drucron\Event\ItemFailedEvent;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\QueueLimits;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\Scope;
use Drupal\drucron\Text;
use Drush\Attributes\Hook;
use Drush\Commands\DrushCommands;
use Drush\Drush;
use Psr\Container\ContainerInterface;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Output\OutputInterface;

/**
 * Takes the place of "drush queue:run", with its options, output and exit code.
 */
final class QueueRun extends DrushCommands {

  /**
   * Any number may run side by side, as with Drush's own.
   */
  private const CONCURRENCY = 1000;

  public function __construct(private readonly ContainerInterface $services) {
    parent::__construct();
    Drush::service('eventDispatcher')->addListener('Drush\Event\ConsoleDefinitionsEvent', $this->replacePlainCommand(...));
  }

  /**
   * From Drush 14 it is a plain command, which no hook reaches.
   */
  private function replacePlainCommand(): void {
    $command = Drush::getApplication()->has('queue:run') ? Drush::getApplication()->get('queue:run') : NULL;
    if (!$command instanceof AnnotatedCommand) {
      $command?->setCode(function (InputInterface $input, OutputInterface $output): int {
        $this->services->get('plugin.manager.queue_worker')->getDefinition($input->getArgument('name'));
        $this->run($input->getArgument('name'), $input->getOptions() + ['may-suspend' => TRUE]);
        return 0;
      });
    }
  }

  /**
   * Works the queue.
   *
   * @phpstan-param array<string, mixed> $options
   */
  #[Hook(type: HookManager::REPLACE_COMMAND_HOOK, target: 'queue:run')]
  public function run(string $name, array $options): void {
    $started = microtime(TRUE);
    $job = Job::QUEUE_PREFIX . $name;
    $limits = new QueueLimits(
      budget: max((int) $options['time-limit'], 0) ?: INF,
      lease: isset($options['lease-time']) ? min(max((int) $options['lease-time'], 1), 1000000000) : NULL,
      items: max((int) $options['items-limit'], 0),
      concurrency: self::CONCURRENCY,
    );
    $this->services->get('event_dispatcher')->addListener(ItemFailedEvent::class, fn (ItemFailedEvent $event) => $this->logger()->error(self::message($event->error)));
    $run = $this->services->get(JobRunner::class)->run(new RunRequest([$job], TRUE, Scope::Drain, limits: $limits, hooks: FALSE));
    $result = $run->jobs[$job] ?? NULL;
    $stop = $run->status === RunStatus::Interrupted ? StopReason::Interrupted : $result->stopReason ?? NULL;
    if ($stop === StopReason::Suspended && isset($options['may-suspend'])) {
      $this->logger()->warning("Suspended the $name queue: " . self::message((string) $result?->error));
      $stop = NULL;
    }
    match ($stop) {
      StopReason::Suspended, StopReason::Error => throw new \Exception(self::message((string) $result?->error)),
      StopReason::Interrupted => throw new \Exception('Interrupted. Unfinished items are back in the queue.'),
      StopReason::Paused => $this->logger()->warning("The queue is paused. drucron:resume ends that."),
      StopReason::Exhausted => $this->logger()->warning('Stopped before memory ran out. Run it again for the rest.'),
      default => NULL,
    };
    $this->logger()->success(sprintf('Processed %d items from the %s queue in %s sec.', $result->succeeded ?? 0, $name, round(microtime(TRUE) - $started, 2)));
  }

  /**
   * An error as Drush prints it: without the class of its exception.
   */
  private static function message(string $error): string {
    return Text::visible(explode(': ', $error, 2)[1] ?? $error);
  }

}
