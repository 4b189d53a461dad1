<?php

/**
 * @file
 * Answers every HTTP request on port $argv[1] after 100 ms, any number at once.
 */

declare(strict_types=1);

$context = stream_context_create(['socket' => ['backlog' => 512]]);
$server = stream_socket_server("tcp://127.0.0.1:$argv[1]", context: $context);
for ($waiting = [];;) {
  $wait = $waiting ? max($waiting[0][0] - microtime(TRUE), 0) : 1;
  if ($client = @stream_socket_accept($server, $wait)) {
    fread($client, 8192);
    $waiting[] = [microtime(TRUE) + 0.1, $client];
  }
  while ($waiting && $waiting[0][0] <= microtime(TRUE)) {
    fwrite($client = array_shift($waiting)[1], "HTTP/1.0 200 OK\r\n\r\n");
    fclose($client);
  }
}
