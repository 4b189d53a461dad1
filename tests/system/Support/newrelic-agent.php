<?php

/**
 * @file
 * Stands in for New Relic's agent, and writes down each transaction it reports.
 *
 * As there, a process starts with one open, reports that at its end, and can
 * neither nest them nor keep more than one error in each.
 */

declare(strict_types=1);

// phpcs:disable Drupal.Commenting.FunctionComment, Drupal.NamingConventions.ValidFunctionName

newrelic_start_transaction('');
register_shutdown_function(fn () => register_shutdown_function(newrelic_end_transaction(...)));

function newrelic_start_transaction(string $application): void {
  $GLOBALS['newrelic'] ??= ['name' => NULL, 'background' => FALSE, 'error' => NULL, 'command' => $_SERVER['argv']];
}

function newrelic_end_transaction(bool $ignore = FALSE): void {
  if (isset($GLOBALS['newrelic']) && !$ignore) {
    file_put_contents(getenv('DRUCRON_SITE') . '/drucron_test/newrelic', json_encode($GLOBALS['newrelic']) . "\n", FILE_APPEND);
  }
  unset($GLOBALS['newrelic']);
}

function newrelic_background_job(): void {
  $GLOBALS['newrelic']['background'] = TRUE;
}

function newrelic_name_transaction(string $name): void {
  $GLOBALS['newrelic']['name'] = $name;
}

function newrelic_add_custom_parameter(string $name, mixed $value): void {
  $GLOBALS['newrelic'][$name] = $value;
}

function newrelic_notice_error(string|\Throwable $error): void {
  $GLOBALS['newrelic']['error'] = is_string($error) ? "NoticedError: $error" : $error::class . ': ' . $error->getMessage();
}
