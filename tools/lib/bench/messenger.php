<?php

/**
 * @file
 * Times Symfony Messenger's Doctrine transport on [COUNT, PAYLOAD] in JSON.
 *
 * With "fill" or "work" after that, it does only that half.
 * Only the transport's get() and ack(), without a bus, middleware or events.
 */

declare(strict_types=1);

use Doctrine\DBAL\DriverManager;
use Symfony\Component\Messenger\Bridge\Doctrine\Transport\Connection;
use Symfony\Component\Messenger\Bridge\Doctrine\Transport\DoctrineTransport;
use Symfony\Component\Messenger\Envelope;
use Symfony\Component\Messenger\Transport\Serialization\PhpSerializer;

require getenv('DRUCRON_BENCH_MESSENGER') . '/vendor/autoload.php';

[$count, $payload] = json_decode($argv[1]);
$env = parse_ini_file(getenv('DRUCRON_SITE') . '/env');
$open = function (int $port) use ($env): array {
  $database = DriverManager::getConnection([
    'driver' => 'pdo_mysql',
    'host' => '127.0.0.1',
    'port' => $port,
    'dbname' => $env['DB_NAME'],
    'user' => $env['DB_USER'],
    'password' => $env['DB_PASSWORD'],
  ]);
  return [$database, new DoctrineTransport(new Connection(['auto_setup' => FALSE], $database), new PhpSerializer())];
};

$half = $argv[2] ?? NULL;
if ($half !== 'work') {
  [$database, $transport] = $open((int) $env['DB_PORT']);
  $database->executeStatement('DROP TABLE IF EXISTS messenger_messages');
  $transport->setup();
  $database->beginTransaction();
  for ($n = 0; $n < $count; $n++) {
    $transport->send(new Envelope((object) ['payload' => $payload]));
  }
  $database->commit();
  if ($half === 'fill') {
    exit;
  }
}

[$database, $transport] = $open((int) (getenv('DRUCRON_LOAD_PORT') ?: $env['DB_PORT']));
$started = hrtime(TRUE);
for ($handled = 0; $envelopes = [...$transport->get()]; $handled++) {
  $data = $envelopes[0]->getMessage()->payload;
  if (is_int($data)) {
    usleep($data);
  }
  elseif ($data === 'insert') {
    $database->executeStatement('INSERT INTO load_sink (value) VALUES (1)');
  }
  elseif (is_string($data)) {
    file_get_contents($data);
  }
  $transport->ack($envelopes[0]);
}
echo json_encode(['seconds' => (hrtime(TRUE) - $started) / 1e9]);
exit($half !== NULL || $handled === $count ? 0 : 1);
