<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\drucron\Job\Pauses;
use Symfony\Component\DependencyInjection\ContainerInterface;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;
use Symfony\Component\HttpKernel\Event\ResponseEvent;
use Symfony\Component\HttpKernel\KernelEvents;

/**
 * Keeps core's "Run cron" from reporting a run that a pause has left empty.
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
    return [KernelEvents::RESPONSE => 'correct'];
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
    $truth = new TranslatableMarkup('Nothing was run, because all jobs are paused. <code>drush drucron:resume</code> ends the pause.');
    foreach ($messenger->deleteAll() as $type => $messages) {
      foreach ($messages as $message) {
        $isClaim = (bool) array_intersect([$message], $claims);
        $messenger->addMessage($isClaim ? $truth : $message, $isClaim ? 'warning' : $type);
      }
    }
  }

}
