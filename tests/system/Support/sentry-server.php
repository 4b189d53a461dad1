<?php

/**
 * @file
 * Stands in for Sentry: writes down the type and the body of each item it gets.
 */

declare(strict_types=1);

$lines = array_map(json_decode(...), array_slice(explode("\n", trim(file_get_contents('php://input'))), 1));
foreach (array_chunk($lines, 2) as [$header, $body]) {
  file_put_contents(getenv('DRUCRON_SITE') . '/drucron_test/sentry', json_encode([$header->type, $body]) . "\n", FILE_APPEND);
}
echo '{}';
