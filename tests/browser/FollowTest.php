<?php

declare(strict_types=1);

namespace Drucron\Tests\Browser;

use Drucron\Tests\System\Support\Wait;

require_once __DIR__ . '/PageTestCase.php';

/**
 * A page that says it follows is true as a whole, or says that it has stopped.
 */
final class FollowTest extends PageTestCase {

  /**
   * The list follows with the counters, and what was ticked stays ticked.
   */
  public function testItems(): void {
    $browser = self::$browser;
    $states = fn (): array => $browser->texts('#drucron-items .drucron-badge');
    $this->site->enqueue('a', ['id' => 'x', 'do' => 'wait x'], ['id' => 'y', 'do' => 'wait y'], [
      'id' => 'z',
      'do' => 'sleep 0.2',
    ]);
    $last = $this->site->value('SELECT MAX(item_id) FROM queue');
    $browser->visit(self::QUEUE);
    $browser->press('Run now');
    Wait::until(fn () => $states() === ['leased', 'ready', 'ready'], $browser->text(...));
    $browser->click("[name='items[$last]']");
    $browser->type('find', 'half typed');
    $this->stage->cue('x');
    Wait::until(fn () => count($states()) === 2, $browser->text(...));
    $this->assertSame([[$last], 'half typed', 1], $browser->run('return [[...document.querySelectorAll("td :checked")].map(box => box.value), document.activeElement.value, document.querySelectorAll("th.select-all input").length]'));
    $browser->screenshot('following');
    $this->stage->cue('y');
    $this->awaitText('The job finished 3 items');
    $this->assertShows('Ready0', 'Leased0', 'There are no such items.');
    Wait::until(fn () => !$browser->texts('.drucron-following'), $browser->text(...));
  }

  /**
   * The overview follows a run that nobody has started from it, groups and all.
   */
  public function testGroupsAndLogout(): void {
    $browser = self::$browser;
    $this->site->install('drucron_enqueue');
    try {
      $this->site->evaluate('
        $enqueuer = Drupal::service(Drupal\drucron_enqueue\Enqueuer::class);
        $enqueuer->addAll("drucron_test:a", $args, group: $group = $enqueuer->group("Catalogue import"));
        $group->close()', ['id' => 'x', 'do' => 'wait x'], ['id' => 'y', 'do' => 'wait y']);
      $cron = $this->site->startCron();
      $this->awaitStart('x');
      $browser->visit(self::OVERVIEW);
      $this->assertShows('Cron is running. This page follows it.', '0 of 2');
      $this->stage->cue('x');
      $this->awaitText('1 of 2', '#drucron-groups');
      $this->assertSame(0.5, $browser->run('return document.querySelector("#drucron-groups progress").position'));

      $browser->run('window.realFetch = fetch; window.fetch = async () => new Response("", {status: 502})');
      $this->awaitText('The site does not answer. This page keeps asking. It shows how things stood at');
      $browser->run('window.fetch = window.realFetch');
      $this->awaitText('This page follows it.');
      $browser->logOut();
      $this->awaitText('This page has stopped following: log in, and reload it.');
      $this->assertStringNotContainsString('This page follows', $browser->text());
      $this->stage->cue('y');
      $cron->succeed();
    }
    finally {
      $browser->logIn('operator', self::$password);
      $this->site->uninstall('drucron_enqueue');
    }
  }

  /**
   * A job is timed from its own start, while it runs and after a kill.
   */
  public function testTimeOfJob(): void {
    $this->stage->setHook(self::LATE, 'wait never');
    $cron = $this->site->startCron();
    $this->awaitStart(self::LATE);
    // As after a hook of three hours.
    $this->site->sql('UPDATE drucron_owner SET started = started - 10800000');
    self::$browser->visit(self::OVERVIEW . '/job/' . self::LATE);
    $this->assertMatchesRegularExpression('/has been running for (\d+m )?\d+m?s?, in/', self::$browser->text());
    $cron->kill();
    $this->awaitText('killed', '.drucron-facts');
    $this->assertMatchesRegularExpression('/Last run(\d+m )?\d+m?s? ago/', self::$browser->text('.drucron-facts'));
  }

}
