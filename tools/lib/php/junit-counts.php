<?php

/**
 * @file
 * Prints the passed, failed and skipped tests of the JUnit report in $argv[1].
 *
 * The same line goes on to say where and why each has failed.
 */

declare(strict_types=1);

$report = simplexml_load_file($argv[1]);
$all = count($report->xpath('//testcase'));
$failed = $report->xpath('//testcase[failure or error]');
$skipped = count($report->xpath('//testcase[skipped and not(failure or error)]'));
$reasons = array_map(function (SimpleXMLElement $test): string {
  $text = preg_replace('/\s+/', ' ', $test->failure . $test->error);
  preg_match_all('/\w+Test\.php:\d+/', $text, $places);
  return ($places[0][0] ?? $test['name']) . ' ' . mb_strimwidth($text, 0, 400, '...');
}, array_slice($failed, 0, 3));
printf("%d %d %d %s\n", $all - count($failed) - $skipped, count($failed), $skipped, implode(' | ', $reasons));
