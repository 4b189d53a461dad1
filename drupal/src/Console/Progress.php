<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drucron\HookReport;
use Drucron\QueueReport;
use Drupal\drucron\Run\ObserverInterface;
use Drupal\drucron\Text;
use Symfony\Component\Console\Formatter\OutputFormatter;
use Symfony\Component\Console\Helper\ProgressBar;
use Symfony\Component\Console\Terminal;

/**
 * Shows how far a run is, on a terminal only.
 */
final class Progress implements ObserverInterface {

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
   * Constructs a bar of so many jobs, or of so many items of one queue.
   */
  public function __construct(private readonly Output $output, int $total, private readonly bool $countsItems = FALSE) {
    $this->bar = $output->bar($total);
    $this->bar->setBarWidth(20);
    $this->bar->setFormat('%current%/%max% ' . ($countsItems ? 'items' : 'jobs') . ' [%bar%] %message%');
    $this->bar->setMessage('');
  }

  /**
   * {@inheritdoc}
   */
  public function show(int $pid, string $job, HookReport|QueueReport|null $soFar, bool $ended): void {
    $moved = $soFar instanceof QueueReport ? $soFar->succeeded + $soFar->failed + $soFar->delayed : 0;
    $this->doing[$pid] = match (TRUE) {
      $this->countsItems => number_format($moved / max($soFar?->seconds, 0.001)) . '/s' . (empty($soFar->failed) ? '' : ", $soFar->failed failed"),
      $moved > 0 => "$job (" . number_format($moved) . ')',
      default => $job,
    };
    if ($ended) {
      unset($this->doing[$pid]);
      $this->ended[$job] = TRUE;
    }
    $text = mb_strimwidth(Text::visible(implode(', ', $this->doing)), 0, max((new Terminal())->getWidth() - 48, 10), '...');
    $this->bar->setMessage(OutputFormatter::escape($text));
    $this->bar->setProgress($this->countsItems ? $this->moved + $moved : count($this->ended));
    $this->moved += $ended ? $moved : 0;
    $this->bar->display();
  }

  /**
   * {@inheritdoc}
   */
  public function notice(string $text): void {
    $this->bar->clear();
    $this->output->note($text);
  }

  /**
   * Takes the bar off the screen.
   */
  public function clear(): void {
    // It clears only what it has drawn, and a fork may have drawn it.
    $this->bar->display();
    $this->bar->clear();
  }

}
