<?php

/**
 * @file
 * Reaches the database over TCP, by the port and isolation level asked for.
 */

declare(strict_types=1);

$databases['default']['default'] = array_filter([
  'host' => '127.0.0.1',
  'port' => getenv('DRUCRON_LOAD_PORT') ?: parse_ini_file(dirname($app_root) . '/env')['DB_PORT'],
  'isolation_level' => getenv('DRUCRON_LOAD_ISOLATION'),
]) + $databases['default']['default'];
// phpcs:ignore DrupalPractice.CodeAnalysis.VariableAnalysis.UndefinedUnsetVariable
unset($databases['default']['default']['unix_socket']);
