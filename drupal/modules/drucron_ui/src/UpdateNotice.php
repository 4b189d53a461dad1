<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\drucron\Availability;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;
use Symfony\Component\HttpKernel\Event\RequestEvent;
use Symfony\Component\HttpKernel\KernelEvents;

/**
 * Stands in for the pages between a new release and its database updates.
 */
final class UpdateNotice implements EventSubscriberInterface {

  public function __construct(private readonly Availability $availability) {}

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    // After routing, which checks access.
    return [KernelEvents::REQUEST => 'replacePage'];
  }

  /**
   * Gives a page of this module another controller.
   */
  public function replacePage(RequestEvent $event): void {
    $attributes = $event->getRequest()->attributes;
    if (str_starts_with((string) $attributes->get('_route'), 'drucron_ui.') && $this->availability->isOutdated()) {
      $attributes->set('_controller', self::class . '::page');
    }
  }

  /**
   * The page.
   */
  public static function page(): array {
    return Cells::page(['notice' => Cells::tag('p', new TranslatableMarkup('drucron\'s code is newer than its tables. Run the database updates, with "drush updatedb" or update.php.'))]);
  }

}
