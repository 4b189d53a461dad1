<?php

/**
 * @file
 * For settings.php: writes down each deprecation that the module causes.
 */

declare(strict_types=1);

$next_handler = set_error_handler(static function (int $level, string $message, string $file, int $line) use (&$next_handler): mixed {
  if ($level & (E_DEPRECATED | E_USER_DEPRECATED)) {
    // The notice is in the deprecated code, and so its caller may be the cause.
    $places = [$file, ...array_column(array_slice(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS), 1, 2), 'file')];
    if (preg_match('/\bdrucron(?!_test|_platform|-|\/)/', $message) || preg_grep('~^(?!.*/drupal/tests/)' . preg_quote(dirname(__DIR__, 3) . '/drupal/', '~') . '~', $places)) {
      file_put_contents(getenv('DRUCRON_SITE') . '/drucron_test/deprecations', strtr($message, "\n", ' ') . "\n", FILE_APPEND);
    }
  }
  return $next_handler ? $next_handler($level, $message, $file, $line) : FALSE;
});
