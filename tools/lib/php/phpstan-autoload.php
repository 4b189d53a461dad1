<?php

/**
 * @file
 * Shows PHPStan the classes of the code base in DRUCRON_CODE.
 */

declare(strict_types=1);

$core = getenv('DRUCRON_CODE') . '/web/core';
$loader = require "$core/../autoload.php";
foreach ([...glob("$core/modules/*/src"), ...glob("$core/../modules/contrib/*/src")] as $source) {
  $loader->addPsr4('Drupal\\' . basename(dirname($source)) . '\\', $source);
}
foreach (['common', 'errors', 'install', 'module'] as $name) {
  require_once "$core/includes/$name.inc";
}
