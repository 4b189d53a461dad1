<?php

/**
 * @file
 * Gives the site in DRUCRON_SITE so many copies: "COUNT [--prefix]".
 */

declare(strict_types=1);

use Drucron\Tests\System\Support\Fleet;
use Drucron\Tests\System\Support\Site;

require getenv('DRUCRON_SITE') . '/vendor/autoload.php';
require dirname(__DIR__, 3) . '/tests/system/bootstrap.php';

$fleet = new Fleet(new Site(getenv('DRUCRON_SITE')));
$wanted = array_map(fn (int $number) => "site$number", $argv[1] ? range(1, (int) $argv[1]) : []);
$fleet->remove(array_diff($fleet->names(), $wanted));
$fleet->add(array_diff($wanted, $fleet->names()), isset($argv[2]));
