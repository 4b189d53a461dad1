<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * What makes a queue wait under drucron:work, and what ends the wait.
 */
final class WaitingTest extends JobCommandTestCase {

  /**
   * A suspension holds for all, until it is ended. A low rate can be lifted.
   */
  public function testSuspensionAndRate(): void {
    $this->site->configure(jobs: [self::B => ['rate' => '1/h']]);
    $this->site->enqueue('a', ['id' => 'down', 'do' => 'suspend 120', 'times' => 2]);
    $this->assertTrue($this->site->cron());
    $this->site->enqueue('b', 'b1', 'b2', 'b3');
    $this->assertTrue($this->site->cron());
    $supervisor = $this->command('work', '--no-hooks');
    $this->site->enqueue('c', 'other');
    $this->awaitEnd('other');
    $status = $this->command('status');
    $status->wait();
    $this->assertMatchesRegularExpression('/^' . self::A . ' .* suspended for [12]m/m', $status->output());
    $this->assertSame(['down', 'b1', 'other'], $this->stage->started('queue:'));

    $this->command('run', self::A)->wait();
    $this->assertCount(2, $this->deliveries('down'));
    $this->assertEnds(0, 'Ended the pause of ' . self::A, $this->command('resume', self::A));
    $this->assertEnds(0, '', $this->command('set', self::B, '--rate=none'));
    $this->awaitEnd('down', 'b3');
    $this->assertTrue($supervisor->isRunning());
  }

  /**
   * A datagram goes out at an item's commit, and a full socket is no harm.
   */
  public function testSendsAtCommit(): void {
    $this->assertSame(['', self::A, self::B, 2001], $this->site->evaluate('
      $socket = stream_socket_server("udg://\0drucron-" . Drupal\drucron\Database\NativeConnection::siteOf(Drupal::database()) . "-0", flags: STREAM_SERVER_BIND);
      stream_set_blocking($socket, FALSE);
      $heard = [];
      $transaction = Drupal::database()->startTransaction();
      Drupal::queue("drucron_test:a")->createItem(1);
      $heard[] = (string) stream_socket_recvfrom($socket, 400);
      unset($transaction);
      $heard[] = stream_socket_recvfrom($socket, 400);
      Drupal::queue("drucron_test:b")->createItem(1);
      $heard[] = stream_socket_recvfrom($socket, 400);
      for ($sent = 1; $sent <= 2000; $sent++) {
        Drupal\drucron\Queue\Wake::supervisor(Drupal::database(), "queue:$sent");
      }
      return [...$heard, $sent]'));
  }

  /**
   * A supervisor passes on what it hears, and moves up when one stops.
   */
  public function testListens(): void {
    $name = 'drucron-' . $this->site->evaluate('return Drupal\drucron\Database\NativeConnection::siteOf(Drupal::database())');
    $listens = fn (int $number) => str_contains(file_get_contents('/proc/net/unix'), "@$name-$number");
    $first = $this->command('work', '--no-hooks');
    Wait::until(fn () => $listens(0), 'the first socket');
    $this->command('work', '--no-hooks');
    Wait::until(fn () => $listens(1), 'the second socket');
    $third = stream_socket_server("udg://\0$name-2", flags: STREAM_SERVER_BIND);
    stream_set_blocking($third, FALSE);
    $this->site->evaluate('Drupal::queue("drucron_test:a")->createItem("item")');
    $this->assertSame(self::A, Wait::until(fn () => stream_socket_recvfrom($third, 400), 'the datagram'));
    $this->awaitEnd('item');
    $first->signal(SIGTERM);
    Wait::until(fn () => $listens(0) && !$listens(1), 'the second supervisor to move up');
  }

}
