<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

/**
 * One end of the socket between a worker and its parent: JSON, a line each.
 */
final class Channel {

  /**
   * What has arrived and has not been handed out.
   */
  private string $buffer = '';

  /**
   * Constructs the channel.
   *
   * @param resource $socket
   *   The socket.
   */
  public function __construct(public readonly mixed $socket) {
    stream_set_read_buffer($socket, 0);
  }

  /**
   * Waits until one of some channels has news, a signal comes, or time is up.
   *
   * @phpstan-param array<self> $channels
   *
   * @phpstan-return array<resource>
   */
  public static function await(array $channels, float $seconds): array {
    $microseconds = (int) (max($seconds, 0) * 1e6);
    $sockets = array_map(fn (self $channel): mixed => $channel->socket, $channels);
    if (!$sockets) {
      usleep($microseconds);
      return [];
    }
    $none = NULL;
    return @stream_select($sockets, $none, $none, intdiv($microseconds, 1000000), $microseconds % 1000000) ? $sockets : [];
  }

  /**
   * Sends a message. If the other end is gone, reading will tell.
   *
   * @phpstan-param array<string, mixed> $message
   */
  public function send(array $message): void {
    @fwrite($this->socket, json_encode($message, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR) . "\n");
  }

  /**
   * Reads what has arrived, without waiting. FALSE once nothing more can.
   */
  public function fill(): bool {
    while (self::await([$this], 0)) {
      $bytes = (string) @fread($this->socket, 65536);
      if ($bytes === '') {
        return FALSE;
      }
      $this->buffer .= $bytes;
    }
    return TRUE;
  }

  /**
   * The next message that has been read in full, or NULL.
   *
   * @phpstan-return array<string, mixed>|null
   */
  public function next(): ?array {
    if (!str_contains($this->buffer, "\n")) {
      return NULL;
    }
    [$line, $this->buffer] = explode("\n", $this->buffer, 2);
    return json_decode($line, TRUE);
  }

}
