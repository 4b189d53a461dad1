<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Controller;

use Drupal\Core\Controller\ControllerBase;
use Drupal\drucron_ui\Cells;

/**
 * What each kind of finding means.
 */
final class HelpController extends ControllerBase {

  /**
   * Builds the page, with a section for each finding's code.
   *
   * @phpstan-return array<string, mixed>
   */
  public function page(): array {
    $sections = [
      'no-trigger' => [
        $this->t('Nothing starts cron'),
        $this->t("drucron does not start by itself. Something has to run drucron:run every five minutes, or keep drucron:work running. If you have set that up, look in that program's log: it may fail before Drupal starts."),
      ],
      'late' => [
        $this->t('Cron starts but does not finish'),
        $this->t('Runs begin, but none reaches its end. Another finding usually names the job that they stop in.'),
      ],
      'missed-turns' => [
        $this->t('Cron comes too seldom'),
        $this->t('A job with a schedule only runs when cron does. Start cron more often than your most frequent schedule.'),
      ],
      'wrong-clock' => [
        $this->t('Cron last ran in the future'),
        $this->t('One host has, or had, a wrong clock. One run on a host with the right time sets this straight.'),
      ],
      'paused' => [
        $this->t('A pause'),
        $this->t('Someone has paused a job or all jobs, perhaps for a deployment. Items wait, and none is lost. A pause without an end becomes a warning after an hour.'),
      ],
      'hung-job' => [
        $this->t('A job hangs'),
        $this->t('A hook or an item has taken far longer than usual. The stack shows where it waits. Give the job a time limit, and it is ended by itself.'),
      ],
      'killed-run' => [
        $this->t('A run was killed'),
        $this->t('A process ended in the middle of a job: it ran out of memory, crashed or was stopped. The next run frees what it held. That job then runs last, until a run of it ends well.'),
      ],
      'stock-lock' => [
        $this->t('Stock cron holds the lock'),
        $this->t('A PHP without the extension has started cron. If that run was killed, its lock stays for up to 15 minutes.'),
      ],
      'failing-job' => [
        $this->t('A job is failing'),
        $this->t('It throws an error. Its history has the error and what it logged. Other jobs still run.'),
      ],
      'poison-item' => [
        $this->t('Items are failing or set aside'),
        $this->t('A failing item is tried again, after growing waits. One that has ended its process three times, has used up its attempts or can never succeed is set aside: kept, but not run. Fix the cause and retry it, or discard it.'),
      ],
      'delaying-item' => [
        $this->t('An item keeps delaying itself'),
        $this->t('Its worker puts it off again and again. If what it waits for will never come, discard it.'),
      ],
      'polling-item' => [
        $this->t('An item keeps queueing itself'),
        $this->t('Its worker queues the same payload again and again, so it gets no more time than cron would give it. If what it waits for will never come, discard it.'),
      ],
      'needs-command-line' => [
        $this->t('An item waits for the command line'),
        $this->t('It needs more time or memory than a web request has. Cron on the command line will run it.'),
      ],
      'outage' => [
        $this->t('Every item of a queue fails'),
        $this->t('Most likely a service that the worker calls is down. The items stay in the queue. Under drucron:work only a few are tried each minute, until one succeeds.'),
      ],
      'stalled-queue' => [
        $this->t('A queue makes no progress'),
        $this->t('Items are ready and cron runs, but none is finished. Usually the worker suspends its queue, because something that it needs is away.'),
      ],
      'growing-backlog' => [
        $this->t('A queue only grows'),
        $this->t('Items come faster than they are finished. Give the queue a larger budget, or more processes under drucron:work.'),
      ],
      'backlog-failures' => [
        $this->t('Items of a backlog have failed'),
        $this->t("The module that owns the backlog has given up on some items, and keeps them. That module's own pages show their errors, and can retry them."),
      ],
      'hidden-backlogs' => [
        $this->t('A module has work that drucron cannot see'),
        $this->t('Some modules keep their work in tables of their own, and do a little of it in each cron run. With the module drucron backlogs, that work is shown here and done as it arrives.'),
      ],
      'group-never-closed' => [
        $this->t('A group was never closed'),
        $this->t('Code has started a group of items, and has not said that it is complete, so its final step cannot run. Cancel the group, or close it if it has all its items.'),
      ],
      'atomic-side-effects' => [
        $this->t('An atomic queue does more than write to the database'),
        $this->t("Mail, and work that follows the commit, are not part of an item's transaction. Nothing is lost, but after a failure some of it can happen twice."),
      ],
      'unworked-queue' => [
        $this->t('Cron does not work a queue'),
        $this->t('The queue is off, or its module is gone. That is fine if something else works it.'),
      ],
      'unreadable-queue' => [
        $this->t('A queue cannot be read'),
        $this->t('Its backend, such as Redis, does not answer, or is set up wrongly in settings.php.'),
      ],
      'wrong-option' => [
        $this->t('An option is ignored'),
        $this->t('A stored value makes no sense, so the default is in force. A job whose schedule is wrong does not run.'),
      ],
      'missing-extension' => [
        $this->t('The extension is missing'),
        $this->t('A site has two PHPs, one for the web and one for the command line, and the one that starts cron needs the extension. Without it, cron runs as in core. The pages work without it.'),
      ],
      'other-cron' => [
        $this->t('Another module owns cron'),
        $this->t('Only one module can be the cron service. drucron stands back until the other is uninstalled.'),
      ],
      'portable-store' => [
        $this->t('A queue uses the portable store'),
        $this->t("Its items are taken one at a time, through Drupal's own API. That is slower for quick items, and is normal for Redis, PostgreSQL and SQLite."),
      ],
      'runs-as-root' => [
        $this->t('Jobs run as root'),
        $this->t("Files that they make then belong to root, and the web server cannot change them. Start cron as the user that owns the site's files."),
      ],
      'no-heartbeat-connection' => [
        $this->t('The heartbeat gets no connection'),
        $this->t('During a slow job, drucron opens one more database connection to show that it is alive. The server has refused that.'),
      ],
    ];
    return Cells::page(array_map(fn (string $code, array $texts): array => [
      '#type' => 'container',
      '#attributes' => ['id' => $code],
      'heading' => Cells::heading($texts[0]),
      'text' => Cells::tag('p', $texts[1]),
    ], array_keys($sections), $sections));
  }

}
