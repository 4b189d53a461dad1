<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;

/**
 * Healthy items are not blamed, and what is said of bad ones is true.
 */
final class BlameTest extends JobCommandTestCase {

  /**
   * Two items that lock the same rows in opposite order both succeed.
   */
  public function testDeadlock(): void {
    if ($this->site->env['DB_KIND'] === 'sqlite') {
      $this->markTestSkipped('SQLite has no row locks.');
    }
    $this->site->configure(jobs: array_fill_keys([self::A, self::B], ['max_attempts' => 1]));
    $this->site->evaluate('Drupal::keyValue("rivals")->setMultiple(["a" => 0, "b" => 0])');
    foreach (['a' => 'b', 'b' => 'a'] as $own => $other) {
      // The inner transaction is that of an entity's save.
      $step = "php \$outer = Drupal::database()->startTransaction();
        \$write = fn (\$name) => Drupal::database()->update('key_value')->fields(['value' => serialize(mt_rand())])->condition('collection', 'rivals')->condition('name', \$name)->execute();
        \$write('$own');
        (\$stage = Drupal\drucron_test\Stage::current())->cue('$own');
        for (\$waits = 0; \$waits < 12000 && !\$stage->isCued('$other'); \$waits++) { usleep(5000); }
        \$inner = Drupal::database()->startTransaction();
        try { \$write('$other'); }
        catch (Exception \$e) { \$inner->rollBack(); \$outer->rollBack(); throw new Drupal\Core\Entity\EntityStorageException('Not saved.', 0, \$e); }
        unset(\$inner, \$outer)";
      $this->site->enqueue($own, ['id' => $own, 'do' => $step]);
    }
    $this->command('run', self::A, self::B, '--workers=2')->succeed();
    $this->assertEqualsCanonicalizing(['a', 'b'], $this->stage->ended('queue:'));
    $this->assertGreaterThan(2, count($this->stage->started('queue:')), 'One was the victim.');
    $this->assertSame([], $this->site->sql('SELECT item FROM drucron_failure'));
  }

  /**
   * Only an error of the site's own connection is a conflict, whatever it says.
   */
  public function testErrorsThatSoundLikeDeadlocks(): void {
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]]);
    $words = 'database is locked; SQLSTATE[40001]; Lock wait timeout exceeded';
    $client = "new PDO('sqlite:{$this->stage->directory}/other.sqlite', options: [PDO::ATTR_TIMEOUT => 0])";
    $steps = [
      'remote' => "throw new RuntimeException('The shop says: $words')",
      'in a query' => "Drupal::database()->query('SELECT * FROM {no_table} WHERE a = :a', [':a' => '$words'])",
      'another database' => "(\$one = $client)->exec('BEGIN EXCLUSIVE'); ($client)->exec('BEGIN EXCLUSIVE')",
    ];
    foreach ($steps as $id => $step) {
      $this->site->enqueue('a', ['id' => $id, 'do' => "php $step"]);
    }
    $this->site->cron();
    $this->assertSame(array_keys($steps), $this->stage->started(self::A));
    $this->assertCount(3, $this->site->sql("SELECT item FROM drucron_failure WHERE state = 'aside' AND error LIKE '%database is locked%'"));
  }

  /**
   * An item that is too slow for the web waits for the command line.
   */
  public function testTooSlowForTheWeb(): void {
    $this->site->configure(['max_deaths' => 1]);
    $this->site->enqueue('a', ['id' => 'slow', 'do' => 'php for (set_time_limit(1); PHP_SAPI !== "cli";)']);
    $path = $this->site->cronPath();
    $state = fn () => $this->site->value("SELECT state FROM drucron_failure WHERE item <> ''");
    // A loaded machine can deny it a fair try.
    for ($runs = 0; $runs < 10 && !in_array($state(), ['cli', 'aside'], TRUE); $runs++) {
      $this->site->http()->getAsync($path)->wait(FALSE);
    }
    $this->assertSame('cli', $state());
    $this->assertStringContainsString('is kept for cron on the command line', $this->site->log('cron'));

    $this->site->enqueue('a', 'behind');
    $this->assertSame(204, $this->site->http()->get($path)->getStatusCode());
    $this->assertSame([...array_fill(0, $runs, 'slow'), 'behind'], $this->stage->started('queue:'));
    $status = $this->command('status')->succeed();
    $this->assertStringContainsString('waits for cron on the command line', $status);
    $this->assertStringNotContainsString('failing', $status);

    $this->command('run', self::A)->succeed();
    $this->assertSame(['behind', 'slow'], $this->stage->ended('queue:'));
    $this->assertSame([], $this->site->sql('SELECT item FROM drucron_failure'));
  }

  /**
   * Retries are no outage, and an item that only ever delays is reported.
   */
  public function testWhatIsSaid(): void {
    $this->site->enqueue('a', ...self::items('bad', 12, 'throw'), ...self::items('good', 1));
    $this->site->enqueue('b', ['id' => 'never', 'do' => 'delay 600']);
    $this->assertEnds(1, 'partly done', $this->command('run', self::A, self::B));
    $this->assertStringNotContainsString('delaying itself', $this->command('status')->succeed());
    $this->site->evaluate('for ($run = 1; $run < 10; $run++) {
      Drupal::database()->update("queue")->fields(["expire" => 0])->execute();
      Drupal::service("cron")->run();
    }');
    $status = $this->command('status')->succeed();
    $this->assertStringContainsString('has 12 items failing', $status);
    $this->assertStringNotContainsString('Every item', $status);
    $this->assertStringContainsString('An item of drucron_test:b keeps delaying itself', $status);
    $this->assertStringContainsString('has asked for a delay 10 times', $status);
    $this->assertSame([], json_decode($this->command('failed', self::B, '--format=json')->succeed(), TRUE));
  }

}
