<?php

declare(strict_types=1);

namespace Drupal\drucron\Hook;

use Drupal\Core\Extension\ModuleExtensionList;
use Drupal\Core\Hook\Attribute\Hook;
use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\drucron\Triage\Triage;
use Symfony\Component\DependencyInjection\Attribute\AutowireServiceClosure;

/**
 * The module's part of core's help and uninstall pages.
 */
final class PageHooks {

  use StringTranslationTrait;

  /**
   * Constructs the hooks, which core does on every page that has help.
   *
   * @phpstan-param \Closure(): \Drupal\drucron\Triage\Triage $triage
   */
  public function __construct(
    #[AutowireServiceClosure(Triage::class)]
    private readonly \Closure $triage,
    private readonly ModuleExtensionList $modules,
  ) {}

  /**
   * Implements hook_help().
   *
   * @phpstan-return array<string, mixed>|null
   */
  #[Hook('help')]
  public function help(string $route_name): ?array {
    return $route_name !== 'help.page.drucron' ? NULL : [
      'about' => ['#markup' => '<p>' . $this->t("drucron runs the site's cron. Hooks and queue workers run unchanged, but one bad job no longer stops the others, a slow item does not run twice, and a killed run does not leave cron locked. It needs the PHP extension of the same name; the Status report says whether that is loaded.") . '</p>'],
      'words' => [
        '#theme' => 'item_list',
        '#title' => $this->t('Words'),
        '#items' => [
          $this->t("A <em>job</em> is a module's cron hook, or a queue with its worker."),
          $this->t('A <em>lease</em> is the time for which a process has an item to itself. drucron extends it for as long as the worker runs.'),
          $this->t("A <em>store</em> is the way to a queue's items. The native store takes many at once from core's queue table on MySQL or MariaDB. The portable store works with any queue, one item at a time."),
          $this->t('A <em>suspect</em> is a job or an item that was running when its process ended. It runs last.'),
          $this->t('An item that is <em>set aside</em> is kept, but not run again until you retry it.'),
        ],
      ],
      'uses' => [
        '#theme' => 'item_list',
        '#title' => $this->t('Uses'),
        '#items' => [
          $this->t('To see what cron is doing and what is wrong, run <code>drush drucron:status</code>, or install the module drucron UI.'),
          $this->t('To work items as they arrive, keep <code>drush drucron:work</code> running.'),
          $this->t('To hear of trouble by mail, install the module drucron alerts.'),
        ],
      ],
    ];
  }

  /**
   * Implements hook_form_FORM_ID_alter().
   *
   * @phpstan-param array<string, mixed> $form
   */
  #[Hook('form_system_modules_uninstall_confirm_form_alter')]
  public function warnBeforeUninstall(array &$form): void {
    $isChosen = in_array($this->modules->getName('drucron'), $form['modules']['#items'] ?? [], TRUE);
    if ($isChosen && $warning = ($this->triage)()->uninstallWarning()) {
      $form['drucron'] = ['#type' => 'container', 'text' => ['#plain_text' => $warning]];
    }
  }

}
