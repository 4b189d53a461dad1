<?php

/**
 * @file
 * A test site's vendor/bin/phpunit: the extras' PHPUnit on the site's loader.
 */

declare(strict_types=1);

$GLOBALS['_composer_autoload_path'] = dirname(__DIR__) . '/autoload.php';
require dirname(__DIR__) . '/drucron-extras/phpunit/phpunit/phpunit';
