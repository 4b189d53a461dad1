<?php

/**
 * @file
 * Prints the passed, failed and skipped tests of the JUnit report in $argv[1].
 */

declare(strict_types=1);

$report = simplexml_load_file($argv[1]);
$all = count($report->xpath('//testcase'));
$failed = count($report->xpath('//testcase[failure or error]'));
$skipped = count($report->xpath('//testcase[skipped and not(failure or error)]'));
printf("%d %d %d\n", $all - $failed - $skipped, $failed, $skipped);
