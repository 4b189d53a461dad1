<?php

/**
 * @file
 * A loopback proxy from port $argv[1] to port $argv[2] that holds requests up.
 */

declare(strict_types=1);

$context = stream_context_create(['socket' => ['tcp_nodelay' => TRUE]]);
$listener = stream_socket_server("tcp://127.0.0.1:$argv[1]", context: $context);
pcntl_signal(SIGCHLD, SIG_IGN);
while ($client = stream_socket_accept($listener, -1)) {
  if (pcntl_fork() === 0) {
    break;
  }
  fclose($client);
}

$server = stream_socket_client("tcp://127.0.0.1:$argv[2]", context: $context);
do {
  $ready = [$client, $server];
  $none = NULL;
  stream_select($ready, $none, $none, NULL);
  $from = reset($ready);
  $bytes = (string) stream_socket_recvfrom($from, 1 << 20);
  if ($from === $client) {
    usleep(850);
  }
} while ($bytes !== '' && @fwrite($from === $client ? $server : $client, $bytes));
