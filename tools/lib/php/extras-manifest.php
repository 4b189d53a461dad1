<?php

/**
 * @file
 * Prints a composer.json for what the code base in $argv[1] lacks.
 */

declare(strict_types=1);

$dir = $argv[1];
$read = static fn (string $file): array => json_decode(file_get_contents($file), TRUE, flags: JSON_THROW_ON_ERROR);

$present = array_column($read("$dir/vendor/composer/installed.json")['packages'], 'version_normalized', 'name');
if (!isset($present['phpunit/phpunit'])) {
  // Each PHPUnit needs its own major version of this, and Drupal takes any.
  unset($present['sebastian/diff']);
}

$symfony = explode('.', $present['symfony/console'])[0];
// Mink's driver lags behind Symfony.
$browser = '^' . min($symfony, 7);
$wanted = [
  'behat/mink' => '^1.11',
  'behat/mink-browserkit-driver' => '^2.2',
  'dragonmantank/cron-expression' => '^3.3',
  'mikey179/vfsstream' => '^1.6',
  'phpspec/prophecy' => '^1.17',
  'phpunit/phpunit' => ['6' => '^9.6', '7' => '^11.5'][$symfony] ?? '^12',
  'symfony/browser-kit' => $browser,
  'symfony/css-selector' => '>=6.4',
  'symfony/dom-crawler' => $browser,
];
if ($symfony === '6') {
  $wanted['symfony/phpunit-bridge'] = '^6.4';
}

echo json_encode([
  'require' => (object) array_diff_key($wanted, $present),
  'replace' => $present,
  'autoload' => ['classmap' => ['packaged/']],
  'config' => ['optimize-autoloader' => TRUE, 'allow-plugins' => FALSE],
], JSON_PRETTY_PRINT | JSON_UNESCAPED_SLASHES), "\n";
