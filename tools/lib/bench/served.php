<?php

/**
 * @file
 * For PHP's own web server: times the contender that the query string names.
 */

declare(strict_types=1);

if (!opcache_get_status(FALSE)) {
  throw new \RuntimeException('OPcache is off.');
}
$argv = ['', __DIR__ . '/contender.php', $_SERVER['QUERY_STRING']];
require __DIR__ . '/../php/script.php';
