<?php

/**
 * @file
 * Boots the site in DRUCRON_SITE, and runs "FILE [ARGUMENT...]" or "-r CODE".
 */

declare(strict_types=1);

use Drupal\Core\DrupalKernel;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\Response;

array_shift($argv);
$argc = count($argv);
$inline = $argc > 1 && $argv[0] === '-r';
if (!$inline && !is_file($argv[0] ?? '')) {
  fwrite(STDERR, "Usage: script FILE [ARGUMENT...], or script -r CODE\n");
  exit(2);
}
$file = realpath($argv[0]);

chdir(getenv('DRUCRON_SITE') . '/web');
$loader = require 'autoload.php';
$request = Request::create(getenv('DRUCRON_URI') ?: 'http://localhost/', server: ['SCRIPT_NAME' => '/index.php']);
$kernel = DrupalKernel::createFromRequest($request, $loader, 'prod');
$kernel->boot();
$kernel->preHandle($request);

// Drupal's handler would print a web page and exit with 0.
set_exception_handler(static function (\Throwable $error): never {
  fwrite(STDERR, "$error\n");
  exit(1);
});

(static function (array $argv, int $argc) use ($inline, $file): void {
  // phpcs:ignore Drupal.Functions.DiscouragedFunctions
  $inline ? eval("$argv[1];") : require $file;
})($argv, $argc);

$kernel->terminate($request, new Response());
