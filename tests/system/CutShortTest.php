<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Wait;
use PHPUnit\Framework\Attributes\DataProvider;

/**
 * A job that is cut short leaves no half of its writes, and no switched state.
 */
final class CutShortTest extends JobCommandTestCase {

  /**
   * The triggers.
   */
  public static function triggers(): array {
    $all = getenv('ALL_CASES') ? ['script', 'run', 'work', 'web', 'drush'] : ['script', 'work'];
    return array_combine($all, array_map(fn (string $trigger) => [$trigger], $all));
  }

  /**
   * A time limit rolls back, unseen by catch blocks, and tears no commit.
   *
   * @dataProvider triggers
   */
  #[DataProvider('triggers')]
  public function testTimeLimit(string $trigger): void {
    $this->site->configure(['item_time_limit' => '0.3s'], [self::HOOK => ['time_limit' => '0.3s']]);
    $this->site->sql("DELETE FROM key_value WHERE collection = 'cut short'");
    $prelude = 'php $database = Drupal::database(); $write = fn ($name) => Drupal::keyValue("cut short")->set($name, 1); $spin = function () { for ($end = time() + 50; time() < $end;); };';
    $halves = fn (string $job) => $prelude . '
      $outer = $database->startTransaction();
      $database->transactionManager()->addPostTransactionCallback(fn ($committed) => $write("' . $job . ' committed: " . (int) $committed));
      try {
        $write("first half");
        $inner = $database->startTransaction();
        $spin();
      }
      catch (Throwable) {
        $write("caught");
      }';
    $this->stage->setHook(self::HOOK, $halves('hook'));
    $this->site->enqueue('a', ['id' => 'halves', 'do' => $halves('item')], [
      'id' => 'plain SQL',
      'do' => $prelude . '$database->query("BEGIN"); $write("plain half"); $spin()',
    ], [
      'id' => 'commits late',
      'do' => $prelude . '
        $transaction = $database->startTransaction();
        $database->transactionManager()->addPostTransactionCallback(function () use ($write) { usleep(600000); $write("after commit"); });
        unset($transaction);
        $spin()',
    ], 'behind');

    $this->trigger($trigger);
    $this->awaitEnd('behind', self::LATE);
    $this->assertSame(['after commit', 'hook committed: 0', 'item committed: 0'], $this->site->column("SELECT name FROM key_value WHERE collection = 'cut short' ORDER BY name"));
    Wait::until(fn () => array_keys($this->site->items('a')) === ['halves', 'plain SQL', 'commits late'], 'the last item to be deleted');
    $this->assertSame(4, substr_count($this->site->log(), 'ran for longer than its time limit of 0.3 s'));
  }

  /**
   * The item after one that threw has what the first item had.
   */
  public function testSwitches(): void {
    $this->site->install('language');
    $look = 'php return [
      Drupal::currentUser()->id(),
      Drupal\Core\Database\Database::getConnection()->getKey(),
      Drupal::request()->getHost(),
      Drupal::service("router.request_context")->getHost(),
      Drupal::theme()->getActiveTheme()->getName(),
      Drupal::languageManager()->getCurrentLanguage()->getId(),
      Drupal::languageManager()->getConfigOverrideLanguage()->getId(),
      (fn () => $this->defaultLangcode)->call(Drupal::translation()),
    ]';
    $switch = 'php $dutch = new Drupal\Core\Language\Language(["id" => "nl"]);
      Drupal::service("account_switcher")->switchTo(Drupal\user\Entity\User::load(1));
      Drupal::requestStack()->push($request = Symfony\Component\HttpFoundation\Request::create("http://other.test"));
      Drupal::service("router.request_context")->fromRequest($request);
      (fn () => $this->name = "other")->call($theme = clone Drupal::theme()->getActiveTheme());
      Drupal::theme()->setActiveTheme($theme);
      Drupal::service("language.default")->set($dutch);
      Drupal::languageManager()->reset()->setConfigOverrideLanguage($dutch);
      Drupal::translation()->setDefaultLangcode("nl");
      Drupal\Core\Database\Database::addConnectionInfo("other", "default", Drupal\Core\Database\Database::getConnectionInfo()["default"]);
      Drupal\Core\Database\Database::setActiveConnection("other")';
    $items = [['id' => 'first', 'do' => $look]];
    foreach (['throw', 'delay 100', 'requeue'] as $end) {
      $items[] = ['id' => $end, 'do' => [$switch, $look, $end], 'times' => 1];
      $items[] = ['id' => "after $end", 'do' => $look];
    }
    $this->site->enqueue('a', ...$items);
    try {
      $this->assertTrue($this->site->cron());
    }
    finally {
      $this->site->uninstall('language');
    }
    [$usual, $switched] = $notes = $this->stage->notes();
    $this->assertSame([], array_intersect_assoc($usual, $switched));
    $this->assertSame([$usual, $switched, $usual, $switched, $usual, $switched, $usual], $notes);
  }

  /**
   * Starts cron in one way.
   */
  private function trigger(string $trigger): void {
    if ($trigger === 'drush') {
      $this->requireCommand('drush');
    }
    match ($trigger) {
      'script' => $this->site->cron(),
      'drush' => $this->site->start('drush', 'cron')->wait(),
      'web' => $this->site->http()->get($this->site->cronPath()),
      default => $this->command($trigger),
    };
  }

}
