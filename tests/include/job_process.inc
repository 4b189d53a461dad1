<?php

// The fork server of supervisor.phpt. Each hook and item does what its name says.

use Drucron\{Connection, Hook, Queue, Runner, Settings, Task, Turn};

$turn = Turn::await();
$database = new Connection(
    $turn->orders,
    getenv('DRUCRON_TEST_USER'),
    getenv('DRUCRON_TEST_PASSWORD'),
    socket: getenv('DRUCRON_TEST_SOCKET'),
);
$runner = new Runner($database, new Settings(grace: 0.1));
$do = fn ($what) => match ($what) {
    'kill' => posix_kill(getmypid(), SIGKILL),
    'segfault' => posix_kill(getmypid(), SIGSEGV),
    'exit' => exit(0),
    'block' => sleep(60),
    default => null,
};
match (true) {
    $turn->task === Task::Survey => $turn->answer('surveyed'),
    $turn->job === 'not due' => $turn->skip(),
    $turn->job === 'queue:q' => $runner->take($turn, new Queue('q', $do, timeLimit: 0.5)),
    default => $runner->take($turn, new Hook($turn->job, fn () => $do($turn->job))),
};
