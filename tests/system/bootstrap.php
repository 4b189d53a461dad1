<?php

/**
 * @file
 * Loads what the system tests share.
 */

declare(strict_types=1);

use Composer\Autoload\ClassLoader;

$loader = new ClassLoader();
$loader->addPsr4('Drucron\\Tests\\System\\', __DIR__);
$loader->addPsr4('Drupal\\drucron_test\\', dirname(__DIR__, 2) . '/drupal/tests/modules/drucron_test/src');
$loader->addPsr4('Drupal\\drucron_story_test\\', dirname(__DIR__, 2) . '/drupal/tests/modules/drucron_story_test/src');
$loader->register();
