<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\Core\Database\Database;
use Symfony\Component\DependencyInjection\ContainerInterface;
use Symfony\Component\HttpFoundation\RequestStack;

/**
 * The database, request, theme and language, which code switches for a while.
 */
final class Switches {

  public function __construct(private readonly ContainerInterface $services, private readonly RequestStack $requests) {}

  /**
   * How they stand. This is read before each item, so it builds no theme.
   *
   * @phpstan-return array<string, mixed>
   */
  public function read(): array {
    // Core only tells which database is active when it is told to switch.
    Database::setActiveConnection($database = Database::setActiveConnection() ?? 'default');
    $themes = $this->services->initialized('theme.manager') ? $this->services->get('theme.manager') : NULL;
    return [
      'database' => $database,
      'request' => $this->requests->getCurrentRequest(),
      'theme' => $themes?->hasActiveTheme() ? $themes->getActiveTheme() : NULL,
      'language' => $this->language(),
    ];
  }

  /**
   * Switches back to what read() gave.
   *
   * @phpstan-param array<string, mixed> $old
   */
  public function restore(array $old): void {
    $now = $this->read();
    Database::setActiveConnection($old['database']);
    if ($now['request'] !== $old['request'] && $old['request'] !== NULL) {
      do {
        $popped = $this->requests->pop();
      } while ($popped !== NULL && $popped !== $old['request']);
      $this->requests->push($old['request']);
      $this->services->get('router.request_context')->fromRequest($old['request']);
    }
    if ($now['theme'] !== $old['theme']) {
      $themes = $this->services->get('theme.manager');
      $old['theme'] === NULL ? $themes->resetActiveTheme() : $themes->setActiveTheme($old['theme']);
    }
    if ($now['language'] !== $old['language']) {
      [$default, $interface, $config, $negotiator] = $old['language'];
      $this->services->get('language.default')->set($default);
      $this->services->get('string_translation')->setDefaultLangcode($interface ?? $default->getId());
      $languages = $this->services->get('language_manager');
      if ($negotiator !== NULL) {
        $languages->setNegotiator($negotiator);
      }
      $languages->reset()->setConfigOverrideLanguage($config);
    }
  }

  /**
   * Each place where modules switch the language.
   *
   * @phpstan-return list<mixed>
   */
  private function language(): array {
    $languages = $this->services->get('language_manager');
    $isConfigurable = method_exists($languages, 'getNegotiator');
    return [
      $this->services->get('language.default')->get(),
      (fn (): mixed => $this->defaultLangcode ?? NULL)->call($this->services->get('string_translation')),
      $isConfigurable ? $languages->getConfigOverrideLanguage() : NULL,
      $isConfigurable ? $languages->getNegotiator() : NULL,
    ];
  }

}
