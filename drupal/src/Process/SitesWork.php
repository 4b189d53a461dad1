<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\Supervisor;
use Drupal\Core\Asset\AssetQueryString;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Run\ObserverInterface;
use Drupal\drucron\Run\RunRequest;

/**
 * The supervisor that stays with many sites.
 */
final class SitesWork {

  /**
   * The least seconds that a survey lasts, and what each site adds to that.
   *
   * So surveys take about the same share of a core on any number of sites.
   */
  private const LIFETIME = 55;
  private const SECONDS_A_SITE = 1;

  /**
   * The least for a site with work that only a survey can see.
   */
  private const COUNTED_LIFETIME = 25;

  /**
   * By name, folder and address.
   *
   * @var array<string, \Drupal\drucron\Process\MemberOverseer>
   */
  private array $overseers = [];

  /**
   * How many of them have such work.
   */
  private int $counted = 0;

  /**
   * In how many lists in a row the code was missing.
   */
  private int $misses = 0;

  /**
   * Constructs it.
   *
   * @phpstan-param \Closure(bool): array<\Drupal\drucron\Multisite\Site> $sites
   */
  public function __construct(
    private readonly Launch $launch,
    private readonly \Closure $sites,
    private readonly RunRequest $request,
    private readonly bool $force,
    private readonly ObserverInterface $observer,
  ) {}

  /**
   * Works until a signal comes.
   *
   * @throws \Drupal\drucron\Process\RefusalException
   */
  public function work(int $workers, int $memoryLimit): void {
    // A deployment may delete this release, so all that is needed loads now.
    array_map(class_exists(...), [
      RefusalException::class,
      InvalidValueException::class,
      SurveyAnswer::class,
      Vigil::class,
      Release::class,
      NativeConnection::class,
      ManualRuns::class,
      Pauses::class,
      AssetQueryString::class,
    ]);
    Supervisor::workSites($this->launch->command(), $this->list(...), $workers, $memoryLimit);
  }

  /**
   * The sites as they are now.
   *
   * @phpstan-return array<\Drupal\drucron\Process\MemberOverseer>
   */
  private function list(): array {
    clearstatcache(TRUE);
    // A link to the current release may be missing for a moment.
    if (($this->misses = is_file($this->launch->script) ? 0 : $this->misses + 1) > 1) {
      throw new RefusalException("{$this->launch->script} has been deleted. Start the command again from the current release.");
    }
    try {
      $sites = ($this->sites)(FALSE);
    }
    catch (InvalidValueException $e) {
      $this->observer->notice("The sites stay as they were. {$e->getMessage()}");
      return $this->overseers;
    }
    $old = $this->overseers;
    $this->overseers = [];
    foreach ($sites as $site) {
      $key = "$site->name ($site->uri)";
      $orders = new Orders($this->request, $this->force, site: $site->name);
      $this->overseers[$key] = $old[$key] ?? new MemberOverseer($this->launch->site($site), $orders, $this->lifetime(...), $this->observer);
    }
    $changes = [
      'Added' => $old ? array_diff_key($this->overseers, $old) : [],
      'Removed' => array_diff_key($old, $this->overseers),
    ];
    foreach (array_filter($changes) as $word => $overseers) {
      $this->observer->notice("$word: " . implode(', ', array_keys($overseers)) . '.');
    }
    $this->counted = count(array_filter($this->overseers, fn (MemberOverseer $overseer): bool => $overseer->isCounted()));
    return $this->overseers;
  }

  /**
   * The seconds that a survey lasts.
   */
  private function lifetime(bool $isCounted): int {
    return $isCounted
      ? max(self::COUNTED_LIFETIME, $this->counted * self::SECONDS_A_SITE)
      : max(self::LIFETIME, count($this->overseers) * self::SECONDS_A_SITE);
  }

}
