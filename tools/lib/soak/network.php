<?php

/**
 * @file
 * A loopback proxy to port $argv[1], which writes its own port to $argv[2].
 *
 * On SIGUSR1, half of its connections go silent for the seconds in $argv[3].
 * Each then delivers what was held up, or is cut.
 */

declare(strict_types=1);

$context = stream_context_create(['socket' => ['tcp_nodelay' => TRUE, 'backlog' => 128]]);
$listener = stream_socket_server('tcp://127.0.0.1:0', context: $context);
// Each stream and its peer by the stream's number, and when a silence ends.
$streams = $peers = $silent = [];

pcntl_signal(SIGUSR1, function () use (&$streams, &$peers, &$silent, $argv): void {
  $until = microtime(TRUE) + (float) file_get_contents($argv[3]);
  foreach (array_keys($streams) as $id) {
    if ($id < (int) $peers[$id] && random_int(0, 1) === 1) {
      $silent += [$id => $until, (int) $peers[$id] => $until];
    }
  }
});
$cut = function (int $id) use (&$streams, &$peers, &$silent): void {
  foreach ([$id, (int) $peers[$id]] as $end) {
    fclose($streams[$end]);
    unset($streams[$end], $peers[$end], $silent[$end]);
  }
};
$takesLock = function ($stream): bool {
  [$ready, $none] = [[$stream], NULL];
  return @stream_select($ready, $none, $none, 0) && preg_match('/load:\d/', (string) @stream_socket_recvfrom($stream, 1000, STREAM_PEEK));
};
file_put_contents($argv[2], explode(':', stream_socket_get_name($listener, FALSE))[1]);

while (TRUE) {
  pcntl_signal_dispatch();
  foreach (array_keys(array_filter($silent, fn (float $until): bool => $until < microtime(TRUE))) as $id) {
    // No runner can free a lock that is taken after its process has died.
    if (isset($silent[$id]) && (random_int(0, 3) === 0 || $takesLock($streams[$id]))) {
      $cut($id);
    }
    unset($silent[$id]);
  }
  $ready = [$listener, ...array_diff_key($streams, $silent)];
  $none = NULL;
  foreach (@stream_select($ready, $none, $none, 0, 50000) ? $ready : [] as $from) {
    if ($from === $listener) {
      $client = stream_socket_accept($listener);
      if ($server = @stream_socket_client("tcp://127.0.0.1:$argv[1]", context: $context)) {
        $streams += [(int) $client => $client, (int) $server => $server];
        $peers += [(int) $client => $server, (int) $server => $client];
      }
      unset($client, $server);
    }
    elseif (isset($streams[(int) $from])) {
      $bytes = (string) @stream_socket_recvfrom($from, 1 << 16);
      if ($bytes === '' || !@fwrite($peers[(int) $from], $bytes)) {
        $cut((int) $from);
      }
    }
  }
}
