<?php

/** Stands between the extension and the test's server, and can lose an answer. */
final class Proxy
{
    public readonly string $socket;
    private $listener;

    public function __construct()
    {
        $this->socket = SCRATCH . '/proxy';
        @unlink($this->socket);
        $this->listener = stream_socket_server("unix://$this->socket");
    }

    /**
     * Passes everything on until $stop says so.
     *
     * $loses gets each statement that the server has answered. On true the client is cut off instead,
     * and on a number, after so many bytes of the answer.
     * $swallows gets each statement as it is sent. On true nothing more passes on its connection, which stays open.
     */
    public function serve(Closure $loses, Closure $stop, ?Closure $swallows = null)
    {
        $streams = $peers = $statements = $silent = $bytesLeft = [];
        while (!$stop()) {
            $ready = [$this->listener, ...$streams];
            $none = null;
            stream_select($ready, $none, $none, 0, 2000);
            foreach ($ready as $from) {
                if ($from === $this->listener) {
                    $client = stream_socket_accept($from);
                    $server = stream_socket_client('unix://' . getenv('DRUCRON_TEST_SOCKET'));
                    $streams += [(int) $client => $client, (int) $server => $server];
                    $peers += [(int) $client => $server, (int) $server => $client];
                } elseif (isset($streams[(int) $from])) {
                    $to = $peers[(int) $from];
                    $bytes = (string) @stream_socket_recvfrom($from, 1 << 20);
                    $answered = $statements[(int) $from] ?? null;
                    unset($statements[(int) $from]);
                    // A command's first packet has the number 0, and 3 is COM_QUERY.
                    if (substr($bytes, 3, 2) === "\0\3") {
                        $statements[(int) $to] = substr($bytes, 5);
                        if ($swallows !== null && $swallows(substr($bytes, 5))) {
                            array_push($silent, $from, $to);
                            unset($streams[(int) $from], $streams[(int) $to]);
                            continue;
                        }
                    }
                    $loss = $bytes !== '' && $answered !== null ? $loses($answered) : false;
                    $left = $loss === true ? 0 : ($loss ?: $bytesLeft[(int) $from] ?? PHP_INT_MAX);
                    $bytesLeft[(int) $from] = $left - strlen($bytes);
                    if (!@fwrite($to, substr($bytes, 0, $left)) || $left <= strlen($bytes)) {
                        unset($streams[(int) $from], $streams[(int) $to]);
                        fclose($from);
                        fclose($to);
                    }
                }
            }
        }
    }
}
