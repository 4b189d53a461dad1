<?php

declare(strict_types=1);

namespace Drucron\Tests\Browser;

require_once __DIR__ . '/PageTestCase.php';

/**
 * Groups on the overview.
 */
final class GroupsTest extends PageTestCase {

  /**
   * A forgotten group is cancelled, another closed, and their rows say so.
   */
  public function testCloseAndCancel(): void {
    $browser = self::$browser;
    $rows = fn (): array => $browser->run('return [...document.querySelectorAll("#drucron-groups tbody tr")].map((row) => [row.cells[2], row.cells[3], row.cells[6], ...row.querySelectorAll("a")].map((part) => part.textContent.trim()).join("|"))');
    $this->site->install('drucron_enqueue');
    try {
      $this->site->evaluate('
        $enqueuer = Drupal::service(Drupal\drucron_enqueue\Enqueuer::class);
        $enqueuer->addAll("drucron_test:a", ["p", "q", "r"], key: fn ($id) => $id, group: $enqueuer->group("Old <b>"));
        $enqueuer->addAll("drucron_test:b", ["s", "t"], group: $enqueuer->group("New"));
        $enqueuer->add("drucron_test:a", "q", key: "q")');
      $this->site->sql('UPDATE drucron_group SET created = 1000 WHERE id = 1');
      $this->site->sql('UPDATE drucron_group_item SET created = 1000 WHERE group_id = 1');
      $this->site->sql("UPDATE queue SET created = 1000 WHERE name = 'drucron_test:a'");
      $browser->visit(self::OVERVIEW);
      $browser->screenshot('groups');
      $browser->onPhone(function () use ($browser): void {
        $browser->visit(self::OVERVIEW);
        $browser->screenshot('phone-groups');
        $this->assertFitsThePhone();
      });
      $this->assertSame(['open|0 of 3|0|Close|Cancel', 'open|0 of 2|0|Close|Cancel'], $rows());

      $browser->press('Cancel the group');
      $this->assertSame('Cancel the group "Old <b>"?', $browser->text('h1'));
      $this->assertShows('deletes up to 3 items');
      $browser->press('Cancel the group');
      $this->assertShows('Cancelled the group 1, "Old <b>". 1 item may still run');
      $browser->press('Close');
      $browser->press('Close the group');
      $this->assertSame(['cancelled|0 of 3|2', 'waiting|0 of 2|0|Cancel'], $rows());

      $browser->logOut();
      $browser->logIn('viewer', self::$password);
      $browser->visit(self::OVERVIEW);
      $this->assertSame(['cancelled|0 of 3|2', 'waiting|0 of 2|0'], $rows());
      $this->assertSame(403, $browser->visit(self::OVERVIEW . '/group/2/cancel'));
      $browser->logOut();
      $browser->logIn('operator', self::$password);

      $this->site->cron();
      $this->assertSame(['q', 's', 't'], $this->stage->started('queue:'));
      $browser->visit(self::OVERVIEW . '/group/2/cancel');
      $this->assertShows('The group "New" has ended already.');
      $this->assertEqualsCanonicalizing(['cancelled|1 of 3|2', 'finished|2 of 2|0'], $rows());
      $this->assertSame(404, $browser->visit(self::OVERVIEW . '/group/3/close'));
    }
    finally {
      $this->site->uninstall('drucron_enqueue');
    }
    $this->assertSame(404, $browser->visit(self::OVERVIEW . '/group/2/cancel'));
  }

}
