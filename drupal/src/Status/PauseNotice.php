<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\Core\Url;
use Drupal\drucron\Job\Pauses;
use Symfony\Component\DependencyInjection\ContainerInterface;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;
use Symfony\Component\HttpKernel\Event\ResponseEvent;
use Symfony\Component\HttpKernel\Event\ViewEvent;
use Symfony\Component\HttpKernel\KernelEvents;

/**
 * Shows a pause of all jobs on cron's pages, and in place of a run's report.
 */
final class PauseNotice implements EventSubscriberInterface {

  /**
   * Constructs it on every request, which should not load all that it needs.
   */
  public function __construct(private readonly ContainerInterface $services) {}

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    return [KernelEvents::VIEW => ['show', 100], KernelEvents::RESPONSE => 'correct'];
  }

  /**
   * Puts a warning on top of core's Cron page and of each page below it.
   *
   * A page with findings has the pause among those.
   */
  public function show(ViewEvent $event): void {
    $page = $event->getControllerResult();
    $path = (string) $event->getRequest()->attributes->get('_route_object')?->getPath();
    if (!is_array($page) || isset($page['page']['findings']) || !str_starts_with("$path/", '/admin/config/system/cron/') || !$this->services->get(Pauses::class)->isPaused(Pauses::ALL)) {
      return;
    }
    $back = ['query' => ['back' => $event->getRequest()->getRequestUri()]];
    $resume = $this->services->get('module_handler')->moduleExists('drucron_ui') ? Url::fromRoute('drucron_ui.act', [
      'action' => 'resume',
      'job' => Pauses::ALL,
    ], $back) : NULL;
    $warning = [
      'text' => ['#markup' => new TranslatableMarkup('All jobs are paused.'), '#suffix' => ' '],
      'remedy' => $resume === NULL ? ['#markup' => '<code>drush drucron:resume</code>'] : [
        '#type' => 'link',
        '#title' => new TranslatableMarkup('Resume'),
        '#url' => $resume,
        '#access' => $resume->access(),
      ],
    ];
    $event->setControllerResult($page + [
      'drucron_pause' => [
        '#theme' => 'status_messages',
        '#message_list' => ['warning' => [$warning]],
        '#status_headings' => ['warning' => new TranslatableMarkup('Warning message')],
        '#weight' => -1000,
        '#cache' => ['max-age' => 0],
      ],
    ]);
  }

  /**
   * Replaces the message of core's button and link, and of Admin Toolbar's.
   */
  public function correct(ResponseEvent $event): void {
    $routes = ['system.cron_settings', 'system.run_cron', 'admin_toolbar.run.cron'];
    if (!in_array($event->getRequest()->attributes->get('_route'), $routes, TRUE) || !$event->getResponse()->isRedirection() || !$this->services->get(Pauses::class)->isPaused(Pauses::ALL)) {
      return;
    }
    $messenger = $this->services->get('messenger');
    $claims = [new TranslatableMarkup('Cron ran successfully.'), new TranslatableMarkup('Cron run failed.')];
    $truth = new TranslatableMarkup('Nothing was run, because all jobs are paused.');
    foreach ($messenger->deleteAll() as $type => $messages) {
      foreach ($messages as $message) {
        $isClaim = (bool) array_intersect([$message], $claims);
        $messenger->addMessage($isClaim ? $truth : $message, $isClaim ? 'warning' : $type);
      }
    }
  }

}
