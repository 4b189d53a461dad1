<?php

/**
 * @file
 * A test site's vendor/autoload.php: the code base's loader, plus the extras.
 *
 * A second loader would make Composer\InstalledVersions describe the extras.
 */

declare(strict_types=1);

return (static function (): object {
  $loader = require __DIR__ . '/autoload_composer.php';
  $extras = __DIR__ . '/drucron-extras/composer';

  $classes = require "$extras/autoload_classmap.php";
  unset($classes['Composer\InstalledVersions']);
  $loader->addClassMap($classes);

  foreach (glob("$extras/autoload_files.php") as $list) {
    foreach (require $list as $file) {
      require_once $file;
    }
  }
  return $loader;
})();
