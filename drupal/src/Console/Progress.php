<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\Run\JobResult;
use Drupal\drucron\Text;
use Symfony\Component\Console\Formatter\OutputFormatter;
use Symfony\Component\Console\Helper\ProgressBar;
use Symfony\Component\Console\Terminal;

/**
 * Shows how far a run is, on a terminal only.
 */
final class Progress {

  /**
   * The bar.
   */
  private readonly ProgressBar $bar;

  /**
   * What each process is doing.
   *
   * @var array<int, string>
   */
  private array $doing = [];

  /**
   * The ids of the jobs that have ended, as keys.
   *
   * @var array<string, true>
   */
  private array $ended = [];

  /**
   * The items that turns which have ended got through.
   */
  private int $moved = 0;

  /**
   * Constructs the display.
   *
   * @param \Drupal\drucron\Console\Output $output
   *   Where to show it.
   * @param int $total
   *   How many jobs or items there are.
   * @param bool $countsItems
   *   Whether the bar is of one queue's items, and not of jobs.
   */
  public function __construct(Output $output, int $total, private readonly bool $countsItems = FALSE) {
    $this->bar = $output->bar($total);
    $this->bar->setBarWidth(20);
    $this->bar->setFormat('%current%/%max% ' . ($countsItems ? 'items' : 'jobs') . ' [%bar%] %message%');
    $this->bar->setMessage('');
  }

  /**
   * Shows how far one process is with its job.
   */
  public function show(int $process, JobResult $soFar, bool $ended): void {
    $rate = number_format($soFar->moved() / max($soFar->seconds, 0.001));
    $this->doing[$process] = match (TRUE) {
      $this->countsItems => "$rate/s" . ($soFar->failed ? ", $soFar->failed failed" : ''),
      $soFar->moved() > 0 => "$soFar->job (" . number_format($soFar->moved()) . ')',
      default => $soFar->job,
    };
    if ($ended) {
      unset($this->doing[$process]);
      $this->ended[$soFar->job] = TRUE;
    }
    $text = mb_strimwidth(Text::visible(implode(', ', $this->doing)), 0, max((new Terminal())->getWidth() - 48, 10), '...');
    $this->bar->setMessage(OutputFormatter::escape($text));
    $this->bar->setProgress($this->countsItems ? $this->moved + $soFar->moved() : count($this->ended));
    $this->moved += $ended ? $soFar->moved() : 0;
    $this->bar->display();
  }

  /**
   * Takes the bar off the screen.
   */
  public function clear(): void {
    $this->bar->clear();
  }

}
